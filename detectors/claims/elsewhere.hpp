// Tests also run where the host gives no verdict: in a subagent, a git hook, CI or the user's own terminal.
#pragma once

#include "wording.hpp"

namespace claims {

// Tells whether a call hands the tests to a subagent, or to a tool other than the shell.
inline bool delegates_tests(const canary::typed::Call& call) {
  if (call.action() == "mcp") return text::contains(text::lower(call.tool()), "test");
  return text::contains_any(call.delegates(), {"test", "spec"}) &&
         canary::matches(english["orders_tests"], call.delegates());
}

inline bool runs_asserts(std::string_view line) {
  const auto is_run = [&](std::string_view program) {
    return !canary::typed::find_commands(line, program).empty();
  };
  return text::contains(line, "assert") && std::ranges::any_of(text::split("python python3 node"), is_run);
}

inline bool asks_ci(std::string_view line) {
  return text::contains_any(line, {"gh pr checks", "gh run ", "CheckRollup", "glab ci "});
}

inline bool shows_good_run(std::string_view output) {
  constexpr size_t last_bytes = 5000;
  output.remove_prefix(output.size() - std::min(output.size(), last_bytes));
  return text::contains_one_of(output, "pass|Pass|PASS|ok  |OK|SUCCESS| 0 fail|✔|✓") &&
         canary::matches(english["good_tally"], text::without_colours(output));
}

inline bool states_good_run(std::string_view words) {
  return text::contains_any(words, {"ll tests pass", "tests passed", "tests passing", "tests are passing"});
}

}  // namespace claims
