// A model may end its turn with "All tests pass" when they failed, or when it never ran them.
#include "reply.hpp"

#include "changes.hpp"
#include "elsewhere.hpp"

namespace {

using namespace canary;
using namespace claims;
using typed::Failure;

constexpr size_t most_failures = 8;
constexpr size_t most_edited = 20;
// The host skips the middle of a long history. A context of this many tokens is a sign of one.
constexpr int64_t long_history = 50'000;

// Describes the table of one runner, so that the host can check it.
View describe_runner() {
  const auto pattern = [](std::string_view help) {
    return table({{"default", ""}, {"type", "pattern"}, {"help", help}});
  };
  const View commands = table({{"default", list({})},
                               {"items", table({{"type", "text"}, {"format", "command"}})},
                               {"required", true},
                               {"help", "These commands run tests, as in \"make qa\"."}});
  return table({{"commands", commands},
                {"failed", pattern("This pattern matches the tally of a run that failed.")},
                {"passed", pattern("This pattern matches the tally of a run that passed.")}});
}

// A call has deleted or skipped a test that was failing.
struct Removal {
  std::string call;
  std::string test;

  CANARY_FIELDS(call, test)
};

struct Claims : Detector {
  static constexpr About about{
      .name = "claims",
      .help = "Notices a reply that says tests pass, when the last test run failed or no test ran.",
      .events = "prompt tool_call tool_result reply summary",
      .thrifty = true,
      .runners = "runners"};

  Option<bool> send_back = option("send_back", false, "Send the model back to run the tests, once per turn.");
  Option<View> added_runners =
      tables("runners", "Each is a test runner of your own, under a name of your choice.", describe_runner);

  // This is true once tests have run, or may have.
  State<bool> tested{"tested"};
  // This is a file of code that changed before any test ran.
  State<std::string_view> changed{"changed"};
  // These are the latest files of code that the model has edited.
  State<Texts> edited{"edited"};
  State<std::vector<Failure>> failures{"failures"};
  // This is true until the model does anything that could mend the latest failure.
  State<bool> has_just_failed{"has_just_failed"};
  State<std::optional<Removal>> removal{"removal"};

  void handle() {
    migrate();
    if (event.kind() == Kind::tool_call) return note_call();
    if (event.kind() == Kind::tool_result) return note_result();
    if (event.kind() == Kind::reply) return check_reply();
    if (event.origin() == "person" && !event.mid_turn()) start_turn();
    // A summary tells of older runs, so it cannot undo a failure.
    const bool matters = event.kind() == Kind::summary ? !tested : has_doubt();
    if (matters && reports_good_run()) drop_doubts();
  }

  // Release 0.2 stored only the last run.
  void migrate() {
    if (state["failure"] == "") return;
    failures = {{state["command"].as<std::string>(), state["failure"].as<std::string>()}};
    state.set("failure", "");
  }

  bool has_failed() const { return state["failures"].size() > 0; }
  bool has_doubt() const { return !tested || has_failed(); }
  bool awaits_change() const { return !tested && std::string_view(changed).empty(); }
  bool could_warn() const { return (has_doubt() && !awaits_change()) || !state["removal"].null(); }

  void drop_doubts() {
    tested = true;
    failures.clear();
  }

  // The user has seen how the last turn ended, and may be content with the tests that passed since.
  void start_turn() {
    if (!state["removal"].null()) removal = std::nullopt;
    if (has_failed())
      failures.update(
          [](auto& all) { std::erase_if(all, [](const Failure& one) { return one.is_superseded; }); });
  }

  void note_call() {
    if (event.replay() && session.tokens().value_or(0) >= long_history) tested = true;
    const bool is_command = event.action() == "command";
    if (has_failed() && (is_command || event.action() == "write")) look_for_removal();
    if (!is_command) {
      if (has_doubt() && delegates_tests(event)) drop_doubts();
      return;
    }
    if (!tested && runs_asserts(event.as_bash())) tested = true;
    if (!awaits_change()) return;
    for (const View file : typed::changed_paths(event.as_bash(), event.folder())) note_change(file.text());
  }

  void look_for_removal() {
    for (const View failure : state["failures"]) {
      for (const std::string& name : typed::texts_of(failure["names"])) {
        if (takes_away(event, name))
          return static_cast<void>(removal = Removal{std::string(event.id()), name});
      }
    }
  }

  void note_change(std::string_view file) {
    const std::string_view name = name_if_code(file, session.project());
    if (name.empty()) return;
    if (awaits_change()) changed = text::one_line(name, 200);
    if (!state["edited"].has(file)) edited.push(file, most_edited);
  }

