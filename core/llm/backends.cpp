#include "llm/backends.hpp"

#include <stdexcept>

#include "config/paths.hpp"
#include "config/variables.hpp"
#include "net/http.hpp"
#include "os/process.hpp"
#include "os/scratch.hpp"
#include "util/format.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::llm {
namespace {

[[noreturn]] void fail(std::string_view who, std::string_view said) {
  const std::string why = text::one_line(text::mended(said), 300);
  const char* remedy = "";
  if (matches(R"((?i)\b429\b|rate.?limit|usage limit|quota)", why))
    remedy = "; that is a rate limit, so try again later";
  if (matches(R"((?i)\b40[13]\b|log(?:ged)? ?in|credential|api.?key|unauthori)", why))
    remedy = "; log in there, or choose another model under [model]";
  const std::string message = text::format("{} gave no answer: {}{}", who, why, remedy);
  if (*remedy != 0) throw Unavailable(message);
  throw std::runtime_error(message);
}

os::Exit run(const Model& model, os::Command command) {
  command.timeout = text::rounded(model.timeout * 1000);
  command.more_variables.push_back(text::format("{}=1", asking_variable));
  os::Exit exit = os::run(command);
  if (exit.failure == "did not finish in time")
    fail(command.arguments.front(),
         text::format("it took over {} seconds. Raise `timeout` under [model]", model.timeout));
  return exit;
}

void add_words(std::vector<std::string>& arguments, std::string_view words) {
  for (const std::string_view word : text::split(words)) arguments.emplace_back(word);
}

}  // namespace

// Its safe mode runs no hook, starts no MCP server and sends no CLAUDE.md, but keeps the login.
Reply ask_claude(const Model& model, const Question& question) {
  const os::ScratchFolder folder;
  std::vector<std::string> arguments;
  add_words(arguments, "claude -p --safe-mode --no-session-persistence --output-format json");
  arguments.insert(arguments.end(), {"--tools", "", "--model", model.name.empty() ? "sonnet" : model.name,
                                     "--json-schema", to_json(question.schema), "--system-prompt-file",
                                     folder.with_file("system.txt", question.system)});
  // Input that starts with a slash would be a command, and an @ in it would attach a file.
  const os::Exit exit = run(model, {.arguments = arguments,
                                    .input = "Input:\n" + question.prompt,
                                    .folder = folder.path,
                                    .more_variables = {"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"}});
  const Value result = parse_json(exit.output).value_or(Value());
  if (result.null()) fail("claude", exit.explained());
  if (result["is_error"].flag()) fail("claude", result["result"].text() + result["errors"].at(0).text());
  int64_t tokens = 0;
  for (const char* key :
       {"input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"})
    tokens += result["usage"][key].integer();
  return {result["structured_output"].null() ? result["result"].text() : to_json(result["structured_output"]),
          tokens};
}

Reply ask_codex(const Model& model, const Question& question) {
  const os::ScratchFolder folder;
  std::vector<std::string> arguments;
  add_words(arguments, "codex exec --skip-git-repo-check --ephemeral -s read-only --json");
  for (const std::string_view feature :
       text::split("hooks shell_tool view_image goals apps sleep_tool image_generation"))
    add_words(arguments, text::format("-c features.{}=false", feature));
  for (const std::string_view setting :
       text::split("notify=[] project_doc_max_bytes=0 web_search=\"disabled\" agents.enabled=false "
                   "skills.include_instructions=false "
                   "include_environment_context=false include_permissions_instructions=false"))
    add_words(arguments, text::format("-c {}", setting));
  // An MCP server would give the model tools, and can only be switched off by its name.
  const os::Exit servers =
      run(model, {.arguments = {"codex", "mcp", "list", "--json"}, .folder = folder.path});
  for (const auto& [_, server] : parse_json(servers.output).value_or(Value()))
    arguments.insert(arguments.end(), {"-c", "mcp_servers." + server["name"].text() + ".enabled=false"});
  if (!model.name.empty()) arguments.insert(arguments.end(), {"--model", model.name});
  arguments.insert(
      arguments.end(),
      {"-c", "model_instructions_file=" + to_json(folder.with_file("system.txt", question.system)),
       "--output-schema", folder.with_file("schema.json", to_json(question.schema)), "-"});

  const os::Exit exit = run(model, {.arguments = arguments, .input = question.prompt, .folder = folder.path});
  Reply reply;
  for (const std::string_view line : text::split(exit.output, "\n")) {
    const Value event = parse_json(line).value_or(Value());
    if (event["type"].is("turn.failed")) fail("codex", event["error"]["message"].text());
    if (event["item"]["type"].is("agent_message")) reply.text = event["item"]["text"].text();
    reply.tokens += event["usage"]["input_tokens"].integer() + event["usage"]["output_tokens"].integer();
  }
  if (!exit.failure.empty()) fail("codex", exit.explained());
  return reply;
}

Reply ask_server(const Model& model, const Question& question) {
  const auto message = [](const char* role, const std::string& content) {
    return Value::table({{"role", role}, {"content", content}});
  };
  const Value format = Value::table({{"name", "answer"}, {"strict", true}, {"schema", question.schema}});
  const Value body = Value::table(
      {{"model", model.name},
       {"stream", false},
       {"messages", Value::list({message("system", question.system), message("user", question.prompt)})},
       {"response_format", Value::table({{"type", "json_schema"}, {"json_schema", format}})}});
  net::Post post{with_variables(model.url, "model.url"),
                 {{"Content-Type", "application/json"}},
                 to_json(body),
                 model.timeout};
  while (post.url.ends_with('/')) post.url.pop_back();
  if (!post.url.ends_with("/chat/completions")) post.url += "/chat/completions";
  if (!model.api_key.empty())
    post.headers["Authorization"] = "Bearer " + with_variables(model.api_key, "model.api_key");
  Value answer;
  try {
    answer = parse_json(net::post(post)).value_or(Value());
  } catch (const std::runtime_error& error) {
    fail("the model's server", error.what());
  }
  const Value& choice = answer["choices"].at(0);
  if (choice["finish_reason"].is("length"))
    fail("the model's server", "the reply was cut off. Give the model a larger context");
  return {choice["message"]["content"].text(),
          answer["usage"]["prompt_tokens"].integer() + answer["usage"]["completion_tokens"].integer()};
}

Reply ask_program(const Model& model, const Question& question) {
  const os::Exit exit = run(model, {.arguments = model.command,
                                    .input = to_json(to_value(question)) + "\n",
                                    .folder = os::parent_of(os::real_path(paths::config()))});
  if (!exit.failure.empty()) fail(model.command.front(), "it " + exit.explained());
  return {exit.output};
}

}  // namespace canary::llm
