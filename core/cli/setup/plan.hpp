// The user's files, changed in memory, and the record from which each change can be undone.
#pragma once

#include <functional>

#include "cli/setup/options.hpp"
#include "cli/setup/text_file.hpp"
#include "clients/client.hpp"
#include "clients/installer.hpp"

namespace canary::cli {

class Plan {
 public:
  Plan(const Client& client, Scope scope);

  const Installer& installer;
  const std::string project;  // It is "" for all projects.
  SettingsFile settings;
  TextFile config;
  TextFile memory;                 // This is the client's file of instructions.
  TextFile rule_file;              // The instruction goes here instead in a project that has AGENTS.md.
  Value record;                    // For each part, it has what undoes that part.
  std::string program;             // The client is to run this.
  std::vector<std::string> notes;  // The user is told these once all is done.

  // Only a part that the client has may call these.
  const Extras& extras() const { return *installer.extras(); }
  ClientSettings client_settings() const { return extras().read(settings); }

  std::string command(const char* subcommand) const;

  // It runs `change`, and lists `what` if that changed a file.
  void step(const std::string& what, const std::function<void()>& change);

  // These are for what is no edit of these files. It runs before or after they are saved, and is listed
  // unless `what` is "".
  void first(const std::string& what, std::function<void()> action);
  void later(const std::string& what, std::function<void()> action);

  bool others_have(const char* part) const;  // It looks in the records of other settings files.
  static bool other_has(const std::string& settings_path, const char* part);
  bool empty() const { return steps_.empty(); }

  // It shows the steps, asks, and carries them out. It gives false if it did not.
  bool carry_out(const SetupOptions& options);

  // The record is removed instead if it has the flag `leaving`. If it names another settings file as its
  // `heir`, that file's record takes over what undoes the changes to the config.
  void save_record() const;

 private:
  void save_files();

  std::vector<std::string> steps_;
  std::vector<std::function<void()>> first_actions_;
  std::vector<std::function<void()>> later_actions_;
};

// It gives the settings files that canary has been installed in from this Claude Code folder.
std::vector<std::string> installed_in(const std::string& home);

// It gives this part of the first install that has it, or null.
Value recorded(const char* part);

// It says what is wrong with the stored record of installs, or gives "".
std::string record_damage();

}  // namespace canary::cli
