// A config with its plugins loaded. Every job that runs plugins starts by making one.
#pragma once

#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "session/session.hpp"

namespace canary {

class Workspace {
 public:
  // It takes the config as it is written.
  Workspace(Config config, Wiring::Scope scope, const worker::Crashes& crashes);
  // It takes the config that is in force in a project, where the last good text stands in for a faulty file.
  Workspace(const std::string& project, Wiring::Scope scope, const worker::Crashes& crashes,
            const Input& input);

  const Config& config() const { return config_; }
  const Wiring& wiring() const { return *wiring_; }  // NOLINT(bugprone-unchecked-optional-access)

  Session open(SessionState state, Mode mode) const;
  // It opens a session with no history in this project, for a command that only tries the plugins.
  Session open_trial(bool can_instruct = false) const;

 private:
  Config config_;
  std::optional<Wiring> wiring_;
};

// It loads the file that the user has named. Without one, it loads the config that is in use here.
inline Config load_config(const std::string& file = "") {
  return file.empty() ? Config::for_project(paths::project()) : Config::load(file);
}

}  // namespace canary
