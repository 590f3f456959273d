// The parts that set the prefix canary up in canary.toml.
#include "cli/setup/config_edit.hpp"
#include "cli/setup/old_tools.hpp"
#include "cli/setup/parts.hpp"
#include "config/config.hpp"
#include "config/paths.hpp"
#include "config/toml.hpp"
#include "drivers/plugins.hpp"
#include "util/json.hpp"

namespace canary::cli {
namespace {

Value current_option(const Plan& plan, const char* key) {
  Value value;
  try {
    value = get_key(plan.config, prefix_table, key);
  } catch (const std::runtime_error&) {
    value = {};  // That is refused only when the file has to change.
  }
  return value.is_text() ? value : Config::load()["detectors"]["prefix_canary"][key];
}

void set(Plan& plan, const Setting& setting, const std::string& source) {
  if (get_key(plan.config, setting.table, setting.key) == setting.value) return;
  plan.step(
      text::format("Set {} = {} in {}{}", setting.key, to_json(setting.value), plan.config.path, source),
      [&] {
        plan.record.field("config").push(set_key(plan.config, setting.table, setting.key, setting.value));
      });
}

}  // namespace

std::string current_pattern(const Plan& plan) {
  const Value pattern = current_option(plan, "pattern");
  return pattern.is_text() ? pattern.text() : "^///";
}

// The detector words it, so that it is sure to know it again.
std::string current_instruction(const Plan& plan) {
  const Value options = Value::table(
      {{"pattern", current_pattern(plan)}, {"instruction", current_option(plan, "instruction")}});
  return prepare_detector("prefix_canary", options)["instruction"].text();
}

void plan_pattern(Plan& plan, const std::string& pattern) {
  if (pattern != current_pattern(plan)) set(plan, {prefix_table, "pattern", pattern}, "");
}

void plan_import(Plan& plan) {
  std::string path = os::parent_of(plan.settings.path()) + "/canary-config.json";
  if (!os::file_info(path)) path = paths::home() + "/canary-config.json";
  // Once only, or a key that the user has since deleted would come back.
  if (plan.record["imported"].flag() || !os::file_info(path)) return;
  plan.record.field("imported") = true;
  for (const Setting& setting : read_old_config(path)) {
    if (get_key(plan.config, setting.table, setting.key).null())
      set(plan, setting, ", from canary-config.json");
  }
}

void plan_config_undone(Plan& plan) {
  plan.step("Take back the keys that install set in " + plan.config.path, [&] {
    for (size_t i = plan.record["config"].size(); i-- > 0;)
      unset_key(plan.config, plan.record["config"].at(i));
  });
}

}  // namespace canary::cli
