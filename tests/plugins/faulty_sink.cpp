#include <canary/sdk.hpp>

#include "misbehave.hpp"

namespace {

struct FaultySink : canary::Sink {
  static constexpr canary::About about{.name = "faulty_sink", .speaks = true};
  std::string_view fault = option("fault", "throw", "What goes wrong.");
  canary::View servers = option(
      "servers", canary::table({}), "Tables that the host completes.",
      {.items = canary::from_json(R"({"options": {"key": {"default": ""}, "port": {"default": 1}}})")});

  void deliver(canary::View /*finding*/) const { misbehave(fault, "delivery"); }
};

}  // namespace

CANARY_PLUGIN(FaultySink)
