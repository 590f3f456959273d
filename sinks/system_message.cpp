// This sink prints a finding in the session. The model does not see it.
#include "styled.hpp"

namespace {

struct SystemMessage : StyledSink {
  static constexpr canary::About about{
      .name = "system_message",
      .help = "Shows a finding in the session, where you see it and the model does not.",
      .speaks = true};

  void deliver(canary::typed::Finding finding) const {
    // The client shows a blocked prompt's reason by itself.
    const bool is_users_prompt = event.kind() == Kind::before_prompt && event.origin() == "person";
    if (is_users_prompt && finding.action() == canary::Action::block) return;
    tell_user((style == "ascii" ? "canary:\n" : "canary: ") + styled(finding));
  }
};

}  // namespace

CANARY_PLUGIN(SystemMessage)
