// A model that is stuck does the same thing again and gets the same answer.
#include "output.hpp"
#include "patterns.hpp"

namespace {

using namespace canary;
using namespace loops;

// An error of up to this length, such as "Exit code 1", says too little to be recognised by its text.
constexpr size_t longest_vague_error = 16;
// Where an output is cut moves with the length of its durations, so only this much of its start is compared.
constexpr size_t start_of_cut_output = 1000;
// The user hears of a loop again when it has become this many times as long.
constexpr size_t much_longer = 5;

// A call that waits is a loop once it has failed in the same way this many times in a row.
constexpr size_t most_waits = 20;

struct Waits {
  int64_t step = 0;
  size_t count = 0;

  CANARY_FIELDS(step, count)
};

struct Loops : Detector {
  static constexpr About about{
      .name = "loops",
      .help = "Notices when the model repeats a tool call, a cycle of calls or an error.",
      .events = "prompt tool_call tool_result reply compaction reset",
      .subagents = true,
      .thrifty = true};

  size_t threshold = static_cast<size_t>(
      option("threshold", 3, "It is a loop when the same thing happens this many times.", {.min = 2}));
  Option<View> ignored = option("ignore_fields", {"description", "timeout", "activeForm"},
                                "These keys of a call's input are ignored when calls are compared.");
  Option<View> exempt = option("exempt_tools", {"BashOutput", "TaskOutput"},
                               "These tools may be repeated freely. List the ones that poll for a result.");
  Option<View> waiting = option(
      "waiting_commands", {"sleep", "gh pr checks", "gh run", "kubectl wait", "kubectl rollout status"},
      "These commands wait for something, so the count starts again after each.", "command");
  Option<bool> tell_model =
      option("tell_model", false, "Also tell the model, and ask it to try another way.");

  // The latest step comes last.
  State<std::vector<Step>> steps{"latest"};
  // The latest loop has gone on for this many steps since it was first reported.
  State<size_t> further_steps{"further"};
  State<bool> turn_is_over{"over"};
  State<Waits> waits{"waits"};

  void handle() {
    // A turn without a prompt was started by a slash command.
    if (event.kind() == Kind::tool_call) return turn_is_over ? state.clear() : void();
    if (event.kind() == Kind::tool_result) return note_result();
    if (event.kind() == Kind::reply) {
      if (!event.tool_call()) turn_is_over = true;
    } else if (event.kind() == Kind::prompt && event.origin() != "person") {
      // A prompt from a background task gives the model no new direction, so the count goes on.
      if (turn_is_over) turn_is_over = false;
    } else {
      state.clear();
    }
  }

  void note_result() {
    if (state["steps"] != "") {
      steps = steps_stored_by_0_2(state["steps"].text());
      state.set("steps", "");
    }
    if (event.tool().empty() || exempt().has(event.tool())) return;
    if (is_waiting()) {
      steps.clear();
      count_wait();
    } else if (!event.refused()) {
      if (!state["waits"].null()) waits.clear();
      add_step(step_of_result());
    }
  }

  void count_wait() {
    const int64_t step = event.error() ? step_of_result().call_and_result : 0;
    const Waits before = waits;
    const size_t count = step != 0 && step == before.step ? before.count + 1 : 1;
    waits = {step, count};
    if (count == most_waits && !event.replay()) warn({"repeat"}, count);
  }

  bool is_waiting() const {
    // A browser or a terminal that the model drives has a tool for waiting, such as `browser_wait_for`.
    // A key or a button that is pressed again also moves on, although the answer is the same.
    if (event.action() != "command") {
      const bool moves_on = text::contains_one_of(event.tool(), "press|scroll|click|swipe|_tap|computer");
      return text::contains(event.tool(), "wait") || (moves_on && !event.error());
    }
    const std::string_view line = event.as_bash();
    for (const View pattern : waiting()) {
      const std::string_view program = pattern.text().substr(0, pattern.text().find(' '));
      if (!text::contains(line, program) || typed::find_commands(line, pattern.text()).empty()) continue;
      // A sleep that outlasts the time limit will do so again.
      return program != "sleep" || !event.timed_out();
    }
    return false;
  }

