#include "clients/claude/tools.hpp"

#include "clients/reading.hpp"
#include "clients/tools.hpp"
#include "os/system.hpp"
#include "shell/shell.hpp"
#include "shell/words.hpp"
#include "util/pathname.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

constexpr auto tools = std::to_array<Tool>({
    {.name = "Bash", .action = ToolAction::command, .target = "command", .background = "run_in_background"},
    {.name = "PowerShell",
     .action = ToolAction::command,
     .target = "command",
     .background = "run_in_background",
     .is_powershell = true},
    {"Monitor", ToolAction::command, "command"},
    {"Read", ToolAction::read, "file_path"},
    {.name = "Grep", .action = ToolAction::read, .target = "path", .searches = true},
    {"Write", ToolAction::write, "file_path", "content"},
    {"Edit", ToolAction::write, "file_path", "new_string", "old_string"},
    {"MultiEdit", ToolAction::write, "file_path", "new_string", "old_string"},
    {"NotebookEdit", ToolAction::write, "notebook_path", "new_source"},
    {"WebFetch", ToolAction::fetch, "url"},
    {"WebSearch", ToolAction::fetch, "query"},
    {"RemoteTrigger", ToolAction::fetch, "action"},
    {"ListMcpResourcesTool", ToolAction::mcp, "server"},
    {"ReadMcpResourceDirTool", ToolAction::mcp, "uri"},
    {"ReadMcpResourceTool", ToolAction::mcp, "uri"},
    {.name = "Agent", .delegates = "prompt"},
    {.name = "Task", .delegates = "prompt"},
    {.name = "Workflow", .delegates = "prompt script"},
    {.name = "AskUserQuestion", .asks_person = true},
});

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
  return open_todos(input["todos"], "content");
}

}  // namespace

ToolCall describe_call(std::string tool, Value given, const std::string& folder) {
  ToolCall call = describe_by(tools, "mcp__", std::move(tool), std::move(given));
  const Value& input = call.input;
  call.folder = folder;
  if (const Value& url = input["ws"].null() ? input["url"] : input["ws"]["url"];
      call.tool == "Monitor" && url.is_text()) {
    call.action = ToolAction::fetch;
    call.target = url.text();
    call.network = true;
  }
  // The client reaches the user's editor through an MCP server of its own.
  if (call.tool.starts_with("mcp__ide__")) call.network = false;
  if (call.tool == "Read" && !input["offset"].null()) call.lines.first = input["offset"].integer();
  if (call.tool == "Read" && !input["limit"].null()) call.lines.count = input["limit"].integer();
  if (call.tool == "ExitPlanMode") call.plan = input["plan"].text();
  call.todo_change = todo_change(call.tool, input);
  return call;
}

// The client writes these when the user or a hook refuses a call, or when its batch is cancelled.
bool is_refusal(std::string_view text) {
  return text::contains_any(
      text.substr(0, 80),
      {"The user doesn't want to", "User rejected", "[Request interrupted by user",
       "Sibling tool call errored", "Cancelled: parallel tool call", "Permission to use ", "PreToolUse:"});
}

void describe_result(ToolResult& result) {
  const std::string_view start = std::string_view(result.text).substr(0, 80);
  result.refused = result.error && is_refusal(start);
  constexpr std::string_view said = "the user said:\n";
  if (result.refused && start.starts_with("The user doesn't want to")) {
    const size_t at = result.text.find(said);
    if (at != std::string::npos) result.refused_with = result.text.substr(at + said.size());
  }

  const std::string_view opening = std::string_view(result.text).substr(0, 400);
  result.timed_out =
      text::contains_any(opening.substr(0, 100), {"Command timed out", "Command did not complete"});
  if (opening.starts_with("Command ") && text::contains(opening.substr(0, 150), "background"))
    result.log = pathname::normal(first_match(R"(written to: (\S*[^\s.]))", opening).at(1).text());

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
