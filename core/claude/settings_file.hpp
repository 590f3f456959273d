// A settings.json that canary is about to change.
#pragma once

#include <functional>

#include "util/json_document.hpp"

namespace canary::claude {

class SettingsFile {
 public:
  // An absent file reads as empty. Throws, with file, line and fix, for one that the client would not accept.
  explicit SettingsFile(std::string path);

  const std::string& path() const { return path_; }
  const Value& root() const { return document_.at({}); }
  bool existed() const { return original_.has_value(); }
  bool changed() const { return document_.text() != start_; }
  const std::string& text() const { return document_.text(); }

  // Adds `command` to each of hook_events(), or updates the one of canary's that is there.
  void wire(const std::string& command);

  // Sets `key` in the object `parent` ("" for the top), and gives what unset() needs to take that back.
  Value set(const std::string& parent, const std::string& key, const Value& value);

  // Unless the user has changed the value since.
  void unset(const Value& note);

  void remove(const std::string& key);  // from the top

  // Removes the hooks whose command `matches`, and the containers that this empties unless `keep` names
  // them ("hooks", or an event). Gives how many there were.
  int unwire(const std::function<bool(const std::string&)>& matches, const Value& keep);

  // "hooks" or the events under it that are there but empty, for unwire() to keep.
  Value empty_containers() const;

  // Writes the file, through any link, after a backup. Gives the backup's path, if there was a file.
  std::string save() const;

 private:
  using Path = JsonDocument::Path;

  void wire(const std::string& event, const Value& entry);
  void require(const Path& path, Value::Type type, std::string_view shape) const;
  std::vector<Path> commands(const std::function<bool(const std::string&)>& matches) const;

  std::string path_;
  std::optional<std::string> original_;
  std::string start_;
  JsonDocument document_;
};

// The events that canary hooks, each with its entry.
const Value& hook_events();

struct CanaryCommand {
  std::string program;
  std::string wraps;  // the status line's --wrap
  std::string every;
};

// Nothing unless the command only runs `canary <subcommand>`, wherever the program is.
std::optional<CanaryCommand> parse_canary_command(const std::string& command, std::string_view subcommand);
bool is_canary_hook(const std::string& command);

}  // namespace canary::claude
