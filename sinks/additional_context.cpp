// This sink is the way from a detector to the model. Rules and reminders reach it only through here.
#include <canary/sdk.hpp>

namespace {

struct AdditionalContext : canary::Sink {
  static constexpr canary::About about{.name = "additional_context",
                                       .help = "Gives the model the findings that are meant for it.",
                                       .speaks = true,
                                       .audience = "model"};

  void deliver(canary::typed::Finding finding) const {
    // A model that is sent back hears the reason from the client.
    if (finding.action() != canary::Action::send_back) tell_model(finding.message(), finding.priority());
  }
};

}  // namespace

CANARY_PLUGIN(AdditionalContext)
