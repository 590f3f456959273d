// A stuck model does the same thing and gets the same answer.
#include <canary/sdk.hpp>
#include <span>
#include <utility>
#include <vector>

namespace {

using namespace canary;

constexpr size_t longest_cycle = 4;
constexpr size_t most_pending = 32;

int64_t mix(int64_t a, int64_t b) {
  const std::array both{a, b};
  return text::fingerprint({reinterpret_cast<const char*>(both.data()), sizeof both});
}

// The same for the same content, in whatever order a table has its keys.
int64_t print_of(View value, View ignored = {}) {
  const size_t size = value.size();
  if (size == 0) return mix(text::fingerprint(value.text()), std::bit_cast<int64_t>(value.real()));
  int64_t print = 0;
  for (size_t i = 0; i < size; ++i) {
    const auto key = value.key_at(i);
    if (!ignored.has(key))
      print ^= mix(key.empty() ? static_cast<int64_t>(i) : text::fingerprint(key), print_of(value.at(i)));
  }
  return print;
}

// A fingerprint as text, so that a list of calls is one value to fetch and to store.
struct Mark {
  Mark(int64_t print = 0) {
    for (size_t i = 0; i < digits.size(); ++i) digits[i] = static_cast<char>('0' + (print >> 6 * i & 63));
  }
  bool operator==(Mark other) const {
    return std::bit_cast<int64_t>(digits) == std::bit_cast<int64_t>(other.digits);
  }
  std::array<char, 8> digits{};
};

struct Pending {
  Mark id, call, batch;
};

struct Step {
  Mark call_and_result, error_alone, batch;
  char told = 'n';
};

template <class T>
std::vector<T>& load(View stored) {
  static std::vector<T> items;  // only its memory lasts from call to call
  const auto bytes = stored.text();
  items.resize(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  return items;
}

template <class T>
std::string_view as_text(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

struct Loops : Detector {
  static constexpr About about{.name = "loops",
                               .help = "Notices a model that is stuck.",
                               .events = "prompt tool_call tool_result compaction reset",
                               .subagents = true};

  size_t limit = static_cast<size_t>(option("threshold", 3, "How many times make a loop.", {.min = 2}));
  Option<View> ignored = option("ignore_fields", {"description", "timeout", "activeForm"},
                                "Keys of a call's input that make no difference.");
  Option<View> exempt = option("exempt_tools", {"BashOutput", "TaskOutput"},
                               "Tools that may be repeated, such as those that poll.");

  void handle() const {
    if (kind == "tool_call") return note_call();
    if (kind == "tool_result") return note_result();
    if (kind != "prompt" || event["origin"] == "person") state.clear();
  }

  void note_call() const {
    const auto tool = event["tool"].text();
    if (exempt().has(tool)) return;
    auto& pending = load<Pending>(state["pending"]);
    if (pending.size() >= most_pending) pending.erase(pending.begin());
    const auto message = event["message"].text();
    pending.push_back({.id = text::fingerprint(event["id"].text()),
                       .call = mix(print_of(event["input"], ignored), text::fingerprint(tool)),
                       .batch = message.empty() ? 0 : text::fingerprint(message)});
    state.set("pending", as_text(pending));
  }

  void note_result() const {
    auto& pending = load<Pending>(state["pending"]);
    const auto call = std::ranges::find(pending, Mark(text::fingerprint(event["id"].text())), &Pending::id);
    if (call == pending.end()) return;
    const bool waits = !event["error"].flag() && event["target"].text().starts_with("sleep ");
    if (!event["refused"].flag() && !waits) add_step(step_of(*call));
    pending.erase(call);
    state.set("pending", as_text(pending));
  }

  Step step_of(const Pending& call) const {
    const int64_t print = event["print"].integer();
    const Mark both = mix(std::bit_cast<int64_t>(call.call), print);
    if (!event["error"].flag()) return {both, {}, call.batch};
    // "Exit code 1" alone is no one error, and nor is looking for several files in vain.
    const bool telling = text::trim(event["text"].text()).size() > 16 && event["action"] != "read";
    return {both, telling ? print : both, call.batch};
  }

  void add_step(Step step) const {
    auto& steps = load<Step>(state["steps"]);
    bool seen = false;
    for (const Step& old : steps) {
      if (old.call_and_result != step.call_and_result &&
          (step.error_alone == 0 || old.error_alone != step.error_alone))
        continue;
      if (step.batch != 0 && old.batch == step.batch) return;  // made together, before any answer was seen
      seen = true;
      if (old.told == 'y') step.told = 'y';
    }
    if (steps.size() >= longest_cycle * limit) steps.pop_back();
    steps.insert(steps.begin(), step);  // the latest first
    if (seen && step.told != 'y' && !event["replay"].flag()) look(steps);
    state.set("steps", as_text(steps));
  }

  // Marks a loop's steps, so that it is told once however long it goes on.
  void look(std::span<Step> steps) const {
    for (size_t period = 1; period <= longest_cycle && period * limit <= steps.size(); ++period) {
      const auto loop = steps.first(period * limit);
      constexpr auto part = &Step::call_and_result;
      if (!std::ranges::equal(loop.subspan(period), loop.first(loop.size() - period), {}, part, part))
        continue;
      for (Step& step : loop) step.told = 'y';
      return warn(period == 1 ? "repeat" : "cycle", period);
    }
    const Mark error = steps.front().error_alone;
    const auto recent = steps.first(std::min(2 * limit, steps.size()));
    if (error == 0 || std::cmp_less(std::ranges::count(recent, error, &Step::error_alone), limit)) return;
    for (Step& step : recent) step.told = step.error_alone == error ? 'y' : step.told;
    warn("error", 1);
  }

  void warn(const std::string& pattern, size_t period) const {
    const View quoted = event[pattern == "error" ? "text" : "target"];
    const View fields =
        table({{"pattern", pattern},
               {"count", limit},
               {"calls", period},
               {"tool", event["tool"]},
               {"text", text::replace(text::clip(text::trim(quoted.text()), 160), "\n", " ")}});
    const std::string brief =
        phrase(event["agent"] == "" ? "loop" : "loop_in_subagent") + phrase("loop_" + pattern, fields);
    const std::string message =
        brief + "\n  " + event["tool"].as<std::string>() + ": " + fields["text"].as<std::string>();
    report({.code = "loop",
            .message = quoted.text().empty() ? brief : message,
            .fields = fields,
            .brief = brief,
            .topic = pattern});
  }
};

}  // namespace

CANARY_PLUGIN(Loops)
