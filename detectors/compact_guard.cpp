// A summary keeps the story but tends to lose the rules. This detector asks the summary to keep them, and
// restates them afterwards.
#include <canary/sdk.hpp>

namespace {

using namespace canary;

constexpr std::string_view usual_request =
    "In the summary, keep the user's standing instructions, rules and prohibitions word for word.";

// The facts come after the token's rule and before a handoff.
constexpr int facts_priority = 50;
// All texts for the model share 10,000 characters.
constexpr size_t longest_message = 9000;

// Returns a heading with a bulleted list, or "" if there is nothing to list.
std::string section(const std::string& heading, View items) {
  if (items.size() == 0) return "";
  std::string out = "\n" + heading;
  for (const View item : items) out += "\n- " + text::replace(item.text(), "\n", "\n  ");
  return out;
}

struct CompactGuard : typed::Detector {
  static constexpr About about{
      .name = "compact_guard",
      .help = "Reminds the model of your rules, pins, changed files and todos after a compaction.",
      .events = "before_compact session_start",
      .subagents = true};

  std::string_view request =
      option("request", usual_request,
             "This text is added to the prompt that asks for the summary. Use \"\" to add nothing.");

  // Reads the pins, which `canary pin` writes.
  void prepare() const {
    const std::string path = std::string(session.data()) + "/pins.json";
    const View file = read_file(path);
    if (file.null()) return;
    const View pins = from_json(file.text())["pins"];
    if (!pins.is_list()) result.set("damaged", path);
    for (const View pin : pins) {
      if (applies_here(pin)) result.field("pins").push(pin["text"]);
    }
  }

  void handle() const {
    if (event.kind() == Kind::before_compact) return tell_model("compact_request", request, 0);

    if (!prepared["damaged"].null() && event.agent().empty()) {
      report({.code = "pins_damaged",
              .message = phrase("pins_damaged", table({{"path", prepared["damaged"]}}))});
    }
    if (event.source() != "compact") return;
    const std::string facts = section("The user's rules:", session.standing_rules()) +
                              section("Pinned by the user:", prepared["pins"]) +
                              section("Open todos:", session.todos()) +
                              section("Files changed so far:", changed_files());
    if (facts.empty()) return;
    tell_model("compact_facts", "From before the compaction, and still true." + facts, facts_priority);
  }

  // A pin belongs to one session, or to a project and its subfolders.
  bool applies_here(View pin) const {
    if (!pin["session"].null() && pin["session"] == session.id()) return true;
    return !pin["project"].null() && project_folder().starts_with(pin["project"].as<std::string>() + "/");
  }

  // A file inside the project is named relative to it.
  View changed_files() const {
    const std::string project = project_folder();
    const Ref files = list({});
    for (const View file : session.changed_files()) {
      std::string_view path = file.text();
      if (path.starts_with(project)) path.remove_prefix(project.size());
      files.push(path);
    }
    return files;
  }

  std::string project_folder() const { return std::string(session.project()) + "/"; }

  void tell_model(std::string_view code, std::string_view message, int priority) const {
    if (message.empty()) return;
    report({.code = code,
            .severity = Severity::info,
            .message = text::head(message, longest_message),
            .audience = Audience::model,
            .priority = priority});
  }
};

}  // namespace

CANARY_PLUGIN(CompactGuard)
