#include "config/options.hpp"

#include <cmath>
#include <numeric>

#include "config/toml.hpp"
#include "shell/pattern.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

struct Kind {
  std::string_view name;
  Value::Type type;
  std::string_view wanted;
};

constexpr std::array<Kind, 8> kinds{
    {{"bool", Value::Type::boolean, "true or false, without quotes"},
     {"integer", Value::Type::integer, "a whole number, without quotes or units"},
     {"number", Value::Type::real, "a number, without quotes or units"},
     {"text", Value::Type::text, "text in quotes"},
     {"pattern", Value::Type::text, "a pattern in quotes"},
     {"list", Value::Type::list, "a list in [ ]"},
     {"texts", Value::Type::list, "text in quotes, or a list of texts in [ ]"},
     {"table", Value::Type::table, "a table"}}};

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

// A text in the wrong format would never match anything, and nobody would notice.
std::string problem_with_format(std::string_view given, const Value& format) {
  if (format.null()) return "";
  if (text::trim(given).empty()) return "must not be empty";
  if (format.is("command")) return shell::problem_with_pattern(given);
  if (text::contains_any(given, {", ", " .", " *"}) || (format.is("branch") && text::contains(given, ",")))
    return "must be one name; give each its own quotes, as in [\"a\", \"b\"]";
  const auto has = [&](const char* pattern) { return !first_match(pattern, given).null(); };
  if (format.is("path") &&
      has(R"(^(?:~[/\\]|\.\./|\^|\$|%\w+%|/(?:home|Users)/[^/]+/.|[A-Za-z]:[/\\])|^\s|\s$|\$$|\{.*,.*\}|\.\*\\\.|\|)"))
    return "must be a path within the repository, written as in .gitignore, such as \"db/migrations/\"";
  if (format.is("branch") && has(R"([\s~^:|$\\]|^(?:refs|origin)/|/\.\*)"))
    return "must be the name of a local branch, such as \"main\" or \"release/*\"";
  return "";
}

// It says what is wrong with `value` itself, or gives "".
std::string problem_with(const Value& value, const Value& spec) {
  const auto* kind = std::ranges::find_if(kinds, [&](const Kind& known) {
    return spec["type"].null() ? known.type == spec["default"].type() : spec["type"].is(known.name);
  });
  if (kind == kinds.end()) return "";
  const bool widens = kind->type == Value::Type::real && value.type() == Value::Type::integer;
  if ((value.type() != kind->type && !widens) || !std::isfinite(value.real()))
    return text::format("must be {}", kind->wanted);
  if (!spec["min"].null() && value.real() < spec["min"].real())
    return "must be at least " + to_json(spec["min"]);
  if (spec["choices"].size() > 0 && !spec["choices"].has(value.text())) {
    return text::format("cannot be \"{}\"; {}", text::clip(value.text(), 60),
                        suggest(value.text(), spec["choices"]));
  }
  if (spec["required"].flag() && value == spec["default"]) return "must not be empty";
  if (kind->name == "pattern" && text::contains(value.text(), "\b")) {
    return "holds a backspace, which is what \\b means in double quotes; put the pattern in 'single quotes'";
  }
  if (kind->name == "pattern" && matches("^/.+/[gi]{1,2}$", value.text()))
    return "must have no slashes around it; start it with (?i) to ignore letter case";
  if (kind->name != "pattern")
    return value == spec["default"] ? "" : problem_with_format(value.text(), spec["format"]);
  const std::string broken = pattern_problem(value.text());
  return broken.empty()
             ? ""
             : text::format("is not a valid pattern: {}; put \\ before a character meant as itself", broken);
}

// A vital key narrows what its table does, so the table must not run without it.
bool lost_vital_key(const Value& given, const Value& kept, const Value& schema) {
  for (const auto& [name, value] : given) {
    if (schema[name]["vital"].flag() && kept[name] != value) return true;
  }
  return false;
}

