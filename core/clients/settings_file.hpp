// A client's JSON settings, changed in memory. It expects hooks in the shape that Claude Code has, which
// other clients have copied.
#pragma once

#include <functional>

#include "util/json_document.hpp"

namespace canary {

class SettingsFile {
 public:
  // An absent file reads as empty. It throws Refusal for one that the client would not accept.
  explicit SettingsFile(std::string path, Comments comments = Comments::refused);

  const std::string& path() const { return path_; }
  const Value& root() const { return document_.at({}); }
  bool existed() const { return original_.has_value(); }
  bool changed() const { return document_.text() != start_; }
  const std::string& text() const { return document_.text(); }

  // It adds `command` to each of the events, or updates the hook of canary's that is there.
  void wire(const Value& events, const std::string& command);

  // It sets `key` in the object `parent` ("" for the top), and gives the note that unset() needs.
  Value set(const std::string& parent, const std::string& key, const Value& value);

  // These leave a value alone if the user has changed it since.
  void unset(const Value& note);
  void unset_all(const Value& notes);

  // It tells whether the user has since given the key of this note another value.
  bool has_other_value(const Value& note) const;

  void remove(const std::string& key);  // The key is one at the top.

  // It removes the hooks whose command `matches`, and the containers that this empties unless `keep` names
  // them ("hooks", or an event). With `only`, it leaves other events alone. It gives how many there were.
  int unwire(const std::function<bool(const std::string&)>& matches, const Value& keep,
             const std::string& only = "");

  // It names "hooks" or the events under it that are there but empty, for unwire() to keep.
  Value empty_containers() const;

  // It makes a backup and writes the file, through any link. It gives the backup's path, if there was a file.
  std::string save(const std::string& backup_stem) const;

 private:
  using Path = JsonDocument::Path;

  void wire_event(const std::string& event, const Value& entry);
  void require(const Path& path, Value::Type type, std::string_view shape) const;
  std::vector<Path> commands(const std::function<bool(const std::string&)>& matches,
                             const std::string& only) const;

  std::string path_;
  std::optional<std::string> original_;
  std::string start_;
  JsonDocument document_;
};

struct CanaryCommand {
  std::string program;
  std::string wraps;  // These two are the status line's options.
  std::string every;
};

// It gives nothing unless the command only runs `canary <subcommand>`, wherever the program is.
std::optional<CanaryCommand> parse_canary_command(const std::string& command, std::string_view subcommand);
bool is_canary_hook(const std::string& command);

}  // namespace canary
