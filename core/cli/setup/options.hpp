#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace canary::cli {

// It says which settings file gets the hooks. The order is that of Installer::settings_files().
enum class Scope : uint8_t { global, project, local };

// Where a question has no answer, what is there stays as it is.
struct SetupOptions {
  bool yes = false;
  bool dry_run = false;
  bool purge = false;
  std::optional<Scope> scope;
  std::vector<std::string> clients;
  std::string prefix;
  std::string mode;
  std::string pattern;
  std::string auto_compact;
  std::optional<bool> instruction;
  std::optional<bool> statusline;
  std::optional<bool> hide_token;
  std::optional<bool> mod;
  std::optional<bool> replace_old;
};

}  // namespace canary::cli
