// This detector in C++ warns when one tool call writes very many lines.
#include <canary/sdk.hpp>

struct BigWrite : canary::Detector {
  static constexpr canary::About about{.name = "big_write",
                                       .help = "Warns of a very large write.",
                                       .events = "before_tool",
                                       .subagents = true};

  int64_t most = option("lines", 500, "One call may write this many lines.", {.min = 1});

  void handle() const {
    const int64_t lines = std::ranges::count(event.written(), '\n');
    if (lines <= most) return;
    const canary::View fields = canary::table({{"lines", lines}, {"file", event.target()}});
    report({.code = "big_write",
            .message = canary::expand("$lines lines go into $file at once.", fields),
            .fields = fields});
  }
};

CANARY_PLUGIN(BigWrite)