// It gives null if the value is of no use.
Value checked(const Value& value, const Value& spec, const std::string& key, Config& config) {
  if (spec["type"].is("texts") && value.is_text()) return checked(value, spec["items"], key, config);
  if (const std::string problem = problem_with(value, spec); !problem.empty()) {
    const Value& fallback = spec["default"];
    const bool shown = !fallback.null() && !fallback.is_table() && !spec["required"].flag();
    std::string meanwhile = shown ? text::format(" (using {} for now)", to_json(fallback)) : "";
    if (spec["vital"].flag()) meanwhile = " (its table is off for now)";
    config.add_problem(key, text::format("{} {}", key, problem), "", meanwhile);
    return {};
  }
  if (spec["options"].is_table()) {
    Value table = check_options(value, spec["options"], key, config);
    const bool whole = has_required(table, spec["options"]) && !lost_vital_key(value, table, spec["options"]);
    return whole ? std::move(table) : Value();
  }
  if (spec["items"].null()) return value;
  Value out = value.is_list() ? Value::list() : Value::table();
  for (size_t i = 0; i < value.size(); ++i) {
    const std::string name = value.is_list() ? std::to_string(i) : value.member(i).key;
    Value item = checked(value.at(i), spec["items"], dotted(key, name), config);
    if (item.null()) continue;
    value.is_list() ? out.push(std::move(item)) : out.add(name, std::move(item));
  }
  return out;
}

}  // namespace

Value check_options(const Value& given, const Value& schema, const std::string& key, Config& config) {
  Value out = Value::table();
  for (const auto& [name, spec] : schema) {
    if (name != "*") out.add(name, spec["default"]);
  }
  for (const auto& [name, value] : given) {
    const std::string full_key = dotted(key, name);
    // Where any other key is a table of the user's naming, a plain value is more likely a slip.
    const Value& other = schema["*"]["items"];
    const bool is_other = schema[name].null() && (value.is_table() || other["options"].null());
    const Value& spec = is_other ? other : schema[name];
    if (!spec.null()) {
      if (Value good = checked(value, spec, full_key, config); !good.null())
        out.field(name) = std::move(good);
    } else if (!config.place(full_key)
                    .built_in) {  // A built-in key is left over when a user changes the type.
      config.add_problem(full_key, text::format("unknown key {}; {}", full_key, suggest(name, schema)));
    }
  }
  for (const auto& [name, spec] : schema) {
    if (spec["required"].flag() && given[name].null())
      config.add_problem(key, text::format("{} needs the key {}. {}", key, name, spec["help"].text()));
    if (spec["needs"].null() || out[name] == spec["default"]) continue;
    const Value partners = spec["needs"].is_list() ? spec["needs"] : Value::list({spec["needs"]});
    bool has_partner = false;
    for (const auto& [_, partner] : partners) has_partner = has_partner || !given[partner.text()].null();
    if (has_partner) continue;
    config.add_problem(dotted(key, name),
                       text::format("{} does nothing without the key {}. {}", dotted(key, name),
                                    text::replace(text::listed(partners), ", ", " or "),
                                    schema[partners.at(0).text()]["help"].text()));
  }
  return out;
}

bool has_required(const Value& options, const Value& schema) {
  for (const auto& [name, spec] : schema) {
    if (spec["required"].flag() && options[name] == spec["default"]) return false;
  }
  return true;
}

std::optional<std::string> nearest(std::string_view wrong, const Value& names) {
  const std::string typed = text::lower(text::trim(wrong.substr(0, 100)));
  std::optional<std::string> best;
  size_t least = std::max<size_t>(3, typed.size() / 3 + 1);
  for (const auto& [key, item] : names) {
    const std::string& name = names.is_table() ? key : item.text();
    if (const size_t distance = edit_distance(typed, name); distance < least) best = name, least = distance;
  }
  return best;
}

std::string suggest(std::string_view wrong, const Value& names) {
  const auto meant = nearest(wrong, names);
  return meant ? text::format("did you mean \"{}\"?", *meant) : "choose from: " + text::listed(names);
}

}  // namespace canary