  Step step_of_result() const {
    const std::string_view output = event.text();
    int64_t whole = event.print();
    int64_t start = whole;
    // When all goes well, the times may be what the model is after, as in a benchmark.
    if (event.error() || (event.action() == "command" && hints_at_trouble(event))) {
      const std::string steady = without_noise(output);
      if (steady != output) start = whole = text::fingerprint(steady);
      if (event.truncated())
        start = text::fingerprint(std::string_view(steady).substr(0, start_of_cut_output));
    }
    int64_t input = 0;
    const View prints = event.input_prints();
    const View left_out = ignored();
    for (size_t i = 0; i < prints.size(); ++i)
      input ^= left_out.has(prints.key_at(i)) ? 0 : prints.at(i).integer();
    const int64_t both = print_of_step(combine(input, text::fingerprint(event.tool())), start);
    Step step{.call_and_result = both,
              .batch = event.message().empty() ? 0 : text::fingerprint(event.message())};
    // A pipe may hide that a command has failed, so only a plain one shows that its sort of thing works.
    const std::string_view line = event.action() == "command" ? event.target() : "";
    const std::string_view opening = line.substr(0, line.find(' ', line.find(' ') + 1));
    if (event.error() || line.find_first_of("|;&\n") == std::string_view::npos)
      step.aim = combine(text::fingerprint(event.tool()), text::fingerprint(opening));
    if (event.error()) {
      // A vague error, or a file that is not there, is the same error only if the call is the same too.
      const bool is_vague = text::trim(output).size() <= longest_vague_error || event.action() == "read";
      // An edit's error, such as "File has not been read yet", may leave out which file it is about.
      if (event.action() == "write") whole = combine(whole, text::fingerprint(event.target()));
      step.error = is_vague ? both : whole;
    }
    return step;
  }

  // Most steps are, and this tells it without reading the whole state.
  bool is_unlike_the_others(const Step& step) const {
    for (const View old : state["latest"]) {
      if (old["call_and_result"].integer() == step.call_and_result ||
          (step.error != 0 && old["error"].integer() == step.error))
        return false;
    }
    return true;
  }

  void add_step(Step step) {
    if (is_unlike_the_others(step)) return steps.push(step, longest_cycle * threshold);
    std::vector<Step> latest = steps;
    std::ranges::reverse(latest);
    size_t times = 1;
    for (const Step& old : latest) {
      if (!are_alike(old, step)) continue;
      // Calls in one message were made before the model saw any of their results, so they count once.
      if (step.batch != 0 && old.batch == step.batch) return;
      ++times;
      if (old.reported) step.reported = true;
    }
    if (times < threshold) return steps.push(step, longest_cycle * threshold);
    latest.insert(latest.begin(), step);
    latest.resize(std::min(latest.size(), longest_cycle * threshold));
    if (!event.error() && event.action() == "command") read_outcome(latest);
    if (const auto loop = event.replay() ? std::nullopt : find_loop(latest, threshold)) follow(*loop);
    std::ranges::reverse(latest);
    steps = latest;
  }

  // Only its output tells how a command in a pipe went. That is read once the latest step has come often
  // enough.
  void read_outcome(std::vector<Step>& all) const {
    Step& latest = all.front();
    const typed::Run run = typed::verdict();
    const bool went_well =
        run.null() ? speaks_of_success(event.text()) : run.outcome() == Outcome::passed || run.looks_clean();
    // A script can hide a failure from the exit status too, so only a tally outweighs the words.
    latest.passed = went_well && (!run.tally().empty() || !speaks_of_trouble(event.text()));
    if (run.outcome() != Outcome::failed) return;
    for (Step& step : all) {
      if (step.call_and_result == latest.call_and_result) step.error = step.call_and_result;
    }
  }

  void follow(const Loop& loop) {
    const bool is_new = std::ranges::none_of(loop.steps, &Step::reported);
    for (Step* step : loop.steps) step->reported = true;
    const size_t further = is_new ? 0 : further_steps + 1;
    if (further != further_steps) further_steps = further;
    const size_t times = threshold + further / loop.period;
    size_t due = threshold * much_longer;
    while (due < times) due *= much_longer;
    if (is_new || (times == due && further % loop.period == 0)) warn(loop, times);
  }

  void warn(const Loop& loop, size_t times) const {
    const std::string excerpt = text::one_line(loop.pattern == "error" ? event.text() : event.target(), 160);
    const View fields = table({{"pattern", loop.pattern},
                               {"count", times},
                               {"calls", loop.period},
                               {"tool", event.tool()},
                               {"text", excerpt}});
    const std::string what =
        phrase(event.agent().empty() ? "loop" : "loop_in_subagent") + phrase("loop_" + loop.pattern, fields);
    const std::string evidence = std::string(event.tool()) + (excerpt.empty() ? "" : ": ") + excerpt;
    const std::string advice =
        phrase(session.scan() || session.unattended() ? "loop_advice_afterwards" : "loop_advice");
    // A longer loop is news, so it has a cooldown of its own.
    const std::string topic = times == threshold ? loop.pattern : loop.pattern + std::to_string(times);
    report({.code = "loop",
            .message = what + "\n  " + evidence + "\n  " + advice,
            .fields = fields,
            .brief = what + " " + advice,
            .topic = topic,
            .commands = event.action() == "command" && loop.pattern != "error" ? list({excerpt}) : View(),
            .quotes = loop.pattern == "error" ? list({excerpt}) : View()});
    if (!tell_model || !session.can_instruct()) return;
    report({.code = "loop",
            .message =
                expand("canary: you have had the same result from $tool $count times. Do not try it again "
                       "unchanged. Find the cause, try another way, or tell the user what blocks you.",
                       fields),
            .fields = fields,
            .audience = Audience::model});
  }
};

}  // namespace

CANARY_PLUGIN(Loops)
