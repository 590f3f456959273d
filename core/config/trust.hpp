// A project's canary.toml can load code, so it counts only as the user last approved it.
#pragma once

#include <string>

namespace canary {

bool is_trusted(const std::string& path, std::string_view content);
void trust(const std::string& path, std::string_view content);
bool distrust(const std::string& path);  // It gives false if the file was not trusted.

}  // namespace canary
