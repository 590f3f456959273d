#include "clients/codex/settings.hpp"

#include "clients/files.hpp"
#include "config/checkout.hpp"
#include "config/toml.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/pathname.hpp"

namespace canary::codex {
namespace {

Value read_config(const std::string& path) try {
  const std::string text = text_if_readable(path);
  return text.empty() ? Value() : parse_toml(text);
} catch (const TomlError&) {
  return {};
}

}  // namespace

std::string home() {
  const std::string chosen = os::path_variable("CODEX_HOME");
  return chosen.empty() ? os::home_folder() + "/.codex" : chosen;
}

Value user_config() {
  return read_config(home() + "/config.toml");
}

std::string trust_in_project(const Value& user_config, const std::string& project) {
  const Value& own = under_path(user_config["projects"], project);
  return (own.null() ? under_path(user_config["projects"], repository_of(project)) : own)["trust_level"]
      .text();
}

bool trusts_project(const Value& user_config, const std::string& project) {
  return trust_in_project(user_config, project) == "trusted";
}

Value effective_config(const std::string& project) {
  Value merged = user_config();
  if (project.empty() || !trusts_project(merged, project)) return merged;
  for (const std::string& folder : folders_down_to(project)) {
    for (const auto& [key, value] : read_config(folder + "/.codex/config.toml")) {
      if (!value.is_table()) merged.field(key) = value;
      if (!value.is_table()) continue;
      for (const auto& [name, member] : value) merged.field(key).field(name) = member;
    }
  }
  return merged;
}

}  // namespace canary::codex
