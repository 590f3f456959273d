#include "clients/claude/window.hpp"

#include "clients/claude/models.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

constexpr int64_t short_context = 200'000;
constexpr int64_t long_context = 1'000'000;
constexpr int64_t compact_margin = 33'000;
constexpr int64_t percent_margin = 20'000;
constexpr int64_t compact_slack = 1000;

Window from_setting(int64_t size, const std::string& set_by) {
  return {.size = size, .source = WindowSource::setting, .set_by = set_by};
}

Window expected_capacity(const WindowEvidence& evidence, const WindowSettings& settings, int64_t listed) {
  if (evidence.reported_size > 0) return {.size = evidence.reported_size, .source = WindowSource::client};
  if (settings.no_long_context) return from_setting(short_context, "CLAUDE_CODE_DISABLE_1M_CONTEXT");
  if (text::contains(text::lower(evidence.model), "[1m]"))
    return {.size = long_context, .source = WindowSource::model};
  if (text::lower(settings.model).ends_with("[1m]") && !evidence.model_is_reported)
    return from_setting(long_context, "the chosen model, " + settings.model);
  if (listed > 0) return {.size = listed, .source = WindowSource::model};
  if (settings.max_context > 0) return from_setting(settings.max_context, "CLAUDE_CODE_MAX_CONTEXT_TOKENS");
  return {.size = long_context, .guessed = true, .source = WindowSource::guess};
}

// It gives the most that the model can hold.
Window capacity(const WindowEvidence& evidence, const WindowSettings& settings, int64_t listed) {
  Window expected = expected_capacity(evidence, settings, listed);
  const int64_t held = std::max(evidence.peak, evidence.earlier_peak);
  if (held <= expected.size) return expected;
  const int64_t millions = (held - 1) / long_context + 1;
  return {.size = millions * long_context, .guessed = true, .source = WindowSource::readings};
}

// The client compacts within one of these, if the model can hold more. The likelier comes first.
std::vector<Window> compact_windows(const std::string& model, const WindowSettings& settings, int64_t usual) {
  if (!settings.auto_compact) return {};
  std::vector<Window> windows;
  const auto own = settings.by_model.find(model);
  Window chosen = own != settings.by_model.end() ? from_setting(own->second.size, own->second.set_by)
                                                 : from_setting(settings.compact_window, settings.set_by);
  const bool is_larger = chosen.size >= usual;
  if (chosen.size > 0) windows.push_back(std::move(chosen));
  // A percentage cancels the usual window.
  if (!is_larger && settings.compact_percent == 0)
    windows.push_back({.size = usual, .source = WindowSource::model});
  return windows;
}

Window choose(const WindowEvidence& evidence, const WindowSettings& settings, int64_t configured) {
  if (configured > 0 && configured >= evidence.peak)
    return {.size = configured, .source = WindowSource::config};
  const std::string model = plain_model_name(evidence.model);
  const ModelLimits limits = limits_of(model);
  Window window = capacity(evidence, settings, limits.size);

  bool outgrown = configured > 0;
  for (Window& smaller : compact_windows(model, settings, limits.compact_window)) {
    if (smaller.size > window.size) break;
    // One large result can carry a session past the size that the user chose, before the client compacts.
    const int64_t slack = smaller.source == WindowSource::setting ? smaller.size / 10 : 0;
    if (smaller.size + slack >= evidence.peak) {
      smaller.guessed = window.guessed;
      window = std::move(smaller);
      break;
    }
    outgrown = true;
  }
  return outgrown ? Window{.size = window.size, .guessed = window.guessed, .source = WindowSource::readings}
                  : window;
}

std::optional<int64_t> compact_point(int64_t window, int64_t percent) {
  int64_t tokens = window - compact_margin;
  if (percent > 0) tokens = std::min(tokens, (window - percent_margin) / 100 * percent);
  return unless_zero(std::max<int64_t>(tokens, 0));
}

}  // namespace

Window find_window(const WindowEvidence& evidence, const WindowSettings& settings, int64_t configured) {
  Window window = choose(evidence, settings, configured);
  if (settings.auto_compact && !window.guessed)
    window.compact_at = compact_point(window.size, settings.compact_percent);
  // The table has only assumed that window, and the client would have compacted by now.
  const bool is_assumed =
      window.source == WindowSource::model && !evidence.model_is_reported && window.size < long_context;
  if (is_assumed && evidence.outlived > window.compact_at.value_or(INT64_MAX) + compact_slack)
    return {.size = long_context, .guessed = true, .source = WindowSource::readings};
  return window;
}

}  // namespace canary::claude
