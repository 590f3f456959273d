// Whoever reads a transcript, and in whatever pieces, the verdicts are those of a scan.
#include <random>

#include "drivers.hpp"
#include "drivers/follow.hpp"

using namespace canary;

namespace {

// Plays the client's part at random. Between any two pieces of the transcript, a driver may come by.
class Player {
 public:
  Player(unsigned seed, bool hooks, bool daemon) : random_(seed), hooks_(hooks), daemon_(daemon) {
    std::filesystem::remove(paths::log());
    hook("SessionStart", Value::table({{"source", "startup"}}));
  }

  void turn() {
    prompt_id_ = os::random_hex(4);
    hook("UserPromptSubmit", Value::table({{"prompt", "Go on."}}));
    write("user", Value::table({{"content", "Go on."}}));
    for (unsigned calls = pick(5); calls > 0; --calls) call_tool();

    const std::string token(text::trim(contents(paths::home() + "/canary-token")));
    const std::string reply =
        text::format("{}Done é.\n{}", pick(3) == 0 ? "" : "/// ", pick(4) == 0 ? "" : token);
    if (pick(8) == 0) {
      assistant(Value::table({{"type", "text"}, {"text", "Half"}}), "");
      return write("user", Value::table({{"content", "[Request interrupted by user]"}}));
    }
    // Stop is slow to raise an alarm without the reply, so that is the rare case.
    const bool early = pick(reply.starts_with("///") && reply.ends_with(token) ? 2 : 20) == 0;
    const Value stop = Value::table({{"last_assistant_message", text::trim(reply)}});
    if (early) hook("Stop", stop);
    assistant(Value::table({{"type", "text"}, {"text", reply}}), "end_turn");
    if (pick(4) == 0) follow(true);
    if (!early) hook("Stop", stop);
    if (pick(2) == 0) append(Value::table({{"type", "system"}, {"subtype", "turn_duration"}}));
    if (tokens_ > 150'000 && pick(2) == 0) compact();
  }

  std::string verdicts() {
    // A hook may see a turn's last reading only at the next prompt.
    hook("UserPromptSubmit", Value::table({{"prompt", "Go on."}}));
    write("user", Value::table({{"content", "Go on."}}));
    hook("SessionEnd", Value::table());
    follow(true);
    std::string out;
    const std::string log = contents(paths::log());
    for (size_t at = 0; (at = log.find(id_ + " ", at)) != std::string::npos;) {
      at += id_.size() + 1;
      out += log.substr(at, log.find('\n', at) + 1 - at);
    }
    return out;
  }

  std::string scanned() const {
    std::string out;
    for (const Finding& finding : scan(transcript_))
      out += text::format("{} {} {}\n", name_of(finding.severity), finding.detector, finding.code);
    return out;
  }

 private:
  unsigned pick(unsigned choices) { return static_cast<unsigned>(random_() % choices); }

  void call_tool() {
    const std::string id = os::random_hex(4);
    const Value input = Value::table({{"command", pick(4) == 0 ? "ls" : "make"}});
    assistant(Value::table({{"type", "tool_use"}, {"id", id}, {"name", "Bash"}, {"input", input}}),
              "tool_use");
    hook("PreToolUse", Value::table({{"tool_name", "Bash"}, {"tool_input", input}}));
    write("user",
          Value::table(
              {{"content", Value::list({Value::table({{"type", "tool_result"}, {"tool_use_id", id}})})}}));
  }

  void compact() {
    tokens_ = 10'000;
    hook("SessionStart", Value::table({{"source", "compact"}}),
         [this] { append(Value::table({{"type", "system"}, {"subtype", "compact_boundary"}})); });
  }

  void assistant(const Value& block, const char* stop_reason) {
    tokens_ = std::min(tokens_ + pick(12'000), 195'000U);
    write("assistant", Value::table({{"id", os::random_hex(4)},
                                     {"model", "claude-sonnet-4-6"},
                                     {"content", Value::list({block})},
                                     {"stop_reason", stop_reason},
                                     {"usage", Value::table({{"input_tokens", tokens_}})}}));
  }

  void write(const char* type, const Value& message) {
    append(Value::table({{"type", type}, {"message", message}}));
  }

  void append(Value line) {
    line.add("parentUuid", last_);
    line.add("uuid", last_ = os::random_hex(8));
    const std::string bytes = to_json(line) + "\n";
    for (size_t at = 0, size = 0; at < bytes.size(); at += size) {
      size = 1 + pick(300);
      os::append_file(transcript_, bytes.substr(at, size));
      if (pick(5) == 0) follow(false);
      if (pick(9) == 0) answer("PostToolBatch", Value::table());
    }
  }

  void follow(bool quiet) const {
    if (daemon_) run_here(follow_job, to_value(Change{transcript_, 0, quiet}));
  }

  Value answer(const char* event, Value payload) const {
    if (!hooks_) return {};
    payload.add("hook_event_name", event);
    payload.add("session_id", id_);
    payload.add("prompt_id", prompt_id_);
    payload.add("transcript_path", transcript_);
    return run_hook(payload);
  }

  // What a hook gives the model goes into the transcript too.
  void hook(const char* event, const Value& payload, const std::function<void()>& then = [] {}) {
    const Value given = answer(event, payload)["hookSpecificOutput"]["additionalContext"];
    then();
    if (given.null()) return;
    append(Value::table(
        {{"type", "attachment"},
         {"attachment", Value::table({{"type", "hook_additional_context"}, {"content", given}})}}));
  }

  Scratch scratch_;
  std::mt19937 random_;
  bool hooks_;
  bool daemon_;
  std::string id_ = os::random_hex(8);
  std::string transcript_ = scratch_.write(id_ + ".jsonl", "");
  std::string prompt_id_;
  std::string last_;
  unsigned tokens_ = 60'000;
};

}  // namespace

TEST_CASE("any mix of hook and daemon, in any pieces, gives the verdicts of a scan") {
  // A scan would doubt a window that it has only assumed, since these sessions fill theirs to the brim.
  os::write_file(paths::config(), "window = 200000\nsinks.desktop.enabled = false\n");
  std::string seen;
  for (unsigned seed = 0; seed < 18; ++seed) {
    CAPTURE(seed);
    Player client(seed, seed % 3 != 2, seed % 3 != 0);
    for (int turn = 0; turn < 14; ++turn) client.turn();
    const std::string verdicts = client.verdicts();
    CHECK(verdicts == client.scanned());
    seen += verdicts;
  }
  for (const char* code : {"token_missing", "critical prefix_canary", "loop", "budget_red", "compacted"})
    CHECK(text::contains(seen, code));
  std::filesystem::remove(paths::config());
}
