#include "cli/setup/old_tools.hpp"

#include <cmath>

#include "cli/console.hpp"
#include "config/read_text.hpp"
#include "model/problem.hpp"
#include "os/files.hpp"
#include "util/json.hpp"
#include "util/json_document.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

std::string word(std::string_view text) {
  return text::lower(text::trim(text));
}

// The old scripts took a number in quotes too.
Value number(const Value& value, double least, bool whole) {
  Value read =
      value.is_text() ? parse_json(text::format("[{}]", value.text())).value_or(Value()).at(0) : value;
  const bool fits = read.type() == Value::Type::integer || (!whole && read.type() == Value::Type::real);
  if (fits && read.real() >= least) return read;
  throw std::runtime_error(text::format("must be a {}number of at least {}", whole ? "whole " : "",
                                        to_json(whole ? Value(text::rounded(least)) : least)));
}

std::string one_of(const Value& value, const Value& choices) {
  if (choices.has(word(value.text()))) return word(value.text());
  throw std::runtime_error("must be one of: " + text::listed(choices));
}

const std::string& text_of(const Value& value) {
  if (!value.is_text()) throw std::runtime_error("must be text in quotes");
  return value.text();
}

// It gives nothing for a key that is unknown, and throws for a value that is wrong.
std::optional<Setting> convert(const std::string& key, const Value& value) {
  if (key == "failure_threshold") return Setting{prefix_table, key, number(value, 1, true)};
  if (key == "auto_action") return Setting{prefix_table, key, one_of(value, Value::list({"warn", "block"}))};
  if (key == "check_interval") return Setting{"", key, number(value, 0.05, false)};
  if (key == "custom_warning_msg") return Setting{prefix_table, "warning_message", text_of(value)};
  if (key == "custom_critical_msg") return Setting{prefix_table, "critical_message", text_of(value)};
  if (key == "notification_style") {
    return Setting{"sinks.desktop", "style",
                   one_of(value, Value::list({"minimal", "emoji", "ascii", "custom"}))};
  }
  if (key != "canary_pattern") return std::nullopt;
  const std::string problem = pattern_problem(text_of(value));
  if (!problem.empty()) throw std::runtime_error("is not a valid pattern: " + problem);
  return Setting{prefix_table, "pattern", value};
}

[[noreturn]] void refuse(const std::string& path, int line, std::string_view what) {
  throw Refusal({path, line, text::format("{}. Fix it, or rename the file to install without it", what)});
}

}  // namespace

bool is_old_hook(const std::string& command) {
  return !first_match(
              R"((?:^|[/\s"'])(?:canary-check(?:-v2)?|(?:ensure|reinforce|check)-canary|budget-monitor)\.sh(?:$|[\s"']))",
              command)
              .null();
}

bool is_old_status_line(const std::string& command) {
  return !first_match(R"((?:^|/)canary-cage\.sh["']?$)", command).null();
}

std::vector<std::string> old_plugins(const ClientSettings& settings) {
  std::vector<std::string> names;
  for (const auto& name : settings.plugins) {
    if (name.starts_with("canary-guard@") || name.starts_with("context-sentinel@")) names.push_back(name);
  }
  return names;
}

std::vector<Setting> read_old_config(const std::string& path) try {
  const std::string content = read_text(path, os::megabyte).value_or("");
  if (text::trim(content).empty()) return {};
  const JsonDocument document(content);
  std::vector<Setting> settings;
  std::string style = "custom";
  for (size_t i = 0; i < document.at({}).size(); ++i) {
    const auto& [key, value] = document.at({}).member(i);
    if (value.null() || value.is("") || key.starts_with('_')) continue;
    try {
      const auto setting = convert(word(key), value);
      if (!setting)
        print(text::format("{}:{}: {} is no setting that canary knows; it is left out", path,
                           document.line({i}), key));
      if (setting && setting->key == "style") style = setting->value.text();
      if (setting && !(setting->key == "style" && style == "custom")) settings.push_back(*setting);
    } catch (const std::runtime_error& error) {
      refuse(path, document.line({i}), text::format("{} {}", key, error.what()));
    }
  }
  // The old daemon used them only in the style "custom".
  const auto unused = [&](const Setting& setting) {
    return style != "custom" && setting.key.ends_with("_message");
  };
  if (std::erase_if(settings, unused) > 0)
    print(text::format("{}: the custom messages are left out, since the style is {}", path, style));
  return settings;
} catch (const JsonError& error) {
  refuse(path, error.line, error.what());
}

}  // namespace canary::cli
