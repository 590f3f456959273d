// The drivers with the real plugins in this process, where the sanitizers can see them.
#include "drivers.hpp"

using namespace canary;

namespace {

Value hook(const std::string& id, const std::string& transcript, const std::string& recording) {
  Value payload = json(contents(text::format("{}/hooks/{}.json", RECORDINGS, recording)));
  payload.field("session_id") = id;
  payload.field("transcript_path") = transcript;
  payload.field("cwd") = os::parent_of(transcript);
  return run_hook(payload);
}

}  // namespace

TEST_CASE("a dropped token goes from alarm to handoff") {
  const Scratch scratch;
  const std::string transcript = scratch.write("t.jsonl", "");
  const std::string id = os::random_hex(8);
  const Value start = hook(id, transcript, "SessionStart.startup");
  const std::string token(text::trim(contents(paths::home() + "/canary-token")));
  CHECK(text::contains(start["hookSpecificOutput"]["additionalContext"].text(), token));
  hook(id, transcript, "UserPromptSubmit");
  CHECK(text::contains(hook(id, transcript, "Stop")["systemMessage"].text(), "token is missing"));
  const Value fresh = hook(os::random_hex(8), scratch.path("fresh.jsonl"), "SessionStart.clear");
  CHECK(text::contains(fresh["hookSpecificOutput"]["additionalContext"].text(), "Say hello."));
}

TEST_CASE("scan finds the levels of a recorded session, and its one compaction") {
  Value codes;
  for (const Finding& finding : scan(RECORDINGS "/transcripts/compact-auto.jsonl")) codes.push(finding.code);
  CHECK(text::listed(codes) == "budget_yellow, budget_orange, compact_soon, compacted");
}

TEST_CASE("a tool result is the first to know when the session started, if no line before it has a time") {
  const Workspace workspace(Config::load(), Wiring::Scope::detectors, {});
  Session session = workspace.open_trial();
  Line line;
  line.time = 5;
  line.records.emplace_back(ToolResult());
  session.read(line);
  CHECK(session.shown_facts()["started"].integer() == 5);
}
