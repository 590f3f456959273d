#include "clients/codex/patch.hpp"

#include <algorithm>

#include "os/system.hpp"
#include "shell/shell.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

constexpr std::string_view patch_start = "*** Begin Patch";

// One file's part of a patch.
struct Section {
  std::string path;
  std::string moved_to = {};
  std::string change = {};
  std::string written = {};
  std::string removed = {};
  bool deletes = false;
  bool is_new = false;
};

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string lines_marked(char sign, std::string_view change) {
  std::string lines;
  while (!change.empty()) {
    if (const auto line = take_line(change); line.starts_with(sign))
      lines.append(line.substr(1)).append("\n");
  }
  return lines;
}

// It gives the path in a line such as "*** Add File: a.txt", or "".
std::string_view path_after(std::string_view line, std::initializer_list<std::string_view> marks) {
  for (const std::string_view mark : marks) {
    if (line.starts_with(mark)) return text::trim(line.substr(mark.size()));
  }
  return "";
}

std::vector<Section> sections_of(std::string_view patch) {
  std::vector<Section> sections;
  for (bool in_update = false; !patch.empty();) {
    const std::string_view whole = take_line(patch);
    // Codex lets a heading be indented, except where it could be a line of the file that is updated.
    const std::string_view line = in_update ? whole : text::trim(whole);
    const auto path = path_after(line, {"*** Add File: ", "*** Update File: ", "*** Delete File: "});
    if (!path.empty()) {
      sections.push_back({.path = std::string(path),
                          .deletes = line.starts_with("*** Delete"),
                          .is_new = line.starts_with("*** Add")});
      in_update = line.starts_with("*** Update");
    }
    if (sections.empty() || line.starts_with("*** End Patch")) continue;
    if (const auto to = path_after(line, {"*** Move to: "}); !to.empty()) sections.back().moved_to = to;
    sections.back().change.append(whole).append("\n");
  }
  for (Section& section : sections) {
    section.written = lines_marked('+', section.change);
    section.removed = lines_marked('-', section.change);
  }
  return sections;
}

std::vector<ToolCall> writes_of(const std::vector<Section>& sections, const std::string& folder) {
  std::vector<ToolCall> writes;
  for (const Section& section : sections) {
    const auto add = [&](const std::string& path) -> ToolCall& {
      return writes.emplace_back(
          write_call(pathname::without_dots(pathname::from(folder, path)), section.change));
    };
    if (!section.moved_to.empty()) add(section.path).deletes = true;
    ToolCall& write = add(section.moved_to.empty() ? section.path : section.moved_to);
    write.written = section.written;
    write.removed = section.removed;
    write.deletes = section.deletes;
    write.whole_file = section.is_new || !section.moved_to.empty();
  }
  return writes;
}

bool applies_patch(const shell::Command& command) {
  return command.program == patch_tool || command.program == "applypatch";
}

}  // namespace

ToolCall write_call(const std::string& path, std::string_view change) {
  ToolCall call;
  call.tool = patch_tool;
  call.action = ToolAction::write;
  call.target = path;
  call.input = Value::table({{"path", path}, {"patch", change}});
  call.written = "";
  return call;
}

std::vector<ToolCall> writes_of_patch(std::string_view patch, const std::string& folder) {
  return writes_of(sections_of(patch), folder);
}

std::vector<ToolCall> writes_of_changes(const Value& changes) {
  std::vector<Section> sections;
  for (const auto& [path, change] : changes) {
    const std::string& diff = change["unified_diff"].text();
    const bool is_new = change["type"].is("add");
    const bool is_gone = change["type"].is("delete");
    sections.push_back({.path = path,
                        .moved_to = change["move_path"].text(),
                        .change = is_new ? change["content"].text() : diff,
                        .written = is_new ? change["content"].text() : lines_marked('+', diff),
                        .removed = is_gone ? change["content"].text() : lines_marked('-', diff),
                        .deletes = is_gone,
                        .is_new = is_new});
  }
  // Codex lists them in an order that changes from run to run.
  std::ranges::sort(sections, {}, &Section::path);
  return writes_of(sections, "");
}

std::vector<ToolCall> writes_of_command(std::string_view line, const std::string& folder) {
  std::vector<ToolCall> writes;
  if (!text::contains(line, patch_start)) return writes;
  const auto parsed = shell::parse(line);
  for (const shell::Command& command : parsed->commands) {
    if (!applies_patch(command)) continue;
    // A patch that comes through a pipe or a variable is somewhere else in the line.
    std::string_view patch = command.arguments.empty() ? command.input : command.arguments.front();
    if (!text::contains(patch, patch_start)) patch = line;
    const std::string place = shell::resolve(command.folder, {folder, os::variable("HOME")});
    std::ranges::move(writes_of_patch(patch, place.empty() ? folder : place), std::back_inserter(writes));
  }
  return writes;
}

bool is_only_a_patch(std::string_view line) {
  if (!text::contains(line, patch_start)) return false;
  const auto parsed = shell::parse(line);
  const auto& commands = parsed->commands;
  const bool changes_folder = commands.size() == 2 && commands.front().program == "cd" &&
                              text::contains(line.substr(0, line.find('\n')), "&&");
  return (commands.size() == 1 || changes_folder) && applies_patch(commands.back()) &&
         commands.back().arguments.empty() && !commands.back().input.empty() &&
         text::trim(line).starts_with(commands.front().program);
}

}  // namespace canary::codex
