#include "claude/tools.hpp"

#include <filesystem>

#include "util/strings.hpp"

namespace canary::claude {
namespace {

struct Tool {
  std::string_view name;
  std::string_view action;
  std::string_view target;  // the key in its input
};

constexpr auto tools = std::to_array<Tool>({{"Bash", "command", "command"},
                                            {"PowerShell", "command", "command"},
                                            {"Monitor", "command", "command"},
                                            {"Read", "read", "file_path"},
                                            {"Grep", "read", "path"},
                                            {"Write", "write", "file_path"},
                                            {"Edit", "write", "file_path"},
                                            {"MultiEdit", "write", "file_path"},
                                            {"NotebookEdit", "write", "notebook_path"},
                                            {"WebFetch", "fetch", "url"},
                                            {"WebSearch", "fetch", "query"},
                                            {"ReadMcpResourceTool", "mcp", "uri"}});

constexpr auto network_programs = std::to_array<std::string_view>(
    {"curl", "wget", "gh", "ssh", "scp", "sftp", "nc", "ncat", "lynx", "w3m", "dig"});

[[gnu::noinline]] bool runs_network_program(std::string_view before, std::string_view rest) {
  constexpr std::string_view gaps = " \t\n;|&(`'\"";
  if (!before.empty() && gaps.find(before.back()) == std::string_view::npos && !before.ends_with("bin/"))
    return false;
  const auto word = rest.substr(0, rest.find_first_of(gaps));
  return std::ranges::find(network_programs, word) != network_programs.end();
}

bool uses_network(std::string_view command) {
  // For each first letter, a bit for each second: that rules out nearly every place in a command.
  static constexpr auto seconds = [] {
    std::array<uint64_t, 256> bits{};
    for (const auto name : network_programs) bits[static_cast<uint8_t>(name[0])] |= 1ULL << name[1] % 64;
    return bits;
  }();
  for (size_t at = 0; at + 1 < command.size(); ++at) {
    if ((seconds[static_cast<uint8_t>(command[at])] >> static_cast<uint8_t>(command[at + 1]) % 64 & 1U) !=
            0 &&
        runs_network_program(command.substr(0, at), command.substr(at, 8)))
      return true;
  }
  return false;
}

std::string written_by(const Value& input) {
  std::string written =
      text::join(input["content"].text(), input["new_string"].text(), input["new_source"].text());
  for (const auto& [_, edit] : input["edits"])
    written.append(written.empty() ? "" : "\n").append(edit["new_string"].text());
  return written;
}

}  // namespace

[[gnu::noinline]] void describe_call(Value& call) {
  const std::string& name = call["tool"].text();
  const Value& input = call["input"];
  const auto* tool = std::ranges::find_if(tools, [&](const Tool& known) { return same(name, known.name); });
  const std::string_view action = tool != tools.end()         ? tool->action
                                  : name.starts_with("mcp__") ? "mcp"
                                                              : "other";
  std::string target = tool != tools.end() ? input[tool->target].text() : "";
  if ((same(action, "read") || same(action, "write")) && text::contains(target, "/."))
    target = std::filesystem::path(target).lexically_normal();
  call.add("action", action);
  call.add("network",
           same(action, "fetch") || same(action, "mcp") || (same(action, "command") && uses_network(target)));
  call.add("target", std::move(target));
  if (same(action, "write")) call.add("written", written_by(input));
}

[[gnu::noinline]] bool did_not_run(std::string_view result) {
  constexpr auto signs = std::to_array<std::string_view>(
      {"The user doesn't want to", "User rejected", "[Request interrupted by user",
       "Sibling tool call errored", "Cancelled: parallel tool call", "Permission to use "});
  return std::ranges::any_of(
      signs, [&](std::string_view sign) { return text::contains(result.substr(0, 80), sign); });
}

}  // namespace canary::claude
