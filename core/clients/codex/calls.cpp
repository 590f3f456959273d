#include "clients/codex/calls.hpp"

#include <algorithm>

#include "clients/codex/patch.hpp"
#include "clients/codex/scripts.hpp"
#include "clients/codex/tools.hpp"
#include "shell/words.hpp"
#include "util/json.hpp"
#include "util/pathname.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

constexpr size_t most_open = 32;
constexpr size_t longest_script = 16'000;
constexpr std::string_view script_tool = "exec";
constexpr std::string_view command_tools = "exec_command shell_command shell container.exec";
// A model repeats these while it waits, and is not stuck.
constexpr std::string_view waiting_tools = "write_stdin wait wait_agent list_agents sleep";

// The same command in another folder is another call, so the input names that folder.
std::vector<ToolCall> command_calls(const Value& command, const std::string& workdir, const std::string& id,
                                    const std::string& cwd) {
  const std::string folder = workdir.empty() ? cwd : pathname::from(cwd, workdir);
  Value input = Value::table({{"command", command_line(command)}});
  if (folder != cwd) input.add("workdir", folder);
  return calls_of(std::string(shell_tool), std::move(input), id, folder);
}

std::vector<ToolCall> search_calls(const Value& action, const std::string& id, const std::string& cwd) {
  const Value& sought = action[action["url"].is_text() ? "url" : "query"];
  return calls_of("web_search", Value::table({{"query", sought}, {"action", action}}), id, cwd);
}

Activity finished(std::vector<ToolCall> calls, const ToolResult& result) {
  Activity activity{std::move(calls)};
  for (const ToolCall& call : activity.calls) activity.results.emplace_back(result).id = call.id;
  return activity;
}

// A plan leaves no item, so its steps are taken from the script's text.
Activity plan_in(std::string_view script, const std::string& id, const std::string& cwd) {
  const size_t start = script.rfind("tools.update_plan(");
  if (start == std::string_view::npos) return {};
  const std::string step = R"re(step"?\s*:\s*("(?:[^"\\]|\\.)*")\s*,\s*"?status"?\s*:\s*"(\w+)")re";
  Value plan;
  for (Value found; !(found = first_match(step, script)).null();) {
    const Value text = parse_json("[" + found.at(1).text() + "]").value_or(Value());
    plan.push(Value::table({{"step", text.at(0)}, {"status", found.at(2)}}));
    script.remove_prefix(script.find(found.at(0).text()) + found.at(0).text().size());
  }
  if (plan.null()) return {};
  return finished(calls_of("update_plan", Value::table({{"plan", plan}}), id, cwd), result_of("", false));
}

// A patch that does not apply leaves no item either, but its error names the file.
Activity failure_of_script(int64_t script, const ToolResult& result, const std::string& id,
                           const std::string& cwd) {
  const Value file = first_match(R"(apply_patch verification failed: [^/\n]*(/[^:\n]+))", result.text);
  std::vector calls{file.null() ? describe_call(std::string(script_tool), Value::table())
                                : write_call(file.at(1).text(), "")};
  calls.front().input.add("fingerprint", script);
  number_calls(calls, id, cwd);
  return finished(std::move(calls), result);
}

// It is the script's first command that has not run, or else its patch.
std::vector<ToolCall> refused_in(std::string_view script, size_t commands_run, const std::string& id,
                                 const std::string& cwd) {
  const std::vector<Value> commands = arguments_in(script, "exec_command");
  if (commands_run < commands.size() && commands[commands_run]["cmd"].is_text())
    return command_calls(commands[commands_run]["cmd"], commands[commands_run]["workdir"].text(), id, cwd);
  const std::string patch = patch_in(script);
  if (patch.empty()) return {};
  return calls_of(std::string(patch_tool), Value::table({{"command", patch}}), id, cwd);
}

std::vector<ToolCall> calls_of_item(const Value& item, const std::string& id, const std::string& cwd) {
  const Value& type = item["type"];
  if (type.is("CommandExecution"))
    return command_calls(item["command"], path_of_url(item["cwd"].text()), id, cwd);
  if (type.is("WebSearch")) return search_calls(item["action"], id, cwd);
  if (type.is("ImageView"))
    return calls_of("view_image", Value::table({{"path", path_of_url(item["path"].text())}}), id, cwd);
  if (type.is("McpToolCall"))
    return calls_of("mcp__" + item["server"].text() + "__" + item["tool"].text(), item["arguments"], id, cwd);
  std::vector<ToolCall> writes = writes_of_changes(item["changes"]);
  number_calls(writes, id, cwd);
  return writes;
}

