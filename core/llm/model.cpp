#include "llm/model.hpp"

#include <cmath>
#include <stdexcept>

#include "config/config.hpp"
#include "llm/backends.hpp"
#include "os/process.hpp"
#include "util/format.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::llm {
namespace {

// Some servers accept a schema and do not enforce it. It gives the first thing that does not fit, or "".
std::string misfit(const Value& value, const Value& schema, const std::string& name) {
  constexpr std::array types{"null", "boolean", "integer", "number", "string", "array", "object"};
  const std::string_view type = types.at(static_cast<size_t>(value.type()));
  const bool widens =
      (type == "integer" && schema["type"].is("number")) ||
      (type == "number" && schema["type"].is("integer") && std::trunc(value.real()) == value.real());
  if (schema["type"].is_text() && !schema["type"].is(type) && !widens)
    return text::format("{} is no {}", name, schema["type"].text());
  for (const auto& [_, key] : schema["required"]) {
    if (value[key.text()].null()) return text::format("{} lacks \"{}\"", name, key.text());
  }
  for (const auto& [key, member] : value) {
    const Value& wanted = value.is_list() ? schema["items"] : schema["properties"][key];
    if (std::string why = misfit(member, wanted, key.empty() ? "an item of " + name : key); !why.empty())
      return why;
  }
  return "";
}

// A model may put a code fence or a few words around its JSON.
Value json_in(std::string_view reply) {
  const size_t start = reply.find('{');
  const size_t end = reply.rfind('}');
  return start < end && end != std::string_view::npos
             ? parse_json(reply.substr(start, end + 1 - start)).value_or(Value())
             : Value();
}

}  // namespace

Model Model::of_user(const std::string& client) {
  const Config config = Config::load();
  // With a slip in its choice, the words would go to another model than the user has meant.
  for (const Problem& problem : config.problems()) {
    if (!config.has_parsed(config.path()) || text::contains(problem.what, "model"))
      throw std::runtime_error(problem.text());
  }
  auto model = from_value<Model>(config["model"]);
  if (model.type.empty() && !model.command.empty()) model.type = "exec";
  if (model.type.empty() && !model.url.empty()) model.type = "openai";
  for (const std::string& program : {client, std::string("claude"), std::string("codex")}) {
    if (model.type.empty() && text::is_among(program, "claude codex") && os::find_program(program))
      model.type = program;
  }
  return model;
}

std::string Model::describe() const {
  const auto require = [](bool is_there, std::string_view what) {
    if (!is_there)
      throw std::runtime_error(
          text::format("there is no model to ask; {} under [model] in {}", what, Config::load().path()));
  };
  require(!type.empty(), "install Claude Code or Codex CLI, or name another");
  if (type == "exec") {
    require(!command.empty(), "set `command`");
    return "your program " + command.front();
  }
  if (type == "openai") {
    require(!url.empty() && !name.empty(), "set `url` and `name`");
    return text::format("the model {} at {}", name,
                        first_match(R"(^(?:\w+://)?(?:[^/]*@)?([^/?#]*))", url).at(1).text());
  }
  require(os::find_program(type).has_value(), "put " + type + " on the PATH, or choose another `type`");
  return type == "claude"
             ? text::format("Claude Code (model {}), under your login", name.empty() ? "sonnet" : name)
             : "Codex CLI, under your login";
}

Answer Model::ask(const Question& question) const {
  const std::string who = describe();
  const auto backend = type == "claude"   ? ask_claude
                       : type == "codex"  ? ask_codex
                       : type == "openai" ? ask_server
                                          : ask_program;
  const Reply reply = backend(*this, question);
  Answer answer{json_in(reply.text), reply.tokens};
  const std::string why =
      answer.value.null() ? "it is no JSON object" : misfit(answer.value, question.schema, "it");
  if (!why.empty())
    throw std::runtime_error(
        text::format("the answer of {} is malformed: {}; try again, or choose a stronger model", who, why));
  if (answer.tokens == 0) answer.tokens = estimate_tokens(to_json(to_value(question)) + reply.text);
  return answer;
}

}  // namespace canary::llm
