// This detector misbehaves in a call as its `fault` option says, or while it loads as $FAULT_ON_LOAD says.
#include <canary/sdk.hpp>

#include "misbehave.hpp"

namespace {

struct Faulty : canary::Detector {
  static constexpr canary::About about{.name = "faulty", .events = "before_prompt reply"};
  std::string_view fault = option("fault", "throw", "What goes wrong.");
  std::string_view trace = option("trace", "", "A file that gets a line for each call.");
  canary::State<int64_t> calls{"calls"};

  void handle() {
    calls = calls + 1;
    if (!trace.empty()) canary::append_file(trace, "called\n");
    misbehave(fault, event["text"].text());
    if (fault == "nonsense")
      result.field("findings").push(canary::table({{"code", "x"}, {"severity", "dire"}}));
  }
};

}  // namespace

CANARY_PLUGIN(Faulty)
