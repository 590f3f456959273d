#include "config/plain_rules.hpp"

#include "config/built_in.hpp"
#include "config/keys.hpp"
#include "config/options.hpp"
#include "config/toml.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr std::string_view rules_prefix = "detectors.rules.";

// Beside its rules, the detector's table has keys such as `type`, which can name a plugin to load.
bool is_rule(const std::string& name, const Value& rule) {
  return rule.is_table() && common_options(false)[name].null() && name != "config_folder" && name != "*";
}

// It gives the first key that is not known to be harmless. Tests are, because only `canary test` runs them.
std::optional<std::string> other_key_in(const Value& layer) {
  for (const auto& [key, value] : layer) {
    if (key != "extends" && key != "tests" && (key != "detectors" || !value.is_table())) return key;
  }
  for (const auto& [name, table] : layer["detectors"]) {
    if (name != "rules" || !table.is_table()) return dotted("detectors", name);
  }
  for (const auto& [name, rule] : layer["detectors"]["rules"]) {
    if (!is_rule(name, rule)) return std::string(rules_prefix) + name;
  }
  return std::nullopt;
}

// It gives false if the preset is unknown, or is more than a set of rules.
bool add_preset(const std::string& name, const std::vector<std::string>& bases, PlainRules& plain) {
  const std::string_view text = built_in(text::format("config/presets/{}.toml", name));
  if (text.empty()) return false;
  PlainRules preset = read_plain_rules(text, {text::format("<built-in {}>", name), 1, true}, bases);
  if (!preset.other_key.empty()) return false;
  for (const auto& [rule, keys] : preset.rules) plain.rules.field(rule) = keys;
  plain.places.merge(preset.places);
  return true;
}

}  // namespace

std::string PlainRules::what_needs_trust() const {
  return text::format("ignored{}, since {} on line {} does more than add rules",
                      rules.size() > 0 ? " apart from its rules, which hold" : "", text::clip(other_key, 60),
                      other_line) +
         (slip.empty() ? "" : " (did you mean \"" + slip + "\"?)");
}

PlainRules read_plain_rules(std::string_view text, const Place& file, const std::vector<std::string>& bases) {
  KeyLines lines;
  const Value layer = parse_toml(text, &lines);
  PlainRules plain;
  const auto needs_trust = [&](const std::string& key) {
    if (!plain.other_key.empty()) return;
    plain.other_key = key.empty() ? "\"\"" : key;
    plain.other_line = lines[key];
  };
  const auto note_slip = [&](const std::string& word, const Value& known) {
    if (const auto meant = nearest(word, known); meant && *meant != word) plain.slip = *meant;
  };
  plain.tests = layer["tests"];
  plain.lines = lines;
  if (const auto key = other_key_in(layer)) needs_trust(*key);
  for (const auto& [key, _] : layer) note_slip(key, top_level_options());
  for (const auto& [name, table] : layer["detectors"]) {
    if (table["type"].null()) note_slip(name, Value::list({"rules"}));
  }
  const Value& extends = layer["extends"];
  std::vector<std::string> seen = bases;
  for (const auto& [_, base] : extends.is_list() || extends.null() ? extends : Value::list({extends})) {
    if (base.is("none") || std::ranges::find(seen, base.text()) != seen.end()) continue;
    seen.push_back(base.text());
    if (add_preset(base.text(), seen, plain)) continue;
    needs_trust("extends");
    note_slip(base.text(), base_names());
  }

  for (const auto& [name, rule] : layer["detectors"]["rules"]) {
    if (!is_rule(name, rule)) continue;
    Value& merged = plain.rules.field(name);
    if (merged.null()) merged = Value::table();
    for (const auto& [key, value] : rule) merged.field(key) = value;
  }
  for (const auto& [key, line] : lines) {
    if (key.starts_with(rules_prefix))
      plain.places[key.substr(rules_prefix.size())] = {file.file, line, file.built_in};
  }
  return plain;
}

}  // namespace canary
