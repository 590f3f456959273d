#include "cli/plugins/reference.hpp"

#include "config/config.hpp"
#include "config/keys.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

std::string rows(const Value& options, const std::string& parent = "") {
  std::string out;
  for (const auto& [key, option] : options) {
    const std::string name = parent + (key == "*" ? "NAME" : key);
    const std::string fallback = option["required"].flag() ? "required"
                                 : option["default"].null() || key == "*"
                                     ? ""
                                     : text::format("`{}`", to_json(option["default"]));
    if (option["help"].is_text()) {
      out += text::format("| `{}` | {} | {} |\n", name, text::replace(fallback, "|", "\\|"),
                          text::replace(explain(option), "|", "\\|"));
    }
    out += rows(option["items"]["options"], name + ".");
  }
  return out;
}

std::string table(const Value& options) {
  return options.size() == 0 ? "" : "\n| Key | Default | Meaning |\n|---|---|---|\n" + rows(options);
}

Value schema_of_table(const Value& options);

Value schema_of(const Value& option) {
  if (option["type"].is("texts")) {
    Value as_list = option;
    as_list.field("type") = "list";
    Value schema = schema_of(as_list);
    schema.field("type") = Value::list({"array", "string"});
    return schema;
  }
  constexpr std::array by_default{"", "boolean", "integer", "number", "string", "array", "object"};
  const Value by_name = Value::table({{"bool", "boolean"},
                                      {"integer", "integer"},
                                      {"number", "number"},
                                      {"text", "string"},
                                      {"pattern", "string"},
                                      {"list", "array"},
                                      {"table", "object"}});
  const Value type = option["type"].null() ? by_default.at(static_cast<size_t>(option["default"].type()))
                                           : by_name[option["type"].text()];
  Value schema = option["options"].is_table() ? schema_of_table(option["options"]) : Value::table();
  if (!type.text().empty()) schema.field("type") = type;
  for (const auto& [from, to] :
       {std::pair{"help", "description"}, {"default", "default"}, {"min", "minimum"}, {"choices", "enum"}}) {
    if (!option[from].null()) schema.add(to, option[from]);
  }
  if (!option["items"].null())
    schema.field(type.is("array") ? "items" : "additionalProperties") = schema_of(option["items"]);
  return schema;
}

// No key is required, since another file may give it.
Value schema_of_table(const Value& options) {
  Value schema =
      Value::table({{"type", "object"}, {"properties", Value::table()}, {"additionalProperties", false}});
  for (const auto& [key, option] : options) {
    if (key == "*") {
      schema.field("additionalProperties") = schema_of(option["items"]);
    } else {
      schema.field("properties").add(key, schema_of(option));
    }
  }
  return schema;
}

// An instance's plugin is its `type`, else its name. For an unknown one, only the common keys are checked.
void add_role(const std::string& role, const Value& plugins, Value& schema) {
  const auto reference = [](const std::string& name) { return Value::table({{"$ref", "#/$defs/" + name}}); };
  Value any = schema_of_table(common_options(role == "sink"));
  any.remove("additionalProperties");
  Value section = Value::table({{"type", "object"}, {"additionalProperties", reference(role)}});
  const Value has_type = Value::table({{"required", Value::list({"type"})}});
  for (const auto& [_, plugin] : plugins) {
    if (!plugin["role"].is(role)) continue;
    const std::string name = text::format("{}.{}", role, plugin["type"].text());
    Value options = common_options(role == "sink");
    for (const auto& [key, option] : plugin["options"]) options.field(key) = option;
    schema.field("$defs").add(name, schema_of_table(options));
    Value named = has_type;
    named.field("properties").field("type").field("const") = plugin["type"];
    any.field("allOf").push(Value::table({{"if", named}, {"then", reference(name)}}));
    section.field("properties")
        .add(plugin["type"].text(),
             Value::table({{"if", has_type}, {"then", reference(role)}, {"else", reference(name)}}));
  }
  schema.field("$defs").add(role, any);
  schema.field("properties").field(role + "s") = section;
}

}  // namespace

std::string explain(const Value& option) {
  std::string out = option["help"].text();
  if (option["choices"].size() > 0)
    out += text::format("{}One of: {}.", out.empty() ? "" : " ", text::listed(option["choices"]));
  return out;
}

std::string markdown_reference(const Value& plugins) {
  std::string out = text::format(
      "# Reference\n\nEvery key of `canary.toml`, as `canary plugins --markdown` prints it.\n\n## Top "
      "level\n{}",
      table(top_level_options()));
  out += "\n## The table `model`\n" + table(top_level_options()["model"]["options"]);
  for (const std::string role : {"detector", "sink"}) {
    out += text::format("\n## Every {}\n{}", role, table(common_options(role == "sink")));
    for (const auto& [_, plugin] : plugins) {
      if (!plugin["role"].is(role)) continue;
      out += text::format(
          "\n### {} ({})\n\n{}{}\n{}", plugin["type"].text(), role, plugin["help"].text(),
          plugin["events"].size() == 0 ? "" : text::format(" Events: {}.", text::listed(plugin["events"])),
          table(plugin["options"]));
    }
  }
  return out;
}

Value json_schema(const Value& plugins) {
  Value schema =
      Value::table({{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "canary.toml"}});
  for (const auto& [key, value] : schema_of_table(top_level_options())) schema.add(key, value);
  schema.field("properties").field("pipelines").field("additionalProperties") =
      schema_of_table(pipeline_options());
  add_role("detector", plugins, schema);
  add_role("sink", plugins, schema);
  return schema;
}

}  // namespace canary::cli
