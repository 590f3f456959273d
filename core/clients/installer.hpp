// What `canary install`, `uninstall` and `doctor` need to know about a client's settings.
#pragma once

#include <map>

#include "clients/settings_file.hpp"

namespace canary {

// The parts of a client's settings that concern canary.
struct ClientSettings {
  std::map<std::string, std::vector<std::string>> hooks;  // It has the commands of each event.
  std::vector<std::string> plugins;                       // These are the client's plugins that are enabled.
  bool has_canary_plugin = false;
  std::string status_line;  // This is its command.
  std::string bad_entry;    // It says what to mend in an entry for which the client ignores the whole file.
};

struct StatusLine {
  std::string command;
  int64_t refresh_seconds;
};

// Where an instruction for the model can go.
struct InstructionFiles {
  std::string usual;
  std::string spare;  // It is for a project whose other instructions a new usual file would hide.
};

// This file defines /canary.
struct SlashCommand {
  std::string path;
  std::string text;
};

// Where canary's mod is, once it is installed.
struct ModPlaces {
  std::string folder;
  std::string code;
  std::string display_hook;  // This file is there unless the token is to show.
};

// Below, a `project` of "" means the user's own settings, and notes are what SettingsFile::set() gives.

// Only some clients have these parts: a status line, slash commands, plugins, mods, and a hook for the
// screen.
class Extras {
 public:
  virtual ~Extras() = default;

  virtual ClientSettings read(const SettingsFile& file) const = 0;

  virtual std::string display_event() const = 0;  // This hook takes the token off the screen.

  virtual SlashCommand slash_command(const std::string& project) const = 0;

  virtual bool has_mods() const = 0;
  virtual std::string recent_event() const = 0;  // A client that is too old for mods would warn of this hook.
  virtual ModPlaces mod_places() const = 0;
  // It gives the text of each file by its path. `display_hook` is a command, or "" if the token is to show.
  virtual std::map<std::string, std::string> mod_files(const std::string& program,
                                                       const std::string& display_hook) const = 0;

  // It gives the file's own status line, or else the one that a status line in this file would hide.
  virtual StatusLine status_line_under(const SettingsFile& file, const std::string& project) const = 0;
  virtual Value set_status_line(SettingsFile& file, const std::string& command) const = 0;
  virtual void unset_status_line(SettingsFile& file, const Value& notes) const = 0;

  // The first says at how many tokens the client would compact, before and after. The second replaces what
  // `notes` stand for, and its first note is that of the percentage.
  virtual std::string describe_auto_compact(const std::string& project, int64_t percent) const = 0;
  virtual Value set_auto_compact(SettingsFile& file, const std::string& project, int64_t percent,
                                 const Value& notes) const = 0;

  virtual void disable_plugin(SettingsFile& file, const std::string& name) const = 0;
};

class Installer {
 public:
  virtual ~Installer() = default;

  virtual std::string_view title() const = 0;  // This is the client's name for people, such as "Claude Code".
  virtual std::string home() const = 0;        // The client keeps the user's settings in this folder.

  // It gives the user's file, the project's shared file and, if the client has one, the project's local file.
  virtual std::vector<std::string> settings_files(const std::string& project) const = 0;

  // It throws Refusal for a file that the client would not accept.
  virtual SettingsFile open(const std::string& path) const { return SettingsFile(path); }

  // It merges all the files that count in a project, as the client does.
  virtual ClientSettings in_force(const std::string& project) const = 0;

  // It gives the events that canary hooks, each with its entry.
  virtual const Value& hook_events() const = 0;

  // This follows `canary hook` in each entry's command. It must be one that is_canary_hook() knows.
  virtual std::string hook_arguments() const = 0;

  // Each text says why canary's hooks would not run in this project, and what the user must do about it.
  // canary never does that for them, since it is often an approval.
  virtual std::vector<std::string> obstacles(const std::string& project) const = 0;

  // It says what else follows for the user from taking canary's hooks out of a file, or gives "".
  virtual std::string side_effect(const SettingsFile& /*before*/, const SettingsFile& /*after*/) const {
    return "";
  }

  // It tells whether a tool call with this text may stop the hooks by changing a file that is no settings
  // file.
  virtual bool stops_hooks(const std::string& /*path*/, std::string_view /*call*/) const { return false; }

  virtual InstructionFiles instruction_places(const std::string& project) const = 0;
  virtual bool needs_spare_instruction_file(const std::string& /*project*/) const { return false; }

  virtual const Extras* extras() const { return nullptr; }
};

// It gives the commands of each event in some settings.
std::map<std::string, std::vector<std::string>> hooks_in(const Value& settings);

// It reads a built-in file of hooks, and gives what Installer::hook_events() must give.
Value built_in_hook_events(std::string_view file);

}  // namespace canary
