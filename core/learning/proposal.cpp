#include "learning/proposal.hpp"

#include "config/built_in.hpp"
#include "config/toml_writing.hpp"
#include "util/format.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::learning {
namespace {

constexpr std::string_view lists = "never_run never_change never_read on_branch files must_run before";
constexpr std::string_view flags = "before_finish unless_asked";
constexpr std::string_view texts = "in forbid require when unless";
constexpr size_t longest_question = 60'000;
constexpr size_t most_rules = 100;

std::vector<std::string_view> lines_of(std::string_view rest) {
  std::vector<std::string_view> lines;
  for (; !rest.empty(); rest.remove_prefix(std::min(lines.back().size() + 1, rest.size())))
    lines.push_back(rest.substr(0, rest.find('\n')));
  return lines;
}

Value schema() {
  const auto object = [](Value properties) {
    Value names;
    for (const auto& [name, _] : properties) names.push(name);
    return Value::table({{"type", "object"},
                         {"properties", properties},
                         {"required", names},
                         {"additionalProperties", false}});
  };
  const auto list_of = [](Value items) {
    return Value::table({{"type", "array"}, {"items", std::move(items)}});
  };
  const auto one_of = [](const std::string& words) {
    return Value::table({{"type", "string"}, {"enum", to_value(text::split(words))}});
  };
  const Value words = Value::table({{"type", "string"}});
  const Value key = object(Value::table(
      {{"key", one_of(text::format("{} {} {}", lists, flags, texts))}, {"values", list_of(words)}}));
  const Value steps = list_of(object(Value::table(
      {{"do", one_of("prompt run write read reply branch")}, {"what", words}, {"text", words}})));
  const Value rule = object(Value::table({{"name", words},
                                          {"line", Value::table({{"type", "integer"}})},
                                          {"says", words},
                                          {"keys", list_of(key)},
                                          {"breaks", steps},
                                          {"keeps", steps}}));
  return object(Value::table({{"rules", list_of(rule)}}));
}

// The prefix keeps a name from being one of the detector's own keys, such as `type`.
std::string name_from(std::string_view given) {
  std::string name;
  for (const char c : text::lower(given.substr(0, 48))) name += text::is_word(c) ? c : '_';
  name = text::join(text::split(name, "_"), "_");
  return name.empty() || text::is_among(name, "type enabled config_folder project_tables") ? "rule_" + name
                                                                                           : name;
}

Value events_from(const Value& steps) {
  Value events = Value::list();
  std::string branch;
  for (const auto& [_, step] : steps) {
    const std::string action = text::lower(step["do"].text());
    if (action == "branch") branch = step["what"].text();
    if (!text::is_among(action, "prompt run write read reply")) continue;
    Value& event = events.push(Value::table({{action, text::clip(step["what"].text(), 1000)}}));
    if (action == "write") event.add("text", text::clip(step["text"].text(), 1000));
    if (!branch.empty() && action != "prompt" && action != "reply") event.add("branch", branch);
  }
  return events;
}

void add_key(const std::string& key, const Value& values, Proposal& rule) {
  if (text::is_among(key, lists)) {
    rule.keys.field(key) = values;
  } else if (text::is_among(key, flags)) {
    if (!values.has("false")) rule.keys.field(key) = true;
  } else if (text::is_among(key, texts) && values.size() == 1) {
    rule.keys.field(key) = values.at(0);
  } else {
    rule.fault =
        text::format("\"{}\" is no key of a rule, or takes exactly one value", text::one_line(key, 40));
  }
}

std::string heading_of(const std::string& file) {
  const Value folder = first_match(R"(^([^./~].*/)(?:CLAUDE|AGENTS|GEMINI)\.md$)", file).at(1);
  if (folder.null()) return "File: " + file + "\n\n";
  return text::format(
      "File: {0}\nIt applies only to the folder {1}, and its paths start there. Write each path from the top "
      "of the project, as in /{1}dist/, and keep `files` within that folder.\n\n",
      file, folder.text());
}

}  // namespace

std::string Source::quote(int64_t line) const {
  const std::vector<std::string_view> lines = lines_of(text);
  if (line < 1 || line > std::ssize(lines)) return "";
  return text::without_bullet(lines[static_cast<size_t>(line - 1)]);
}

std::string Proposal::table() const {
  std::string toml = text::format("[detectors.rules.{}]\n", name);
  for (const auto& [key, value] : keys) toml += text::format("{} = {}\n", key, toml_value(value));
  return toml;
}

std::string Proposal::tests() const {
  const auto test = [&](const char* what, const Value& events, const char* expected) {
    std::string lines;
    for (const auto& [_, event] : events) lines += "  " + toml_value(event) + ",\n";
    return text::format("\n[[tests]]\nname = \"{0} is {1}\"\nonly = \"{0}\"\nevents = {2}\nexpect = [{3}]\n",
                        name, what, events.size() > 1 ? "[\n" + lines + "]" : toml_value(events), expected);
  };
  return test("broken", breaks, "\"rule_broken\"") + test("kept", keeps, "");
}

std::vector<llm::Question> questions_about(const Source& source) {
  std::vector<llm::Question> questions;
  int number = 0;
  for (const std::string_view line : lines_of(source.text)) {
    ++number;
    if (text::trim(line).empty()) continue;
    const size_t size = questions.empty() ? SIZE_MAX : questions.back().prompt.size();
    if (size > longest_question || (size > longest_question * 3 / 4 && line.starts_with('#')))
      questions.push_back(
          {std::string(built_in("config/prompts/learn.txt.in")), heading_of(source.name), schema()});
    questions.back().prompt +=
        text::format("{}: {}\n", number, line.substr(0, line.find_last_not_of(" \t\r") + 1));
  }
  return questions;
}

llm::Question correction_of(llm::Question first, const std::vector<Proposal>& failed) {
  first.prompt +=
      "\nThat was the file. These rules that you proposed for it have failed their trial. Give only these "
      "again, "
      "corrected, and leave out any that cannot be made right.\n";
  for (const Proposal& rule : failed)
    first.prompt += text::format("\n{}\nIt failed because: {}\n", to_json(rule.as_given), rule.fault);
  return first;
}

std::vector<Proposal> proposals_in(const Value& answer, const Source& source) {
  std::vector<Proposal> proposals;
  for (const auto& [_, given] : answer["rules"]) {
    if (proposals.size() == most_rules) break;
    Proposal& rule = proposals.emplace_back(
        Proposal{name_from(given["name"].text()), given["line"].integer(),
                 Value::table({{"says", text::printable(text::one_line(given["says"].text(), 300))}}),
                 events_from(given["breaks"]), events_from(given["keeps"]), given});
    for (const auto& [unused, key] : given["keys"])
      add_key(text::lower(key["key"].text()), key["values"], rule);
    rule.keys.add("action", "remind");
    rule.keys.add("from", text::format("{}:{}", source.name, rule.line));
    rule.keys.add("quote", source.quote(rule.line));
    if (rule.keys["quote"].is("")) rule.fault = "its line is empty, or is not in the file";
    if (rule.breaks.size() == 0 || rule.keeps.size() == 0) rule.fault = "it lacks an example";
  }
  return proposals;
}

}  // namespace canary::learning
