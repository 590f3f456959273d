#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace canary::cli {

// Which settings file gets the hooks, in the order of claude::settings_files().
enum class Scope : uint8_t { global, project, local };

// Where a question has no answer, what is there stays as it is.
struct SetupOptions {
  bool yes = false;
  bool dry_run = false;
  bool purge = false;
  std::optional<Scope> scope;
  std::string prefix;
  std::string mode;
  std::string pattern;
  std::string auto_compact;
  std::optional<bool> instruction;
  std::optional<bool> statusline;
  std::optional<bool> replace_old;
};

}  // namespace canary::cli
