// This plugin lets you write a detector in any language. For each event, the script reads one line of JSON
// and prints one. docs/writing-plugins.md describes both lines.
#include <canary/sdk.hpp>

namespace {

using namespace canary;

constexpr std::string_view kinds =
    "prompt instructions usage tool_call tool_result reply compaction summary "
    "session_start before_prompt before_tool after_tools before_compact session_end reset doctor scan_end "
    "answer halt";

// The host stops a slow detector long before this.
constexpr int64_t timeout_ms = 60'000;

// The answer is the last line, so a script may print other things first. An answer that spans several
// lines is accepted if it is the whole output.
View parse_answer(std::string_view output) {
  const std::string_view last_line = output.substr(output.rfind('\n') + 1);
  const View answer = from_json(last_line.starts_with('{') ? last_line : output);
  if (answer.null() || answer.is_list()) {
    throw std::runtime_error("the script's last line must be a JSON object, not: " +
                             text::clip(last_line, 80));
  }
  return answer;
}

// Unlike `table[key].null()`, this tells a key that is null from one that is missing.
bool has_key(View object, std::string_view key) {
  for (size_t i = 0; i < object.size(); ++i) {
    if (object.key_at(i) == key) return true;
  }
  return false;
}

struct Exec : Detector {
  static constexpr About about{
      .name = "exec", .help = "Runs a script as a detector.", .events = kinds, .subagents = true};

  View command =
      option("command", list({}),
             "List the program and its arguments. It runs in the config's folder, without a shell.",
             {.items = table({{"type", "text"}}), .required = true});
  View on = option("on", list({"reply"}), "The script runs for these kinds of event.",
                   {.items = table({{"type", "text"}, {"choices", list(text::split(kinds))}})});
  bool persistent = option("persistent", false,
                           "Keep the script running. It then answers each line that it reads with one line.");
  bool subagents = option("subagents", false, "Also run the script for the events of subagents.");
  bool history =
      option("history", false, "Also run the script for what happened before canary first saw the session.");
  bool asks_model =
      option("asks_model", false, "Let the script ask your model, with the key `ask` in its answer.");
  View codes = option("codes", table({}), "Describe each code for the report, as a plugin's codes.toml does.",
                      {.items = table({{"type", "table"}})});
  View others =
      option("*", table({}), "Any other key is passed to the script as an option.", {.items = table({})});

  void prepare() const {
    require_program(command.at(0).text(), config_folder());
    want_only(on);
    // Two detectors may run one script with different options, and each gets a process of its own.
    result.set("script", std::to_string(text::fingerprint(to_json(options))));
  }

  void handle() const {
    if (!event.agent().empty() && !subagents) return;
    if (event.replay() && !history) return;

    // The question is built where it is needed, since copies of it would take most of a scan's time.
    const Ref request = table({{"key", prepared["script"]},
                               {"command", command},
                               {"timeout_ms", timeout_ms},
                               {"folder", config_folder()}});
    const Ref question = request.field("question");
    question.set("event", event);
    question.set("session", session);
    question.set("options", options);
    question.set("state", state);
    if (event.action() == "command") list_commands(question.field("commands"));
    if (event.kind() == Kind::tool_result) question.set("run", typed::verdict());
    if (persistent) return use_answer(service("ask_script", request));
    const std::string input = std::string(to_json(question)) + "\n";
    const std::string_view output = text::trim(run(command, input, timeout_ms, config_folder()));
    if (!output.empty()) use_answer(parse_answer(output));
  }

  void list_commands(Ref all) const {
    all.clear(CANARY_LIST);
    for (const typed::Command& one : typed::parse_command(event.as_bash(), event.folder())) all.push(one);
  }

  void use_answer(View answer) const {
    bool understood = answer.size() == 0;
    if (has_key(answer, "state")) {
      state.assign(answer["state"]);
      understood = true;
    }
    for (const char* key : {"findings", "health", "status", "skip", "ask"}) {
      result.set(key, answer[key]);
      if (has_key(answer, key)) understood = true;
    }
    if (!understood) {
      throw std::runtime_error(
          "the script's answer has no known key; findings go into {\"findings\": [...]}");
    }
  }
};

}  // namespace

CANARY_PLUGIN(Exec)
