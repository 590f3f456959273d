#include "clients/codex/scripts.hpp"

#include "util/format.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

constexpr std::string_view quoted =
    R"re((?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`))re";

Value literal(std::string_view written) {
  if (written.starts_with('`') && matches(R"((?<!\\)\$\{)", written)) return {};
  if (const auto json = parse_json(text::format("[{}]", written))) return json->at(0);
  std::string read;
  for (size_t i = 1; i + 1 < written.size(); ++i) {
    const bool is_escaped = written[i] == '\\';
    const char letter = written[is_escaped ? ++i : i];
    read += is_escaped && letter == 'n' ? '\n' : letter;
  }
  return read;
}

}  // namespace

std::vector<Value> arguments_in(std::string_view script, std::string_view tool) {
  // A call inside a text, such as a patch, is none.
  const std::string call = text::format(
      R"((?s){0}(*SKIP)(*FAIL)|\btools\.{1}\(\s*+(\{{(?:{0}|[^{{}}"'`]++|(?1))*+\}})?)", quoted, tool);
  const std::string member =
      text::format(R"re((?s)"?(\w+)"?\s*:\s*({0}|\d++)(?=\s*[,}}])|{0}(*SKIP)(*FAIL))re", quoted);
  std::vector<Value> arguments;
  if (!text::contains(script, tool)) return arguments;
  for (const Span each : all_matches(call, script)) {
    Value& argument = arguments.emplace_back(Value::table());
    for (const Span place : all_matches(member, each.in(script))) {
      const Value parts = first_match(member, each.in(script).substr(place.start));
      argument.field(parts.at(1).text()) = literal(parts.at(2).text());
    }
  }
  return arguments;
}

std::string patch_in(std::string_view script) {
  const Value found = first_match(text::format(R"((?s)(?=.\*\*\* Begin Patch){})", quoted), script);
  return found.null() ? "" : literal(found.at(0).text()).text();
}

}  // namespace canary::codex
