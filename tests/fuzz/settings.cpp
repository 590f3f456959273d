// The merge into settings.json, and into canary.toml, can always be taken back.
#include "cli/setup/config_edit.hpp"
#include "clients/installer.hpp"
#include "clients/registry.hpp"
#include "config/plain_rules.hpp"
#include "config/toml.hpp"
#include "fuzz.hpp"

using namespace canary;

namespace {

template <Comments Kind>
void merge_settings(const std::string& path) {
  const Value& events = default_client().installer().hook_events();
  SettingsFile settings(path, Kind);
  if (settings.unwire(is_canary_hook, {}) > 0) return;
  const Value before = settings.root();
  const Value empty = settings.empty_containers();
  settings.wire(events, "/bin/canary hook");
  const std::string once = settings.text();
  settings.wire(events, "/bin/canary hook");
  require(settings.text() == once);
  settings.unset(settings.set("env", "KEY", "value"));
  require(settings.unwire(is_canary_hook, empty) == static_cast<int>(events.size()));
  require(to_json(settings.root()) == to_json(before));
}

void merge_config(const std::string& path) {
  cli::TextFile config(path);
  const Value note = cli::set_key(config, "detectors.prefix_canary", "pattern", "^x");
  require(cli::get_key(config, "detectors.prefix_canary", "pattern").is("^x"));
  cli::unset_key(config, note);
  require(!config.changed() || text::contains(config.original.value_or(""), "set by"));
}

void read_config(std::string_view input) try {
  const PlainRules plain = read_plain_rules(input, {"canary.toml"}, {});
  require(plain.rules.is_table() && (plain.other_key.empty() || !plain.what_needs_trust().empty()));
} catch (const TomlError& error) {
  require(*error.what() != '\0');
}

// This reaches the settings for the window, the globs that exclude instructions, and the imports in those.
void read_project(std::string_view input) {
  static const std::string project = os::make_scratch_folder();
  os::write_file(project + "/.claude/settings.json", input);
  os::swap_in_file(project + "/CLAUDE.md", input);
  const Client& client = default_client();
  require(client.window({.model = "claude-opus-5-6"}, client.window_settings(project), 0).size > 0);
  for (const Instructions& file : client.instruction_files(project, 0)) require(file.path.has_value());
}

}  // namespace

void fuzz(std::string_view input) {
  read_config(input);
  read_project(input);
  for (const auto merge :
       {&merge_settings<Comments::refused>, &merge_settings<Comments::allowed>, &merge_config}) {
    try {
      merge(scratch_file(input));
    } catch (const std::runtime_error& refusal) {
      require(text::contains(refusal.what(), "Nothing was changed"));
    }
  }
}
