// The host parses shell commands and Markdown for a plugin, and finds the repository of a path.
// Nothing here runs a command. docs/parsing.md says what is understood. Each function throws
// std::runtime_error if it fails.
#pragma once

#include <canary/sdk/event.hpp>
#include <canary/sdk/pathname.hpp>
#include <canary/sdk/services.hpp>
#include <canary/sdk/session.hpp>
#include <optional>
#include <vector>

namespace canary::typed {

// One program that a command line runs.
class Command : public detail::Keys {
 public:
  using Keys::Keys;

  int64_t position() const { return get("position").integer(); }   // It counts from 0 in its line.
  std::string_view program() const { return text_of("program"); }  // It has no folder.
  View arguments() const { return get("arguments"); }              // They have no quotes.
  // The option is in its usual spelling, so `git push -uf` has "--force".
  bool has_option(std::string_view name) const { return get("options").has(name); }
  View values_of(std::string_view option) const { return get("values")[option]; }
  View operands() const { return get("operands"); }    // These are no options, and no values of known ones.
  View variables() const { return get("variables"); }  // Each is NAME=value.
  std::string_view source() const { return text_of("source"); }  // This part of the line spells it.
  std::string_view input() const { return text_of("input"); }    // A heredoc or an echo feeds it this.
  std::string_view folder() const { return text_of("folder"); }  // It is "" if the line does not tell.
  bool wrapper() const { return get("wrapper").flag(); }         // It only runs the commands after it.
  // This tool starts it in an environment of its own, as "uv run" does.
  std::string_view launcher() const { return text_of("launcher"); }
  bool piped() const { return get("piped").flag(); }  // Its output goes into a pipe.
  bool background() const { return get("background").flag(); }
  // The line can succeed although this command fails.
  bool status_hidden() const { return get("status_hidden").flag(); }
  // It starts only if the other command has passed, as after `&&`, `|| exit` or `if`.
  bool waits_for(const Command& other) const {
    for (const View position : get("after_passing")) {
      if (position.integer() == other.position()) return true;
    }
    return false;
  }
  // It may change files that it does not name, as `git stash pop` and formatters do.
  bool rewrites_tree() const { return get("rewrites_tree").flag(); }
  // These list the files that it plainly changes.
  View written() const { return get("written"); }
  View removed() const { return get("removed"); }
  View read() const { return get("read"); }  // It plainly shows or searches these files.
};

// A heading, a paragraph or the start of a list item.
class Block : public detail::Keys {
 public:
  using Keys::Keys;

  std::string_view kind() const { return text_of("kind"); }  // It is "heading", "paragraph" or "item".
  int64_t line() const { return get("line").integer(); }
  // It has no emphasis and no links. Code is between backticks.
  std::string_view words() const { return text_of("text"); }
  View headings() const { return get("headings"); }  // They stand above it, outermost first.
  // These are the positions of the item that it is nested in, and of the block right before its list.
  std::optional<size_t> parent() const { return number("parent"); }
  std::optional<size_t> introduction() const { return number("introduction"); }
  bool quoted() const { return get("quoted").flag(); }
};

// Where a path is. Outside a git repository, all but path() are "".
class Location : public detail::Keys {
 public:
  using Keys::Keys;

  std::string_view path() const { return text_of("path"); }              // Its links are followed.
  std::string_view tree() const { return text_of("tree"); }              // This working tree holds it.
  std::string_view repository() const { return text_of("repository"); }  // This is the main working tree.
  std::string_view branch() const { return text_of("branch"); }          // It is checked out now.
};

// Returns the commands that a Bash line runs, in order. The line starts in `folder`.
inline std::vector<Command> parse_command(std::string_view line, std::string_view folder = {}) {
  return detail::each<Command>(
      service("parse_command", table({{"text", line}, {"folder", folder}}))["commands"]);
}

// Returns those that fit a pattern such as "git push --force". It is quick if the line lacks those words.
inline std::vector<Command> find_commands(std::string_view line, std::string_view pattern,
                                          std::string_view folder = {}) {
  return detail::each<Command>(
      service("find_commands", table({{"text", line}, {"pattern", pattern}, {"folder", folder}})));
}

// Tells whether a line is so long or so deeply nested that the functions here see only a part of it.
inline bool is_too_large(std::string_view line) {
  return service("is_too_large", table({{"text", line}})).flag();
}

// Tells whether a program has one of the roles in config/tables/programs.toml, such as "reader".
inline bool has_role(std::string_view program, std::string_view role) {
  return service("has_role", table({{"program", program}, {"role", role}})).flag();
}

// Returns a list of the files that a Bash line plainly writes or removes.
inline View changed_paths(std::string_view line, std::string_view folder = {}) {
  return service("changed_paths", table({{"text", line}, {"folder", folder}}));
}

// Returns the blocks of a Markdown text. HTML and front matter are left out, and so is code. With
// `with_commands`, each line of a block of shell commands is an item, as "`command` - comment".
inline std::vector<Block> read_markdown(std::string_view text, bool with_commands = false) {
  return detail::each<Block>(
      service("read_markdown", table({{"text", text}, {"with_commands", with_commands}})));
}

// Returns a Markdown text without its HTML comments.
inline std::string_view without_comments(std::string_view text) {
  return service("without_comments", table({{"text", text}})).text();
}

// The path need not exist.
inline Location locate(std::string_view path) {
  return Location(service("locate", table({{"path", path}})));
}

// Returns the branch that `git checkout NAME` would go to in a working tree. The name may be "-". It returns
// "" if git would not take the name for a branch.
inline std::string_view branch_named(std::string_view name, std::string_view tree) {
  return service("branch_named", table({{"name", name}, {"path", tree}})).text();
}

// Returns the working tree that holds a folder, or else the folder itself.
inline std::string_view top_of(std::string_view folder) {
  if (folder.empty()) return folder;
  const Location place = locate(folder);
  return place.tree().empty() ? place.path() : place.tree();
}

// Tells whether a path is in the session's project, or in any working tree of its repository.
inline bool is_in_project(std::string_view path, Session session) {
  const Location place = locate(pathname::from(session.project(), path));
  if (!place.tree().empty() && place.repository() == session.repository()) return true;
  return pathname::is_within(place.path(), top_of(session.project()));
}

}  // namespace canary::typed
