#include "clients/gemini/settings.hpp"

#include <ranges>

#include "clients/files.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/json.hpp"
#include "util/json_document.hpp"
#include "util/strings.hpp"

namespace canary::gemini {

std::string home() {
  const std::string chosen = os::path_variable("GEMINI_CLI_HOME");
  return (chosen.empty() ? os::home_folder() : chosen) + "/.gemini";
}

std::string trust_file() {
  const std::string chosen = os::path_variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
  return chosen.empty() ? home() + "/trustedFolders.json" : chosen;
}

std::vector<std::string> settings_files(const std::string& project) {
  std::vector<std::string> files{home() + "/settings.json"};
  if (!project.empty()) files.push_back(project + "/.gemini/settings.json");
  return files;
}

std::string system_settings() {
  if (std::string chosen = os::path_variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH"); !chosen.empty())
    return chosen;
  if (os::name() == "macos") return "/Library/Application Support/GeminiCli/settings.json";
  return pathname::on_windows ? "C:/ProgramData/gemini-cli/settings.json" : "/etc/gemini-cli/settings.json";
}

int64_t settings_stamp(const std::string& project) {
  std::string stamp;
  for (const std::string& path : settings_files(project)) {
    const os::FileInfo file = os::file_info(path).value_or(os::FileInfo());
    stamp += text::format("{} {} ", file.size, file.modified);
  }
  return text::fingerprint(stamp);
}

Value read_settings(const std::string& path) {
  return parse_json(without_comments(text_if_readable(path))).value_or(Value());
}

bool is_trusted(const std::string& project) {
  if (os::variable("GEMINI_RESTRICTED_MODE") == "true") return false;
  const std::string forced = os::variable("GEMINI_CLI_TRUST_WORKSPACE");
  if (forced == "true" || forced == "false") return forced == "true";
  const Value asks = read_settings(settings_files("").front())["security"]["folderTrust"]["enabled"];
  if (!asks.null() && !asks.flag()) return true;

  // The entry with the longest path decides.
  size_t longest = 0;
  bool trusted = false;
  for (const auto& [path, level] : read_settings(trust_file())) {
    const std::string folder =
        os::real_path(level.is("TRUST_PARENT") ? os::parent_of(pathname::normal(path)) : path);
    if (path.size() <= longest || !pathname::is_within(os::real_path(project), folder)) continue;
    longest = path.size();
    trusted = level.is("TRUST_FOLDER") || level.is("TRUST_PARENT");
  }
  return trusted;
}

Value setting(const std::string& project, std::string_view group, std::string_view key) {
  const std::string defaults = os::path_variable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH");
  std::vector<std::string> files = settings_files(project);
  files.insert(files.begin(),
               defaults.empty() ? os::parent_of(system_settings()) + "/system-defaults.json" : defaults);
  files.push_back(system_settings());
  for (const std::string& path : std::views::reverse(files)) {
    Value value = read_settings(path)[group][key];
    if (!value.null() && (path != project + "/.gemini/settings.json" || is_trusted(project))) return value;
  }
  return {};
}

}  // namespace canary::gemini
