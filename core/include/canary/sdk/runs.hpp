// The host says what a command came to, so that all plugins agree on it. Call these for a `tool_result`.
#pragma once

#include <canary/sdk/parsed.hpp>

namespace canary::typed {

// It is null if the result is that of no test and no other check.
class Run : public detail::Keys {
 public:
  using Keys::Keys;

  std::string_view kind() const { return text_of("kind"); }  // It is "test" or "check".
  bool may_test() const { return get("may_test").flag(); }   // It is a test, or a check such as `make ci`.
  Outcome outcome() const {
    return stored::enum_named<Outcome>(text_of("outcome")).value_or(Outcome::unknown);
  }
  std::string_view tally() const { return text_of("tally"); }  // It is the evidence, in the runner's words.
  View failures() const { return get("failures"); }            // The output names these tests or files.

  // An unknown outcome may have one of these: its output shows no trouble, or it ran no test at all.
  bool looks_clean() const { return get("looks_clean").flag(); }
  bool empty() const { return get("empty").flag(); }

  std::string_view command() const { return text_of("command"); }
  std::string_view folder() const { return text_of("folder"); }
  std::string_view runner() const { return text_of("runner"); }  // It is "" if nothing shows which one ran.
  // It lists the files, folders and names that narrow the run down. One that is left out is "not NAME".
  View scope() const { return get("scope"); }
};

// Returns the last test run in the result's command line, or else its last other check.
inline Run verdict() {
  return Run(service("verdict", {}));
}

// Returns that only if it may have had tests and failed, which is much quicker for the many that did not.
inline Run failed_run() {
  return Run(service("verdict", table({{"only_failed", true}})));
}

// Judges one command of the line as a check, whatever it is.
inline Run verdict_on(const Command& command) {
  return Run(service("verdict", table({{"position", command.position()}})));
}

// Returns the calls that have no result yet, oldest first. They have no input and no written text.
inline std::vector<Call> open_calls() {
  return detail::each<Call>(service("open_calls", {}));
}

}  // namespace canary::typed
