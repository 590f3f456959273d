// A model that is stuck does the same thing again and gets the same answer.
#include <span>

#include "loops_memory.hpp"

namespace {

using namespace canary;
using namespace loops;

constexpr size_t longest_cycle = 4;
constexpr size_t most_pending = 32;
// An error of up to this length, such as "Exit code 1", says too little to be recognised by its text.
constexpr size_t longest_vague_error = 16;

// Tells whether the steps consist of the same `period` steps over and over.
bool repeats_every(size_t period, std::span<const Step> steps) {
  for (size_t i = period; i < steps.size(); ++i) {
    if (steps[i].call_and_result != steps[i - period].call_and_result) return false;
  }
  return true;
}

bool have_same_error(const Step& one, const Step& other) {
  return one.error != no_mark && one.error == other.error;
}

struct Loops : typed::Detector {
  static constexpr About about{
      .name = "loops",
      .help = "Notices when the model repeats a tool call, a cycle of calls or an error.",
      .events = "prompt tool_call tool_result compaction reset",
      .subagents = true};

  size_t threshold = static_cast<size_t>(
      option("threshold", 3, "It is a loop when the same thing happens this many times.", {.min = 2}));
  View ignored = option("ignore_fields", {"description", "timeout", "activeForm"},
                        "These keys of a call's input are ignored when calls are compared.");
  View exempt = option("exempt_tools", {"BashOutput", "TaskOutput"},
                       "These tools may be repeated freely. List the ones that poll for a result.");

  State<std::string_view> stored_calls{"pending"};
  // The latest step comes first.
  State<std::string_view> stored_steps{"steps"};

  void handle() {
    if (event.kind() == Kind::tool_call) return note_call();
    if (event.kind() == Kind::tool_result) return note_result();
    // A prompt from a background task gives the model no new direction, so the count goes on.
    if (event.kind() == Kind::prompt && event.origin() != "person") return;
    state.clear();
  }

  void note_call() {
    if (exempt.has(event.tool())) return;
    std::vector<PendingCall> calls = decode_calls(stored_calls);
    if (calls.size() >= most_pending) calls.erase(calls.begin());
    const int64_t call = combine(fingerprint_of(event.input(), ignored), text::fingerprint(event.tool()));
    calls.push_back(
        {.id = mark_of(text::fingerprint(event.id())),
         .call = mark_of(call),
         .batch = event.message().empty() ? Mark(no_mark) : mark_of(text::fingerprint(event.message()))});
    stored_calls = encode_calls(calls);
  }

  void note_result() {
    std::vector<PendingCall> calls = decode_calls(stored_calls);
    const auto call = std::ranges::find(calls, mark_of(text::fingerprint(event.id())), &PendingCall::id);
    if (call == calls.end()) return;
    const bool is_waiting = !event.error() && event.target().starts_with("sleep ");
    if (!event.refused() && !is_waiting) add_step(step_of(*call));
    calls.erase(call);
    stored_calls = encode_calls(calls);
  }

  Step step_of(const PendingCall& call) const {
    const Mark both = mark_of(text::fingerprint(call.call + bytes_of(event.print())));
    Step step{.call_and_result = both, .error = Mark(no_mark), .batch = call.batch};
    if (event.error()) {
      // A vague error, or a file that is not there, is the same error only if the call is the same too.
      const bool is_vague =
          text::trim(event.text()).size() <= longest_vague_error || event.action() == "read";
      step.error = is_vague ? both : mark_of(event.print());
    }
    return step;
  }

  void add_step(Step step) {
    std::vector<Step> steps = decode_steps(stored_steps);
    bool seen_before = false;
    for (const Step& old : steps) {
      if (old.call_and_result != step.call_and_result && !have_same_error(old, step)) continue;
      // Calls in one message were made before the model saw any of their results, so they count once.
      if (step.batch != no_mark && old.batch == step.batch) return;
      seen_before = true;
      if (old.reported) step.reported = true;
    }
    if (steps.size() >= longest_cycle * threshold) steps.pop_back();
    steps.insert(steps.begin(), step);
    if (seen_before && !step.reported && !event.replay()) look_for_loop(steps);
    stored_steps = encode_steps(steps);
  }

  // The steps of a loop are marked as reported, so that the user hears of it once however long it goes on.
  void look_for_loop(std::span<Step> steps) const {
    for (size_t period = 1; period <= longest_cycle && period * threshold <= steps.size(); ++period) {
      const std::span<Step> loop = steps.first(period * threshold);
      if (!repeats_every(period, loop)) continue;
      for (Step& step : loop) step.reported = true;
      return warn(period == 1 ? "repeat" : "cycle", period);
    }

    // One error can also keep coming back between attempts to fix it.
    const std::span<Step> recent = steps.first(std::min(2 * threshold, steps.size()));
    size_t failures = 0;
    for (const Step& step : recent) {
      if (have_same_error(step, recent.front())) ++failures;
    }
    if (failures < threshold) return;
    for (Step& step : recent) {
      if (have_same_error(step, recent.front())) step.reported = true;
    }
    warn("error", 1);
  }

  void warn(const std::string& pattern, size_t period) const {
    const std::string_view quoted = pattern == "error" ? event.text() : event.target();
    const std::string excerpt = text::replace(text::clip(text::trim(quoted), 160), "\n", " ");
    const View fields = table({{"pattern", pattern},
                               {"count", threshold},
                               {"calls", period},
                               {"tool", event.tool()},
                               {"text", excerpt}});
    const std::string brief =
        phrase(event.agent().empty() ? "loop" : "loop_in_subagent") + phrase("loop_" + pattern, fields);
    std::string message = brief;
    if (!quoted.empty()) message += "\n  " + std::string(event.tool()) + ": " + excerpt;
    report({.code = "loop", .message = message, .fields = fields, .brief = brief, .topic = pattern});
  }
};

}  // namespace

CANARY_PLUGIN(Loops)
