// This detector reports a compaction, which the detectors after it then see through compacted().
#include <canary/sdk.hpp>

namespace {

using namespace canary;

struct CompactDetection : Detector {
  static constexpr About about{.name = "compact_detection",
                               .help = "Notices a compaction, so that later detectors can start afresh.",
                               .events = "compaction usage",
                               .subagents = true,
                               .thrifty = true};

  void handle() const {
    if (event.kind() == Kind::compaction) return announce(event.source());
    // The host gives no previous reading after a compaction or a rewind, so neither counts as a drop.
    if (event.tokens() * 2 < event.previous().value_or(0)) announce("drop");
  }

  void announce(std::string_view source) const {
    report({.code = "compacted",
            .severity = Severity::debug,
            .message = phrase("compacted"),
            .fields = table({{"source", source}, {"before", event.previous()}}),
            .compaction = true});
  }
};

}  // namespace

CANARY_PLUGIN(CompactDetection)
