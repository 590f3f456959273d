#include "clients/claude/mod.hpp"

#include "clients/claude/hooks.hpp"
#include "clients/claude/slash_command.hpp"
#include "config/built_in.hpp"
#include "config/paths.hpp"
#include "os/process.hpp"
#include "util/format.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"

namespace canary::claude {
namespace {

using Version = std::array<int, 3>;
constexpr Version first_with_mods{2, 1, 287};
// An earlier one may pass a mod's answer on to the model.
constexpr Version first_with_private_answers{2, 1, 358};

std::optional<Version> version_in(std::string_view said) {
  const Value parts = first_match(R"(^(\d{1,5})\.(\d{1,5})\.(\d{1,5}))", said);
  const auto part = [&](size_t i) { return std::stoi(parts.at(i).text()); };
  return parts.null() ? std::nullopt : std::optional(Version{part(1), part(2), part(3)});
}

std::string manifest(const char* name, const char* description) {
  Value fields = parse_json(built_in(".claude-plugin/plugin.json")).value_or(Value());
  fields.remove("commands");
  fields.field("name") = name;
  fields.field("description") = description;
  return to_json(fields) + "\n";
}

}  // namespace

bool has_mods() try {
  const auto program = os::find_program("claude");
  static const std::string said = program ? os::run({.arguments = {*program, "--version"}}).output : "";
  return version_in(said).value_or(first_with_mods) >= first_with_mods;
} catch (const std::runtime_error&) {
  return true;
}

bool mod_may_answer(const Value& request) {
  return version_in(request["version"].text()) >= first_with_private_answers &&
         !(request["name"].is("canary") && has_other_canary_command(paths::project(request["cwd"].text())));
}

ModPlaces mod_places() {
  const std::string folder = paths::home() + "/skills/canary";
  return {folder, folder + "/hooks/register.tsx", folder + "-fallback/hooks/hooks.json"};
}

std::map<std::string, std::string> mod_files(const std::string& program, const std::string& display_hook) {
  const auto [mod, code, fallback] = mod_places();
  std::map<std::string, std::string> files{
      {mod + "/.claude-plugin/plugin.json", manifest("canary", "Offers canary's remedies above the prompt.")},
      {mod + "/hooks/hooks.json", R"({"modules": ["./register.tsx"], "hooks": {}})"},
      {code, std::string(built_in("hooks/mod/register.tsx"))},
      {mod + "/hooks/program.ts", text::format("export const command = (_root: string): string[] => {}\n",
                                               to_json(Value::list({program, "mod"})))}};
  if (display_hook.empty()) return files;

  // The mod keeps this second plugin from loading, so its hook runs only where the mod does not.
  const Value hook = Value::table({{"type", "command"}, {"command", display_hook}, {"timeout", 5}});
  Value hooks = Value::table();
  hooks.field("hooks").field(display_event).push(Value::table({{"hooks", Value::list({hook})}}));
  files[fallback] = to_json(hooks) + "\n";
  files[mod + "-fallback/.claude-plugin/plugin.json"] =
      manifest("canary-fallback", "Hides canary's token while its mod is not running.");
  return files;
}

}  // namespace canary::claude
