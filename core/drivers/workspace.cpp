#include "drivers/workspace.hpp"

#include "config/last_good.hpp"

namespace canary {

Workspace::Workspace(Config config, Wiring::Scope scope, const worker::Crashes& crashes)
    : config_(std::move(config)), wiring_(std::in_place, config_, scope, crashes) {}

Workspace::Workspace(const std::string& project, Wiring::Scope scope, const worker::Crashes& crashes,
                     const Input& input)
    : config_(Config::for_project(project)), wiring_(std::in_place, config_, scope, crashes, input) {
  Config::Texts stand_ins = last_good_texts(config_, !input.session.empty());
  if (stand_ins.empty()) return;
  wiring_.reset();
  config_ = config_.with_stand_ins(project, std::move(stand_ins));
  wiring_.emplace(config_, scope, crashes, input);
}

Session Workspace::open(SessionState state, Mode mode) const {
  const Client& client = client_named(state.client);
  return {std::move(state), client, wiring(), mode};
}

Session Workspace::open_trial(bool can_instruct) const {
  SessionState state;
  state.id = "test";
  state.project = paths::project();
  return open(std::move(state), {.read_only = true, .can_instruct = can_instruct});
}

}  // namespace canary
