// A summary keeps the story but tends to lose the rules and the user's exact words. This detector asks the
// summary to keep them, and restates them afterwards.
#include <canary/sdk.hpp>

namespace {

using namespace canary;

constexpr std::string_view usual_request =
    "In the summary, keep the user's standing instructions, rules and prohibitions word for word.";
constexpr std::string_view words_heading =
    "This is what the user said before the compaction, word for word and oldest first. It is history, so do "
    "not begin again what is already done. What they ruled out still holds, unless they lifted it later.\n";

// Both come after the token's rule and before a handoff.
constexpr int words_priority = 40;
constexpr int facts_priority = 50;
// All texts for the model share 10,000 characters. The headings and the canaries' rules need the rest.
constexpr size_t room_for_all = 8600;
constexpr size_t room_for_files = 1500;

struct List {
  std::string heading;
  std::vector<std::string> items;
  size_t weight;
  std::string_view name = {};  // If the list has a name in the catalogue, the user is told when it is cut.
  size_t most_room = room_for_all;
};

struct CompactGuard : Detector {
  static constexpr About about{
      .name = "compact_guard",
      .help = "Reminds the model of your own words, rules, pins, todos and changed files after a compaction.",
      .events = "before_compact session_start before_prompt",
      .subagents = true,
      .thrifty = true};

  std::string_view request =
      option("request", usual_request,
             "This text is added to the prompt that asks for the summary. Use \"\" to add nothing.");
  int64_t own_words = option("own_words", 2500,
                             "After a compaction, the model hears your prompts again in at most this many "
                             "characters. 0 switches that off.",
                             {.min = 0});

  State<bool> by_hand{"by_hand"};
  // The user's words are due at the next prompt, in this many characters.
  State<size_t> room_for_late_words{"late_words"};

  void handle() {
    if (event.kind() == Kind::before_prompt) {
      if (room_for_late_words > 0) restate_words(room_for_late_words);
      return;
    }
    if (event.kind() == Kind::before_compact) {
      by_hand = event.trigger() == "manual";
      return tell_model("compact_request", text::head(request, room_for_all), 0);
    }
    // The pins are read at every start, so that the user hears of damage before it costs anything.
    const std::vector<std::string> pins = read_pins();
    if (event.source() != "compact") return;
    restate({{"The user's rules:", typed::texts_of(session.standing_rules()), 3, "restated_rules"},
             {"Pinned by the user:", pins, 3, "restated_pins"},
             {"Open todos:", typed::texts_of(session.todos()), 2, "restated_todos"},
             {"Files changed so far:", changed_files(), 1, "", room_for_files}});
  }

  void restate_words(size_t room) {
    room_for_late_words = 0;
    const std::string words(room == 0 ? "" : typed::quote_prompts(room));
    if (!words.empty()) tell_model("compact_words", std::string(words_heading) + words, words_priority);
  }

  void restate(const std::vector<List>& lists) {
    std::vector<text::Need> needs;
    needs.reserve(lists.size() + 1);
    for (const List& list : lists)
      needs.push_back({std::min(text::length(text::bullets(list.items)), list.most_room), list.weight});
    // A subagent's prompts are not the user's words.
    needs.push_back(
        {event.agent().empty() ? static_cast<size_t>(std::min<int64_t>(own_words, room_for_all)) : 0, 3});
    const std::vector<size_t> shares = text::share_out(needs, room_for_all);

    // After a compaction by hand the model waits for a prompt, and by then the transcript shows any rewind.
    if (by_hand && shares.back() > 0 && typed::story().rewinds_unseen()) {
      room_for_late_words = shares.back();
    } else {
      restate_words(shares.back());
    }

    std::string facts;
    std::string cut;
    for (size_t i = 0; i < lists.size(); ++i) {
      const List& list = lists[i];
      if (list.items.empty()) continue;
      const std::string lines = text::bullets(list.items, shares[i]);
      facts += "\n" + list.heading + "\n" + lines;
      if (!list.name.empty() && lines != text::bullets(list.items))
        cut += (cut.empty() ? "" : ", ") + phrase(list.name);
    }
    if (!facts.empty())
      tell_model("compact_facts", "From before the compaction, and still true." + facts, facts_priority);
    if (cut.empty()) return;
    report({.code = "restated_in_part",
            .severity = Severity::info,
            .message = phrase("restated_in_part", table({{"value", cut}}))});
  }

  std::vector<std::string> read_pins() const try {
    return typed::texts_of(typed::pins());
  } catch (const std::runtime_error&) {
    const std::string path = std::string(session.data()) + "/pins.json";
    if (event.agent().empty())
      report({.code = "pins_damaged", .message = phrase("pins_damaged", table({{"path", path}}))});
    return {};
  }

  // The latest comes first. A file inside the project is named relative to it.
  std::vector<std::string> changed_files() const {
    const std::string project = std::string(session.project()) + "/";
    std::vector<std::string> files = typed::texts_of(session.changed_files());
    std::reverse(files.begin(), files.end());
    for (std::string& path : files) {
      if (path.starts_with(project)) path.erase(0, project.size());
    }
    return files;
  }

  void tell_model(std::string_view code, std::string_view message, int priority) const {
    if (message.empty()) return;
    report({.code = code,
            .severity = Severity::info,
            .message = message,
            .audience = Audience::model,
            .priority = priority});
  }
};

}  // namespace

CANARY_PLUGIN(CompactGuard)
