// The user's files, changed in memory, and the record from which each change can be undone.
#pragma once

#include <functional>

#include "claude/settings_file.hpp"
#include "cli/setup/options.hpp"
#include "cli/setup/text_file.hpp"

namespace canary::cli {

class Plan {
 public:
  explicit Plan(Scope scope);

  const std::string project;  // "" for all projects
  claude::SettingsFile settings;
  TextFile config;
  TextFile memory;                 // CLAUDE.md
  TextFile rule_file;              // where the instruction goes instead, in a project that has AGENTS.md
  Value record;                    // by part: what undoes it
  std::string program;             // what the client is to run
  std::vector<std::string> notes;  // for the user, once all is done

  std::string command(const char* subcommand) const;

  // Runs `change`, and lists `what` if that changed a file.
  void step(const std::string& what, const std::function<void()>& change);

  // For what is no edit of these files. It runs before or after they are saved, and is listed unless `what`
  // is "".
  void first(const std::string& what, std::function<void()> action);
  void later(const std::string& what, std::function<void()> action);

  void undo_settings(const char* part);
  bool others_have(const char* part) const;  // the record of another settings file
  bool empty() const { return steps_.empty(); }

  // Shows the steps, asks, and carries them out. False if it did not.
  bool carry_out(const SetupOptions& options);

  // It is removed instead if it has the flag `leaving`.
  void save_record() const;

 private:
  void save_files();

  std::vector<std::string> steps_;
  std::vector<std::function<void()>> first_actions_;
  std::vector<std::function<void()>> later_actions_;
};

// The settings files that canary has been installed in from this Claude Code folder.
std::vector<std::string> installed_in(const std::string& home);

// What is wrong with the stored record of installs, or "".
std::string record_damage();

}  // namespace canary::cli
