// A model may end its turn with "All tests pass" when they failed, or when it never ran them.
#include "claims/reply.hpp"
#include "claims/runs.hpp"
#include "claims/session.hpp"

namespace {

using namespace canary;
using namespace claims;

// A result carries its command whole if it is no longer than this.
constexpr size_t short_command = 300;
constexpr size_t longest_command = 2000;
constexpr size_t most_pending = 4;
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

struct Claims : Detector {
  static constexpr About about{
      .name = "claims",
      .help = "Notices a reply that says tests pass, when the last test run failed or no test ran.",
      .events = "prompt tool_call tool_result reply summary"};

  Option<bool> send_back = option("send_back", false, "Send the model back to run the tests, once per turn.");
  Option<View> added_runners =
      tables("runners", "Each is a test runner of your own, under a name of your choice.", describe_runner);

  // This is true once tests have run, or may have.
  State<bool> tested{"tested"};
  // This is a file of code that changed before any test ran.
  State<std::string_view> changed{"changed"};
  // These are "" unless the last run failed.
  State<std::string_view> failed_command{"command"};
  State<std::string_view> failure{"failure"};

  void handle() {
    if (event.kind() == Kind::tool_call) return note_call();
    if (event.kind() == Kind::tool_result) return note_result();
    if (event.kind() == Kind::reply) return check_reply();
    // A summary tells of older runs, so it cannot undo a failure.
    const bool matters = event.kind() == Kind::summary ? !tested : has_doubt();
    if (matters && is_hearsay()) remember({});
  }

  bool has_failed() const { return !std::string_view(failure).empty(); }
  bool has_doubt() const { return !tested || has_failed(); }
  bool awaits_change() const { return !tested && std::string_view(changed).empty(); }
  bool could_warn() const { return has_doubt() && !awaits_change(); }

  void remember(const Run& run) {
    tested = true;
    failed_command = run.failure.empty() ? std::string_view() : run.command;
    failure = run.failure;
  }

  void note_call() {
    if (event.replay() && session.tokens().value_or(0) >= long_history) tested = true;
    if (event.action() != "command") {
      if (has_doubt() && delegates_tests(event)) remember({});
      return;
    }
    const std::string_view line = event.as_bash();
    if (!tested && may_test_otherwise(line)) tested = true;
    if (awaits_change()) {
      for (const View file : typed::changed_paths(line, event.folder())) note_change(file.text());
    }
    if (line.size() <= short_command || !Runners(added_runners).may_run_tests(line)) return;
    const Ref pending = state.field("pending");
    if (pending.size() >= most_pending) pending.erase(0);
    pending.set(event.id(), text::clip(line, longest_command));
  }

  void note_change(std::string_view file) {
    if (const std::string_view name = name_if_code(file, session.project()); !name.empty())
      changed = one_line(name, 200);
  }

  void note_result() {
    const std::string_view action = event.action();
    if (action == "command") return note_output(take_command());
    if (action == "write" && awaits_change() && !event.error()) note_change(event.target());
    if ((action == "other" || action == "mcp") && has_doubt() && is_hearsay()) remember({});
  }

  std::string take_command() const {
    const View pending = state["pending"];
    for (size_t i = 0; i < pending.size(); ++i) {
      if (pending.key_at(i) != event.id()) continue;
      std::string line(pending.at(i).text());
      state.field("pending").erase(i);
      return line;
    }
    return std::string(event.as_bash());
  }

  void note_output(std::string_view line) {
    if (event.refused()) return;
    const Runners runners(added_runners);
    const bool is_candidate = runners.may_run_tests(line);
    const bool looks_bad = is_candidate && (event.error() || runners.may_show_failure(event.text()));
    const auto read_run = [&] { return runners.read_run(line, event.text(), event.error()); };
    if (const auto run = looks_bad ? read_run() : std::nullopt) return remember(*run);
    // Most runs pass after one that passed. They change nothing, and need no parsing.
    if (!has_doubt()) return;
    if (asks_ci(line) || shows_good_run(event.text()) || (has_failed() && swaps_code(line)))
      return remember({});
    if (const auto run = is_candidate && !looks_bad ? read_run() : std::nullopt) remember(*run);
  }

  // Tests also run out of sight: in a subagent, in the background or in the user's own terminal.
  bool is_hearsay() const {
    const std::string_view words = event.text();
    // A person mostly asks for tests to pass.
    if (event.origin() == "person")
      return could_warn() &&
             (shows_good_run(words) || (text::contains(words, " ran ") && speaks_of_good_run(words)));
    // Before the work begins, most talk of tests is a plan, so only a plain statement counts.
    return shows_good_run(words) || (could_warn() ? speaks_of_good_run(words) : states_good_run(words));
  }

  void check_reply() const {
    if (event.replay() || event.tool_call() || event.interrupted() || event.api_error()) return;
    // The transcript is behind, so it may still lack the last run or the start of this reply.
    if (event.partial() && (has_failed() || may_claim(event.text()))) wait_for_reply();
    if (!could_warn()) return;
    const std::vector<Claim> all = claims_in(event.text());
    const auto claim = std::ranges::find_if(all, [&](const Claim& each) {
      return has_failed() ? covers(failed_command, each) : needs_runner(each);
    });
    if (claim == all.end() || admits_failure(event.text())) return;
    if (has_failed()) {
      warn("claim_contradicted", "the last test run failed ($command: $tally)",
           table({{"claim", claim->quote},
                  {"command", std::string_view(failed_command)},
                  {"tally", std::string_view(failure)}}));
    } else {
      warn("claim_unchecked", "you changed $file and ran no test",
           table({{"claim", claim->quote}, {"file", std::string_view(changed)}}));
    }
  }

  void warn(const std::string& code, const std::string& facts_for_model, View fields) const {
    const bool sends_back = send_back && session.can_refuse() && !event.sent_back();
    const std::string advice = phrase(sends_back ? "claim_sent_back" : "claim_advice");
    report({.code = code,
            .message = phrase(code, fields) + "\n  " + phrase(code + "_evidence", fields) + "\n  " + advice,
            .fields = fields,
            .brief = phrase(code + "_brief") + " " + advice,
            .commands = has_failed() ? list({std::string_view(failed_command)}) : View()});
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
