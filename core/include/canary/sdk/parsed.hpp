// The host parses shell commands and Markdown for a plugin, and finds the repository of a path.
// Nothing here runs a command. Each function throws std::runtime_error if it fails.
#pragma once

#include <canary/sdk/services.hpp>

#include <optional>
#include <vector>

namespace canary::typed {

// A Command is one program that a command line runs.
class Command : public View {
 public:
  // Wraps a table that has the keys of a command.
  explicit Command(View command) : View(command) {}

  // Returns its place among the commands of its line, counted from 0.
  int64_t position() const { return get("position").integer(); }
  // Returns the name of the program, without its folder.
  std::string_view program() const { return get("program").text(); }
  // Returns a list of its arguments, without their quotes.
  View arguments() const { return get("arguments"); }
  // Returns a list of the variables that are set for it, each as NAME=value.
  View variables() const { return get("variables"); }
  // Returns the part of the line that spells it.
  std::string_view source() const { return get("source").text(); }
  // Returns what a heredoc or an echo feeds to it.
  std::string_view input() const { return get("input").text(); }
  // Returns the folder that it runs in, or "" if the line does not tell.
  std::string_view folder() const { return get("folder").text(); }
  // Tells whether it only runs the commands after it, as sudo does.
  bool wrapper() const { return get("wrapper").flag(); }
  // Returns the tool that starts it in an environment of its own, such as "uv run", or "".
  std::string_view launcher() const { return get("launcher").text(); }
  // Tells whether its output goes into a pipe.
  bool piped() const { return get("piped").flag(); }
  // Tells whether it runs in the background.
  bool background() const { return get("background").flag(); }
  // Tells whether the line can succeed although this command fails.
  bool status_hidden() const { return get("status_hidden").flag(); }
  // Returns a list of the files that it plainly writes.
  View written() const { return get("written"); }
  // Returns a list of the files that it plainly removes.
  View removed() const { return get("removed"); }

 private:
  View get(std::string_view key) const { return (*this)[key]; }
};

// A Block is a heading, a paragraph or the start of a list item.
class Block : public View {
 public:
  // Wraps a table that has the keys of a block.
  explicit Block(View block) : View(block) {}

  // Returns "heading", "paragraph" or "item".
  std::string_view kind() const { return get("kind").text(); }
  // Returns the line on which it starts.
  int64_t line() const { return get("line").integer(); }
  // Returns its text without emphasis or links. Code is between backticks.
  std::string_view words() const { return get("text").text(); }
  // Returns a list of the headings above it, outermost first.
  View headings() const { return get("headings"); }
  // Returns the position of the list item that it is nested in, if there is one.
  std::optional<size_t> parent() const { return position("parent"); }
  // Returns the position of the block right before an item's list, if there is one.
  std::optional<size_t> introduction() const { return position("introduction"); }
  // Tells whether it is inside a quotation.
  bool quoted() const { return get("quoted").flag(); }

 private:
  View get(std::string_view key) const { return (*this)[key]; }
  std::optional<size_t> position(std::string_view key) const {
    return get(key).null() ? std::nullopt : std::optional(get(key).as<size_t>());
  }
};

// A Location says where a path is. Outside a git repository, all but path() are "".
class Location : public View {
 public:
  // Wraps a table that has the keys of a location.
  explicit Location(View location) : View(location) {}

  // Returns the path with its links followed.
  std::string_view path() const { return get("path").text(); }
  // Returns the working tree that holds the path.
  std::string_view tree() const { return get("tree").text(); }
  // Returns the main working tree, which is the same for all worktrees of a repository.
  std::string_view repository() const { return get("repository").text(); }
  // Returns the branch that is checked out now.
  std::string_view branch() const { return get("branch").text(); }

 private:
  View get(std::string_view key) const { return (*this)[key]; }
};

}  // namespace canary::typed

namespace canary::detail {

template <class Wrapper>
std::vector<Wrapper> wrap_each(View items) {
  std::vector<Wrapper> all;
  for (const View item : items) all.emplace_back(item);
  return all;
}

}  // namespace canary::detail

namespace canary::typed {

// Returns the commands that a Bash line runs, in order. The line starts in `folder`.
inline std::vector<Command> parse_command(std::string_view line, std::string_view folder = {}) {
  const View parsed = service("parse_command", table({{"text", line}, {"folder", folder}}));
  return detail::wrap_each<Command>(parsed["commands"]);
}

// Returns those that fit a pattern such as "git push --force". It is quick if the line lacks those words.
inline std::vector<Command> find_commands(std::string_view line, std::string_view pattern,
                                          std::string_view folder = {}) {
  return detail::wrap_each<Command>(
      service("find_commands", table({{"text", line}, {"pattern", pattern}, {"folder", folder}})));
}

// Returns a list of the files that a Bash line plainly writes or removes.
inline View changed_paths(std::string_view line, std::string_view folder = {}) {
  return service("changed_paths", table({{"text", line}, {"folder", folder}}));
}

// Returns the blocks of a Markdown text. Code blocks, HTML and front matter are left out.
inline std::vector<Block> read_markdown(std::string_view text) {
  return detail::wrap_each<Block>(service("read_markdown", table({{"text", text}})));
}

// Finds the repository of a path, which need not exist.
inline Location locate(std::string_view path) {
  return Location(service("locate", table({{"path", path}})));
}

}  // namespace canary::typed