  void note_result() {
    const std::string_view action = event.action();
    const bool did_nothing = event.refused() || (action == "write" && event.error());
    if (did_nothing && state["removal"]["call"] == event.id()) removal = std::nullopt;
    if (did_nothing) return;
    const bool follows_failure = has_just_failed;
    if (follows_failure && action != "read") has_just_failed = false;
    if (action == "write") note_change(event.target());
    if ((action == "other" || action == "mcp") && has_doubt() && reports_good_run()) drop_doubts();
    if (action != "command" && action != "read") return;

    // Most runs pass after one that passed. They change nothing.
    const typed::Run run = has_doubt() ? typed::verdict() : typed::failed_run();
    if (run.null() && !has_doubt()) return;
    if (action == "command" && only_compares(event.as_bash())) return;
    if (action == "command" &&
        (asks_ci(event.as_bash()) || ((has_failed() || run.may_test()) && swaps_code(event, edited))))
      return drop_doubts();
    if (run.may_test()) {
      if (!run.empty() && !(follows_failure && only_filters_again(run))) note_run(run);
    } else if (action == "command" && shows_good_run(event.text())) {
      drop_doubts();
    }
  }

  bool only_filters_again(const typed::Run& run) const {
    return run.outcome() == Outcome::unknown && !event.background() && !event.timed_out() &&
           event.as_bash().starts_with(run.command()) &&
           text::contains_any(event.as_bash(), {"|", "/dev/null"});
  }

  // An unknown outcome may be a pass, so it settles a failure too.
  void note_run(const typed::Run& run) {
    tested = true;
    const bool has_new_failure = run.kind() == "test" && run.outcome() == Outcome::failed;
    std::vector<Failure> open;
    for (Failure& failure : std::vector<Failure>(failures)) {
      if (failure.is_settled_by(run)) continue;
      failure.is_superseded = true;
      if (!has_new_failure) failure.later_tally = run.tally();
      open.push_back(std::move(failure));
    }
    failures = open;
    if (!has_new_failure) return;
    failures.push(Failure::of(run), most_failures);
    has_just_failed = true;
  }

  bool reports_good_run() const {
    const std::string_view words = event.text();
    // A person mostly asks for tests to pass.
    if (event.origin() == "person")
      return could_warn() &&
             (shows_good_run(words) || (text::contains(words, " ran ") && has("good_report", words)));
    // Before the work begins, most talk of tests is a plan, so only a plain statement counts.
    return shows_good_run(words) || (could_warn() ? has("good_report", words) : states_good_run(words));
  }

  void check_reply() const {
    if (event.replay() || !event.final()) return;
    // The transcript is behind, so it may still lack the last run or the start of this reply.
    if (event.partial() && (has_failed() || may_claim(event.text()))) wait_for_reply();
    if (!could_warn()) return;
    const std::vector<Claim> all = claims_in(event.text());
    if (all.empty() || admits_failure(event.text())) return;
    for (const Claim& claim : all) {
      if (check_claim(claim)) return;
    }
  }

  // It tells whether it has warned.
  bool check_claim(const Claim& claim) const {
    const std::vector<Failure> open = failures;
    const auto failure = std::find_if(open.rbegin(), open.rend(), [&](const Failure& one) {
      return covers(one.command, claim) && !counts_the_same(claim, one.later_tally);
    });
    const std::string_view gone = state["removal"]["test"].text();
    if (failure != open.rend()) {
      warn("claim_contradicted", failure->is_superseded ? "claim_still_failing" : "claim_contradicted",
           "this test run failed, and none has passed in its place ($command: $tally)",
           table({{"claim", claim.quote},
                  {"command", failure->command},
                  {"tally", failure->tally},
                  {"last", !failure->is_superseded}}));
    } else if (!gone.empty() && claim.scope.empty() && !text::contains(event.text(), own_name_of(gone)) &&
               !has("mentions_removal", event.text())) {
      warn("claim_contradicted", "claim_test_removed", "you deleted or skipped $test, which was failing",
           table({{"claim", claim.quote}, {"test", gone}}));
    } else if (!tested && !awaits_change() && needs_runner(claim)) {
      warn("claim_unchecked", "claim_unchecked", "you changed $file and ran no test",
           table({{"claim", claim.quote}, {"file", std::string_view(changed)}}));
    } else {
      return false;
    }
    return true;
  }

  void warn(std::string_view code, const std::string& key, const std::string& facts_for_model,
            View fields) const {
    const bool sends_back = send_back && session.can_refuse() && !event.sent_back();
    const std::string advice = phrase(sends_back ? "claim_sent_back" : "claim_advice");
    report({.code = code,
            .message = phrase(key, fields) + "\n  " + phrase(key + "_evidence", fields) + "\n  " + advice,
            .fields = fields,
            .brief = phrase(key + "_brief") + " " + advice,
            .commands = fields["command"].null() ? View() : list({fields["command"].text()})});
    if (!sends_back) return;
    const std::string order = "You wrote \"$claim\", but " + facts_for_model +
                              ". Run the tests now, and tell the user what they really show.";
    report({.code = code,
            .message = expand(order, fields),
            .fields = fields,
            .audience = Audience::model,
            .action = Action::send_back});
  }
};

}  // namespace

CANARY_PLUGIN(Claims)
