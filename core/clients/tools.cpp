#include "clients/tools.hpp"

#include "shell/powershell.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

// One call may make several edits, each with keys of its own.
std::string text_under(std::string_view keys, const Value& input) {
  std::string all;
  for (const std::string_view key : text::split(keys)) {
    all += input[key].is_list() ? input[key].at(0).text() : input[key].text();
    for (const auto& [_, edit] : input["edits"])
      all.append(all.empty() || edit[key].null() ? "" : "\n").append(edit[key].text());
  }
  return all;
}

}  // namespace

ToolCall describe_by(std::span<const Tool> tools, std::string_view mcp_prefix, std::string name, Value input,
                     const std::string& folder) {
  const auto known = std::ranges::find(tools, name, &Tool::name);
  const Tool tool = known != tools.end()
                        ? *known
                        : Tool{name, name.starts_with(mcp_prefix) ? ToolAction::mcp : ToolAction::other};
  ToolCall call;
  call.action = tool.action;
  call.target = text_under(tool.target, input);
  call.folder = folder;
  if (!call.target.empty() && (call.action == ToolAction::read || call.action == ToolAction::write)) {
    call.target = pathname::from(folder, call.target);
    if (text::contains(call.target, "/.")) call.target = pathname::without_dots(call.target);
  }
  if (call.action == ToolAction::write) call.written = text_under(tool.written, input);
  call.removed = text_under(tool.removed, input);
  call.whole_file = tool.written == "content";
  call.delegates = text_under(tool.delegates, input);
  call.background = input[tool.background].flag();
  call.searches = tool.searches;
  call.asks_person = tool.asks_person;
  if (tool.is_powershell) call.bash = shell::powershell_as_bash(call.target);
  call.network = call.action == ToolAction::fetch || call.action == ToolAction::mcp;
  call.tool = std::move(name);
  call.input = std::move(input);
  return call;
}

SetTodos open_todos(const Value& items, std::string_view key) {
  SetTodos todos;
  for (const auto& [_, item] : items) {
    if (!item["status"].is("completed") && !item["status"].is("cancelled"))
      todos.open.push_back(item[key].text());
  }
  return todos;
}

}  // namespace canary
