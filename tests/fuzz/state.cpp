// Any stored state must load, take more lines, and load again.
#include "session/state.hpp"

#include "fuzz.hpp"
#include "session/verdict.hpp"
#include "util/fields.hpp"

using namespace canary;

void fuzz(std::string_view input) {
  SessionState state;
  from_value(parse_json(input).value_or(Value()), state);
  for (
      const char* text :
      {R"({"type":"assistant","uuid":"a","message":{"id":"m","content":[{"type":"tool_use","id":"t"}],"usage":{"input_tokens":9}}})",
       R"({"type":"user","uuid":"b","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]}})",
       R"({"type":"user","uuid":"c","message":{"content":"Go on."}})"}) {
    require(claude::find_window(state.conversation.gauge, state.window_settings, 0).size > 0);
    claude::Line line;
    if (!claude::parse_line(text, line)) line = {};
    state.conversation.read(std::move(line), false, [&](Value event) { state.progress.read(event); });
  }
  state.conversation.turn.stop("Done.");
  require(text::length(state.outbox.take("user", 100)) <= 100);
  require(!context_level(state.summary, state.summary.tokens, state.summary.window, false).empty());
  require(parse_json(to_json(to_value(state))).has_value());
}
