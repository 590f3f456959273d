// Any stored state must load, take more lines, and load again.
#include "session/state.hpp"

#include "clients/registry.hpp"
#include "fuzz.hpp"
#include "session/health.hpp"
#include "util/fields.hpp"

using namespace canary;

void fuzz(std::string_view input) {
  auto state = from_value<SessionState>(parse_json(input).value_or(Value()));
  const auto decoder = default_client().decoder("", state.conversation.decoder);
  for (
      const char* text :
      {R"({"type":"assistant","uuid":"a","message":{"id":"m","content":[{"type":"tool_use","id":"t"}],"usage":{"input_tokens":9}}})",
       R"({"type":"user","uuid":"b","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]}})",
       R"({"type":"user","uuid":"c","message":{"content":"Go on."}})"}) {
    require(default_client().window(state.conversation.gauge.evidence(), state.window_settings, 0).size > 0);
    state.conversation.read(decoder->decode(text).value_or(Line()), false,
                            [&](Event event) { state.progress.follow(event); });
  }
  state.conversation.turn.judge_at({"Done."});
  state.conversation.decoder = decoder->save();
  require(text::length(state.notices.outbox.take(Audience::user, 100)) <= 100);
  require(!context_level(state.overview, state.overview.tokens, state.overview.window, false).empty());
  require(parse_json(to_json(to_value(state))).has_value());
}
