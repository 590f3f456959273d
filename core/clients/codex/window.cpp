#include "clients/codex/window.hpp"

#include "clients/codex/settings.hpp"
#include "clients/window.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

constexpr int64_t usual_window = 258'400;
constexpr const char* limit_key = "model_auto_compact_token_limit";

}  // namespace

Value window_settings(const std::string& project) {
  const Value config = effective_config(project);
  // Another scope leaves out a part of the context that the transcript does not tell.
  const Value& scope = config[text::format("{}_scope", limit_key)];
  return Value::table({{"limit", scope.null() || scope.is("total") ? config[limit_key].integer() : 0},
                       {"model", config["model"]}});
}

Window find_window(const WindowEvidence& evidence, const Value& settings, int64_t configured) {
  const bool guessed = evidence.reported_size == 0;
  Window window{guessed ? std::max(usual_window, evidence.peak) : evidence.reported_size, guessed};
  window.source = guessed ? WindowSource::guess : WindowSource::client;
  // Codex reports 95 % of what the model holds, and compacts at 90 % of that whole.
  if (!guessed) window.compact_at = window.size * 90 / 95;

  // A session passes the limit just before it is compacted. If it is far beyond, the limit is not its own.
  const int64_t limit = settings["limit"].integer();
  if (limit > 0 && limit < window.compact_at.value_or(window.size) && evidence.peak <= limit + limit / 4)
    window = {limit, false, limit, WindowSource::setting, text::format("`{}` in config.toml", limit_key)};
  return with_configured(window, configured, evidence);
}

}  // namespace canary::codex
