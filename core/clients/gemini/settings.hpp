// Gemini's folder, its settings.json, and its trust in a project.
#pragma once

#include "util/value.hpp"

namespace canary::gemini {

std::string home();  // It is .gemini in $GEMINI_CLI_HOME, or else in the user's home folder.
std::string trust_file();

// It gives the user's file, and then the project's. They need not exist.
std::vector<std::string> settings_files(const std::string& project);

// An administrator's settings win over those, and the system's defaults lose to them.
std::string system_settings();

// It changes when one of those files does.
int64_t settings_stamp(const std::string& project);

// It gives null for a file that is absent or broken.
Value read_settings(const std::string& path);

// In a folder without trust, Gemini runs no hook and reads none of the project's own files.
bool is_trusted(const std::string& project);

// It gives the value that is in force in a project, such as that of "model", "name".
Value setting(const std::string& project, std::string_view group, std::string_view key);

}  // namespace canary::gemini
