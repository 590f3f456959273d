#include "clients/codex/tools.hpp"

#include <algorithm>
#include <cstdlib>

#include "clients/codex/patch.hpp"
#include "clients/tools.hpp"
#include "util/json.hpp"
#include "util/pathname.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

constexpr auto tools = std::to_array<Tool>({
    {.name = shell_tool,
     .action = ToolAction::command,
     .target = "command",
     .is_powershell = pathname::on_windows},
    {"view_image", ToolAction::read, "path"},
    {"read_file", ToolAction::read, "file_path"},
    {"web_search", ToolAction::fetch, "query"},
    {"list_mcp_resources", ToolAction::mcp, "server"},
    {"read_mcp_resource", ToolAction::mcp, "uri"},
    {.name = "request_user_input", .asks_person = true},
});

// Codex answers with one of these in place of a tool's own output.
constexpr auto refusals = std::to_array<std::string_view>(
    {"blocked by PreToolUse hook", "rejected by user", "aborted by user", "patch rejected"});
constexpr auto failures = std::to_array<std::string_view>(
    {"apply_patch verification failed", "unsupported call",
     "Script error:", "failed to parse function arguments", "exec_command failed"});

// It gives the rest of the line that has this label, or "".
std::string labelled(std::string_view heading, std::string_view label) {
  const size_t at = heading.find(label);
  if (at == std::string_view::npos) return "";
  const std::string_view rest = heading.substr(at + label.size());
  return std::string(rest.substr(0, rest.find('\n')));
}

// A script prints a command's whole answer as JSON, or only its output and perhaps a note of its own.
Output read_printed(std::string_view printed) {
  if (const Value whole = parse_json(printed).value_or(Value()); whole["output"].is_text()) {
    const bool runs_on = whole["exit_code"].null() && !whole["session_id"].null();
    return {command_result(whole["output"].text(), whole["exit_code"].integer()),
            runs_on ? to_json(whole["session_id"]) : ""};
  }
  const std::string_view last = printed.substr(printed.rfind('\n') + 1);
  const Value note =
      first_match(R"((?i)^(?:session(?:_id)?[=: ]+(\d+)|exit(?:[_ ]code)?[=: ]+(\d+))$)", last);
  if (!note.null()) printed.remove_suffix(last.size());
  return {command_result(printed, std::strtol(note.at(2).text().c_str(), nullptr, 10)), note.at(1).text()};
}

ToolResult plain_result(std::string_view told) {
  const auto is_said = [start = told.substr(0, 80)](std::string_view sign) {
    return text::contains(start, sign);
  };
  const bool refused = std::ranges::any_of(refusals, is_said);
  ToolResult result = result_of(std::string(told), refused || std::ranges::any_of(failures, is_said));
  result.refused = refused;
  return result;
}

}  // namespace

ToolCall describe_call(std::string tool, Value input, const std::string& folder) {
  if (tool == patch_tool) {
    if (auto writes = writes_of_patch(input["command"].text(), folder); !writes.empty())
      return writes.front();
  }
  ToolCall call = describe_by(tools, "mcp__", std::move(tool), std::move(input), folder);
  if (call.tool == "update_plan") call.todo_change = open_todos(call.input["plan"], "step");
  if (call.tool.ends_with("spawn_agent")) call.delegates = call.input["message"].text();
  return call;
}

std::vector<ToolCall> calls_of(std::string tool, Value input, const std::string& id,
                               const std::string& folder) {
  std::vector<ToolCall> calls;
  if (tool == patch_tool) calls = writes_of_patch(input["command"].text(), folder);
  if (calls.empty()) calls.push_back(describe_call(std::move(tool), std::move(input), folder));
  if (calls.front().action == ToolAction::command)
    std::ranges::move(writes_of_command(calls.front().target, folder), std::back_inserter(calls));
  number_calls(calls, id, folder);
  return calls;
}

void number_calls(std::vector<ToolCall>& calls, const std::string& id, const std::string& folder) {
  for (size_t part = 0; part < calls.size(); ++part) {
    calls[part].id = part_id(id, part);
    calls[part].folder = folder;
  }
}

std::string part_id(const std::string& id, size_t part) {
  return part == 0 ? id : id + "+" + std::to_string(part);
}

std::string command_line(const Value& command) {
  if (command.size() >= 3) {
    const Value& option = command.at(command.size() - 2);
    const bool runs_line =
        option.is("-Command") || (command.size() == 3 && (option.is("-lc") || option.is("-c")));
    if (runs_line) return command.at(command.size() - 1).text();
  }
  std::string line = command.text();
  for (const auto& [_, word] : command)
    line.append(line.empty() ? "" : " ").append(text::shell_quote(word.text()));
  return line;
}

std::string content_text(const Value& content) {
  std::string out = content.text();
  for (const auto& [_, block] : content) {
    if (block["text"].is_text())
      out.append(out.empty() || out.ends_with('\n') ? "" : "\n").append(block["text"].text());
  }
  return out;
}

// The heading has a duration, so with it no two results would be alike.
Output read_output(std::string_view told) {
  if (told.starts_with(R"({"output":)")) {
    const Value old = parse_json(told).value_or(Value());
    return {command_result(old["output"].text(), old["metadata"]["exit_code"].integer())};
  }
  constexpr std::string_view divider = "\nOutput:";
  const size_t end = told.substr(0, 300).find(divider);
  const std::string_view heading = told.substr(0, end);
  if (end == std::string_view::npos || !text::contains(heading, "Wall time")) return {plain_result(told)};

  const std::string_view output = told.substr(std::min(end + divider.size() + 1, told.size()));
  if (heading.starts_with("Script failed"))
    return {plain_result(output.substr(std::min(output.rfind("Script error:"), output.size())))};
  if (heading.starts_with("Script running")) return {{}, "cell " + labelled(heading, "with cell ID ")};
  if (heading.starts_with("Script")) return read_printed(output);
  const std::string code = labelled(heading, "Exit code: ") + labelled(heading, "exited with code ");
  Output read{command_result(output, std::strtol(code.c_str(), nullptr, 10)),
              labelled(heading, "running with session ID ")};
  read.result.timed_out = output.starts_with("command timed out");
  return read;
}

}  // namespace canary::codex