ToolResult result_of_item(const Value& item) {
  const bool declined = item["status"].is("declined");
  const std::string output = item["aggregated_output"].text() + content_text(item["result"]["content"]) +
                             item["error"]["message"].text();
  ToolResult result = item["type"].is("CommandExecution")
                          ? command_result(output, item["exit_code"].integer())
                          : result_of(output + item["stdout"].text() + item["stderr"].text(), false);
  result.error = result.error || declined || item["status"].is("failed");
  result.refused = declined;
  result.beyond_text = item["type"].is("ImageView");
  return result;
}

}  // namespace

Activity Calls::read_call(const Value& call, const std::string& cwd) {
  const std::string& id = call["call_id"].text();
  const std::string& name = call["name"].text();
  if (name == script_tool) {
    script_ = text::fingerprint(call["input"].text());
    running_ = text::clip(call["input"].text(), longest_script);
    commands_run_ = 0;
    Activity commands = has_no_items ? read_script(call["input"].text(), id, cwd) : Activity();
    return commands.calls.empty() && commands.unread == 0 ? plan_in(call["input"].text(), id, cwd) : commands;
  }

  Value input = parse_json(call["arguments"].text()).value_or(Value::table());
  if (text::is_among(name, waiting_tools)) {
    note_poll(input, id);
    return {};
  }

  Activity activity;
  if (text::is_among(name, command_tools)) {
    activity.calls =
        command_calls(input[input["cmd"].null() ? "command" : "cmd"], input["workdir"].text(), id, cwd);
  } else {
    if (name == patch_tool) input = Value::table({{"command", call["input"].text() + input["input"].text()}});
    const std::string& server = call["namespace"].text();
    const std::string prefix = !server.starts_with("mcp__") ? ""
                               : server.ends_with("__")     ? server
                                                            : server + "__";
    activity.calls = calls_of(prefix + name, std::move(input), id, cwd);
  }
  keep_open(id, activity.calls.size());
  return activity;
}

Activity Calls::read_script(const std::string& script, const std::string& id, const std::string& cwd) {
  for (const Value& input : arguments_in(script, "write_stdin")) note_poll(input, id);
  Activity activity;
  for (const Value& input : arguments_in(script, "exec_command")) {
    if (input["cmd"].null()) {
      ++activity.unread;
      continue;
    }
    for (ToolCall& call : command_calls(input["cmd"], input["workdir"].text(), id, cwd)) {
      call.id = part_id(id, activity.calls.size());
      activity.calls.push_back(std::move(call));
    }
  }
  if (!activity.calls.empty()) keep_open(id, activity.calls.size());
  return activity;
}

// A command that is left running has a session, and a script a cell.
void Calls::note_poll(const Value& input, const std::string& id) {
  const std::string process =
      input["cell_id"].is_text() ? "cell " + input["cell_id"].text() : to_json(input["session_id"]);
  if (const auto polled = std::ranges::find(open_, process, &Open::process); polled != open_.end())
    polled->poll = id;
}

void Calls::keep_open(const std::string& id, size_t parts) {
  if (open_.size() >= most_open) open_.erase(open_.begin());
  open_.push_back({id, parts});
}

Activity Calls::read_output(const Value& output, const std::string& cwd) {
  const std::string& id = output["call_id"].text();
  const std::string told = content_text(output["output"]);
  const auto call =
      std::ranges::find_if(open_, [&](const Open& open) { return open.id == id || open.poll == id; });
  const std::string script = std::exchange(running_, "");
  if (call == open_.end() && !told.starts_with("Script failed")) return {};

  const auto [result, process] = codex::read_output(told);
  if (call == open_.end()) {
    auto refused = result.refused ? refused_in(script, commands_run_, id, cwd) : std::vector<ToolCall>();
    return refused.empty() ? failure_of_script(script_, result, id, cwd)
                           : finished(std::move(refused), result);
  }
  call->process = process;
  return process.empty() ? answer(call, result) : Activity();
}

Activity Calls::read_item(const Value& item, const std::string& cwd) {
  const std::string& type = item["type"].text();
  if (!text::is_among(type, "CommandExecution FileChange McpToolCall WebSearch ImageView")) return {};
  has_search_items_ = has_search_items_ || type == "WebSearch";
  if (type == "CommandExecution") ++commands_run_;
  const std::string& id = item["id"].text();
  const auto call = std::ranges::find(open_, id, &Open::id);
  if (call != open_.end()) return answer(call, result_of_item(item));
  return finished(calls_of_item(item, id, cwd), result_of_item(item));
}

// The model's own server searches, so there is no output.
Activity Calls::read_search(const Value& call, const std::string& cwd) const {
  if (has_search_items_) return {};
  return finished(search_calls(call["action"], "search", cwd), result_of("", false));
}

Activity Calls::answer(std::vector<Open>::iterator call, const ToolResult& result) {
  Activity activity;
  for (size_t part = 0; part < call->parts; ++part)
    activity.results.emplace_back(result).id = part_id(call->id, part);
  open_.erase(call);
  return activity;
}

}  // namespace canary::codex
