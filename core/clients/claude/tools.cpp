#include "clients/claude/tools.hpp"

#include "os/system.hpp"
#include "shell/powershell.hpp"
#include "shell/shell.hpp"
#include "shell/words.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

struct Tool {
  std::string_view name;
  ToolAction action;
  std::string_view target;  // This key of its input holds the target.
};

constexpr auto tools = std::to_array<Tool>({{"Bash", ToolAction::command, "command"},
                                            {"PowerShell", ToolAction::command, "command"},
                                            {"Monitor", ToolAction::command, "command"},
                                            {"Read", ToolAction::read, "file_path"},
                                            {"Grep", ToolAction::read, "path"},
                                            {"Write", ToolAction::write, "file_path"},
                                            {"Edit", ToolAction::write, "file_path"},
                                            {"MultiEdit", ToolAction::write, "file_path"},
                                            {"NotebookEdit", ToolAction::write, "notebook_path"},
                                            {"WebFetch", ToolAction::fetch, "url"},
                                            {"WebSearch", ToolAction::fetch, "query"},
                                            {"RemoteTrigger", ToolAction::fetch, "action"},
                                            {"ListMcpResourcesTool", ToolAction::mcp, "server"},
                                            {"ReadMcpResourceDirTool", ToolAction::mcp, "uri"},
                                            {"ReadMcpResourceTool", ToolAction::mcp, "uri"}});

std::string written_by(const Value& input) {
  std::string written = input["content"].text() + input["new_string"].text() + input["new_source"].text();
  for (const auto& [_, edit] : input["edits"])
    written.append(written.empty() ? "" : "\n").append(edit["new_string"].text());
  return written;
}

decltype(ToolCall::todo_change) todo_change(const std::string& tool, const Value& input) {
  const Value& subject = input["subject"];
  if (tool == "TaskCreate") return AddTodo{subject.text()};
  if (tool == "TaskUpdate") {
    const Value& status = input["status"];
    EditTodo edit{input["taskId"].text(), std::nullopt, std::nullopt};
    if (subject.is_text()) edit.text = subject.text();
    if (status.is_text()) edit.is_open = !status.is("completed") && !status.is("deleted");
    return edit;
  }
  if (tool != "TodoWrite") return {};
  SetTodos todos;
  for (const auto& [_, todo] : input["todos"]) {
    if (!todo["status"].is("completed")) todos.open.push_back(todo["content"].text());
  }
  return todos;
}

}  // namespace

ToolCall describe_call(std::string tool, Value input) {
  ToolCall call;
  auto& [name, action, target, network, outside, searches, lines, truncated, delegates] = call.use;
  name = std::move(tool);
  if (const Value& url = input["ws"].null() ? input["url"] : input["ws"]["url"];
      name == "Monitor" && url.is_text()) {
    action = ToolAction::fetch;
    target = url.text();
  } else if (const auto known = std::ranges::find(tools, name, &Tool::name); known != tools.end()) {
    action = known->action;
    target = input[known->target].text();
  } else if (name.starts_with("mcp__")) {
    action = ToolAction::mcp;
  }
  if (action == ToolAction::read || action == ToolAction::write) {
    target = pathname::normal(target);
    if (text::contains(target, "/.")) target = pathname::without_dots(target);
  }
  if (name == "PowerShell") call.bash = shell::powershell_as_bash(target);
  // The client reaches the user's editor through an MCP server of its own.
  network = action == ToolAction::fetch || (action == ToolAction::mcp && !name.starts_with("mcp__ide__")) ||
            (action == ToolAction::command && shell::uses_network(call.as_bash()));
  searches = name == "Grep";
  if (text::is_among(name, "Agent Task Workflow"))
    delegates = input[input["prompt"].null() ? "script" : "prompt"].text();
  if (name == "Read" && !input["offset"].null()) lines.first = input["offset"].integer();
  if (name == "Read" && !input["limit"].null()) lines.count = input["limit"].integer();
  if (action == ToolAction::write) call.written = written_by(input);
  if (name == "ExitPlanMode") call.plan = input["plan"].text();
  call.asks_person = name == "AskUserQuestion";
  call.todo_change = todo_change(name, input);
  call.input = std::move(input);
  return call;
}

// The client writes these when the user or a hook refuses a call, or when its batch is cancelled.
bool is_refusal(std::string_view text) {
  return text::contains_any(text.substr(0, 80), {"The user doesn't want to", "User rejected",
                                                 "[Request interrupted by user", "Sibling tool call errored",
                                                 "Cancelled: parallel tool call", "Permission to use "});
}

void describe_result(ToolResult& result) {
  const std::string_view start = std::string_view(result.text).substr(0, 80);
  result.refused = result.error && is_refusal(start);
  constexpr std::string_view said = "the user said:\n";
  if (result.refused && start.starts_with("The user doesn't want to")) {
    const size_t at = result.text.find(said);
    if (at != std::string::npos) result.refused_with = result.text.substr(at + said.size());
  }

  // TaskCreate answers "Task #3 created successfully".
  constexpr std::string_view task = "Task #";
  if (start.starts_with(task))
    result.new_todo_id = start.substr(task.size(), start.find(' ', task.size()) - task.size());
}

bool is_own_file(const std::string& path) {
  if (path == os::variable("HOME") + "/.claude.json") return true;
  // Its temporary folder is claude-UID, and was plain claude in old releases.
  for (size_t at = path.find("/claude"); at != std::string::npos; at = path.find("/claude", at + 1)) {
    const size_t end = path.find_first_not_of("-0123456789", at + std::string_view("/claude").size());
    if (end == std::string::npos || path[end] != '/') continue;
    // The daemon and a scan do not have the session's variables, so they go by the file's name.
    if (path.ends_with(".output") && text::contains(path.substr(end), "/tasks/")) return true;
    const std::string parent = path.substr(0, at);
    const auto is_parent = [&](const char* variable) {
      return !parent.empty() && shell::resolve(os::variable(variable), {}) == parent;
    };
    if (text::is_among(parent, "/tmp /private/tmp") || (pathname::on_windows && is_parent("TEMP")) ||
        is_parent("TMPDIR") || is_parent("CLAUDE_CODE_TMPDIR"))
      return true;
  }
  return false;
}

}  // namespace canary::claude
