// A config with its plugins loaded. Every job that runs plugins starts by making one.
#pragma once

#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "session/session.hpp"

namespace canary {

class Workspace {
 public:
  Workspace(Config config, Wiring::Scope scope, const worker::Crashes& crashes)
      : config_(std::move(config)), wiring_(config_, scope, crashes) {}

  const Config& config() const { return config_; }
  const Wiring& wiring() const { return wiring_; }

  Session open(SessionState state, Mode mode) const {
    const Client& client = client_named(state.client);
    return {std::move(state), client, wiring_, mode};
  }

  // It opens a session with no history in this project, for a command that only tries the plugins.
  Session open_trial(bool can_instruct = false) const {
    SessionState state;
    state.id = "test";
    state.project = paths::project();
    return open(std::move(state), {.read_only = true, .can_instruct = can_instruct});
  }

 private:
  Config config_;
  Wiring wiring_;
};

// It loads the file that the user has named. Without one, it loads the config that is in use here.
inline Config load_config(const std::string& file = "") {
  return file.empty() ? Config::for_project(paths::project()) : Config::load(file);
}

}  // namespace canary
