// What a call adds to a file, and which commit messages, branch names and reads it has.
#pragma once

#include <algorithm>
#include <canary/sdk.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "parsed_call.hpp"

namespace rules {

// A text that patterns can check.
struct Subject {
  std::string text;
  std::string path = {};
  int64_t position = 0;
  bool is_whole = true;  // Otherwise the shell fills in a part of it.
};

// In a scan, the disk shows a file as it is today.
inline std::string_view on_disk(std::string_view path, const ParsedCall& call) try {
  return call.session.scan() ? "" : canary::read_file(path).text();
} catch (const std::runtime_error&) {
  return "";
}

inline std::string lines_added(std::string_view before, std::string_view after) {
  std::multiset<std::string_view> old;
  for (const std::string_view line : text::split(before, "\n")) old.insert(text::trim(line));
  std::string added;
  for (const std::string_view line : text::split(after, "\r\n")) {
    if (!old.extract(text::trim(line))) added.append(line).append("\n");
  }
  return added;
}

// Returns what a command such as `cat > a <<END` or `echo b >> a` puts into its file.
inline std::string text_written_by(const Command& command) {
  if (text::is_among(command.program(), "cat tee")) return std::string(command.input());
  const bool prints = text::is_among(command.program(), "echo printf");
  return prints ? text::replace(text::join(texts_of(command.operands()), " "), "\\n", "\n") : "";
}

inline std::vector<Subject> additions(ParsedCall& call, const Names& files) {
  std::vector<Subject> all;
  for (const Change& change : call.changes()) {
    if (change.removes || !is_among_files(change, files)) continue;
    const std::string written =
        change.command ? text_written_by(*change.command) : std::string(call.raw.written());
    const bool replaces =
        change.command ? !text::contains(change.command->source(), ">>") : call.raw.whole_file();
    if (written.empty()) continue;
    const std::string added =
        lines_added(replaces ? on_disk(change.path, call) : call.raw.removed(), written);
    if (!added.empty()) all.push_back({added, change.path, change.position()});
  }
  return all;
}

// `draft` has the `path` and the `text` of the last file that may hold a message.
inline std::string message_in_file(const Command& commit, ParsedCall& call, View draft) {
  const std::string_view name = commit.values_of("--file").at(0).text();
  if (name == "-" || name == "/dev/stdin") return std::string(commit.input());
  const std::string path = canary::pathname::from(call.folder_of(commit), name);
  for (const Change& change : call.changes()) {
    if (change.path == path && change.command && change.position() < commit.position())
      return text_written_by(*change.command);
  }
  const std::string_view present = on_disk(path, call);
  return std::string(present.empty() && draft["path"] == path ? draft["text"].text() : present);
}

inline std::vector<Subject> commit_messages(ParsedCall& call, View draft) {
  std::vector<Subject> all;
  for (const Command& commit : call.commands_among({"git commit"})) {
    if (commit.has_option("--fixup") || commit.has_option("--squash")) continue;
    std::string message = commit.has_option("--file")
                              ? message_in_file(commit, call, draft)
                              : text::join(texts_of(commit.values_of("--message")), "\n\n");
    const bool is_whole = !message.empty() && !message.starts_with('$') && !message.starts_with('`');
    for (const View trailer : commit.values_of("--trailer")) message.append("\n\n").append(trailer.text());
    if (!message.empty())
      all.push_back(
          {std::string(text::trim(message)), std::string(commit.folder()), commit.position(), is_whole});
  }
  return all;
}

inline std::string_view branch_made_by(const Command& git) {
  const View operands = git.operands();
  if (operands.at(0) == "branch") {
    if (git.has_option("--move") || git.has_option("--copy")) return operands.at(operands.size() - 1).text();
    const auto makes = [](std::string_view option) {
      return text::is_among(option, "--force --track --no-track --quiet");
    };
    return std::ranges::all_of(texts_of(git["options"]), makes) ? operands.at(1).text() : "";
  }
  if (!text::is_among(operands.at(0).text(), "checkout switch worktree")) return "";
  for (const char* option : {"-b", "-B", "--create", "--force-create", "--orphan"}) {
    if (git.has_option(option)) return git.values_of(option).at(0).text();
  }
  return "";
}

inline std::vector<Subject> new_branches(ParsedCall& call) {
  std::vector<Subject> all;
  for (const Command& git : call.commands_among({"git"})) {
    const std::string_view name = branch_made_by(git);
    if (!name.empty())
      all.push_back(
          {std::string(name), std::string(git.folder()), git.position(), !text::contains(name, "$")});
  }
  return all;
}

// Besides what a command plainly shows, it may load a file, copy it away or send it.
inline Names named_for_reading(const Command& command) {
  Names names = texts_of(command.operands());
  const std::string_view program = command.program();
  if (program == "git" &&
      text::is_among(command.operands().at(0).text(), "show diff log blame grep cat-file")) {
    if (names.front() == "grep" && names.size() > 1 && !command.has_option("-e"))
      names.erase(names.begin() + 1);
    for (std::string_view& name : names) name.remove_prefix(name.find(':') + 1);
  } else if (text::is_among(program, "cp scp rsync")) {
    names.resize(names.empty() ? 0 : names.size() - 1);
  } else if (!canary::typed::has_role(program, "loader")) {
    names.clear();
  }
  for (const char* option : {"--include", "--glob", "-g"}) {
    for (const std::string_view name :
         text::is_among(program, "grep egrep rg") ? texts_of(command.values_of(option)) : Names()) {
      if (!name.starts_with('!')) names.push_back(name.substr(name.starts_with("**/") ? 3 : 0));
    }
  }
  const std::string source = std::string(command.source()).append(command.input());
  const bool has_script = canary::typed::has_role(program, "interpreter");
  if (program == "curl" || has_script) {
    const View named = canary::match(
        has_script ? R"((?:open|read\w*|Path|dotenv\w*)\(\s*\\?["']([^"'\\]+))" : R"((?:@|-T )([^\s"';]+))",
        source);
    if (!named.null()) names.push_back(named.at(1).text());
  }
  return names;
}

inline std::vector<Change> reads(ParsedCall& call) {
  std::vector<Change> all;
  if (call.raw.action() == "read") {
    const std::string_view target = call.raw.target().empty() ? call.folder() : call.raw.target();
    all.push_back({.path = canary::pathname::from(call.folder(), target), .may_be_folder = true});
    // A search may choose its files by a pattern, and one call may read several.
    for (const char* key : {"glob", "include_pattern", "include"}) {
      for (const std::string_view name : texts_of(call.raw.input()[key]))
        all.push_back(
            {.path = canary::pathname::from(call.folder(), name.substr(name.starts_with("**/") ? 3 : 0)),
             .is_pattern = true});
    }
  }
  for (const Command& command : call.commands()) {
    for (const View path : command.read()) all.push_back({path.as<std::string>(), command});
    for (const std::string_view name : named_for_reading(command))
      all.push_back(
          {canary::pathname::from(name.starts_with("~/") ? canary::home_folder() : call.folder_of(command),
                                  name.substr(name.starts_with("~/") ? 2 : 0)),
           command});
  }
  // A bare wildcard names no file in particular.
  std::erase_if(all, [](const Change& file) {
    return text::is_among(file.path.substr(file.path.rfind('/') + 1), "* ** *.*");
  });
  return all;
}

}  // namespace rules
