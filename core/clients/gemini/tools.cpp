#include "clients/gemini/tools.hpp"

#include <algorithm>
#include <cstdlib>

#include "clients/gemini/instructions.hpp"
#include "clients/reading.hpp"
#include "clients/tools.hpp"
#include "util/pathname.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::gemini {
namespace {

constexpr auto tools = std::to_array<Tool>({
    {.name = shell_tool,
     .action = ToolAction::command,
     .target = "command",
     .background = "is_background",
     .is_powershell = pathname::on_windows},
    {"read_file", ToolAction::read, "file_path"},
    {"read_many_files", ToolAction::read, "include"},
    {.name = "grep_search", .action = ToolAction::read, .target = "dir_path", .searches = true},
    {"write_file", ToolAction::write, "file_path", "content"},
    {"replace", ToolAction::write, "file_path", "new_string", "old_string"},
    {"web_fetch", ToolAction::fetch, "url"},
    {"google_web_search", ToolAction::fetch, "query"},
    {"list_mcp_resources", ToolAction::mcp, "serverName"},
    {"read_mcp_resource", ToolAction::mcp, "uri"},
    {.name = agent_tool, .delegates = "prompt"},
    {.name = "ask_user", .asks_person = true},
});

// A result starts with one of these if the call did not run, or did not run to its end.
constexpr auto refusals = std::to_array<std::string_view>({"Tool execution blocked", "Tool execution denied",
                                                           "Agent execution stopped", "[Operation Cancelled]",
                                                           "Command was cancelled by user"});
constexpr std::string_view timeout = "Command was automatically cancelled";

// If the text ends in a part with these marks, it takes that off and gives it.
std::string_view take_ending(std::string_view& text, std::string_view start, std::string_view end) {
  const size_t at = text.ends_with(end) ? text.rfind(start) : std::string_view::npos;
  if (at == std::string_view::npos) return "";
  const std::string_view ending = text.substr(at);
  text = text.substr(0, at);
  return ending;
}

// If the last line has this label, it takes that line off and gives the rest of it.
std::string take_line(std::string_view& text, std::string_view label) {
  const size_t at = std::min(text.rfind('\n'), text.size());
  if (!text.substr(at).starts_with(label)) return "";
  const std::string value(text.substr(at + label.size()));
  text = text.substr(0, at);
  return value;
}

// Gemini calls every command a success, and only these last lines tell otherwise. With the process ids left
// in, no two results would be alike.
ToolResult read_command(std::string_view told) {
  constexpr int64_t killed_by = 128;
  take_line(told, "\nProcess Group PGID: ");
  take_line(told, "\nBackground PIDs: ");
  const std::string signal = take_line(told, "\nSignal: ");
  const std::string code = take_line(told, "\nExit Code: ");
  const int64_t status = signal.empty() ? std::strtol(code.c_str(), nullptr, 10) : killed_by;
  return command_result(told == "(empty)" ? "" : told, status);
}

}  // namespace

ToolCall describe_call(std::string tool, Value given, const std::string& project) {
  ToolCall call = describe_by(tools, "mcp_", std::move(tool), std::move(given), project);
  const Value& input = call.input;
  // The addresses to fetch are usually somewhere in a prompt.
  if (call.action == ToolAction::fetch && call.target.empty())
    call.target = first_match(R"(https?://\S*[^\s.,;:)])", input["prompt"].text()).at(0).text();
  call.lines.first = std::max<int64_t>(input["start_line"].integer(), 1);
  if (const int64_t last = input["end_line"].integer(); last >= call.lines.first)
    call.lines.count = last - call.lines.first + 1;
  if (const std::string& folder = input["dir_path"].text(); call.tool == shell_tool && !folder.empty())
    call.folder = pathname::without_dots(pathname::from(project, folder));
  if (call.tool == "write_todos") call.todo_change = open_todos(input["todos"], "description");
  return call;
}

Output read_output(std::string_view tool, std::string_view told, bool failed) {
  Output output;
  const size_t whole = told.size();
  take_ending(told, "\n\n<hook_context>", "</hook_context>");
  output.files = instructions_in(
      take_ending(told, "\n\n--- Newly Discovered Project Context ---", "--- End Project Context ---"));
  output.added_bytes = whole - told.size();
  if (told.starts_with("<untrusted_context")) told = between(">\n", "\n</untrusted_context>", told);

  constexpr std::string_view heading = "Output: ";
  const bool is_command = tool == shell_tool;
  if (is_command && !failed && told.starts_with(heading)) {
    output.result = read_command(told.substr(heading.size()));
    return output;
  }
  const auto is_said = [told](std::string_view sign) { return told.starts_with(sign); };
  const bool refused = (failed || is_command) && std::ranges::any_of(refusals, is_said);
  output.result = result_of(std::string(told), failed || refused || (is_command && is_said(timeout)));
  output.result.refused = refused;
  output.result.timed_out = is_command && is_said(timeout);
  return output;
}

}  // namespace canary::gemini
