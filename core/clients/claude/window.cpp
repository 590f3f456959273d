#include "clients/claude/window.hpp"

#include <charconv>

#include "clients/claude/settings.hpp"
#include "config/built_in.hpp"
#include "config/toml.hpp"
#include "os/system.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

constexpr int64_t short_context = 200'000;
constexpr int64_t long_context = 1'000'000;
constexpr int64_t least_compact_window = 100'000;
constexpr int64_t compact_margin = 33'000;
constexpr int64_t percent_margin = 20'000;

int64_t to_number(std::string_view text) {
  int32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::max(number, 0);
}

bool to_flag(std::string_view text) {
  const std::string word = text::lower(text);
  return word == "1" || word == "true" || word == "yes" || word == "on";
}

// This is what the model table says. A number is 0 where it says nothing.
struct Row {
  int64_t size = 0;
  int64_t compact_window = 0;
};

// Each row is paired with a part of a model's name.
std::vector<std::pair<std::string, Row>> read_model_table() {
  std::vector<std::pair<std::string, Row>> rows;
  const Value table = parse_toml(built_in("config/models.toml"));
  for (const auto& [_, row] : table["models"]) {
    for (const auto& [unused, name] : row["names"])
      rows.emplace_back(name.text(), Row{row["size"].integer(), row["compact_window"].integer()});
  }
  return rows;
}

Row find_row(const std::string& model) {
  static const auto rows = read_model_table();
  const auto found =
      std::ranges::find_if(rows, [&](const auto& row) { return text::contains(model, row.first); });
  return found == rows.end() ? Row() : found->second;
}

// It gives the most that the model can hold.
Window capacity(const WindowEvidence& evidence, const WindowSettings& settings, const Row& row) {
  if (evidence.reported_size > 0) return {evidence.reported_size, false};
  if (settings.no_long_context) return {short_context, false};
  if (text::contains(evidence.model, "[1m]") || (settings.long_context && !evidence.model_is_reported)) {
    return {long_context, false};
  }
  if (row.size > 0) return {row.size, false};
  if (settings.max_context > 0) return {settings.max_context, false};
  return {long_context, true};
}

}  // namespace

WindowSettings WindowSettings::read(const std::string& project) {
  const Value settings = effective_settings(project);
  const auto variable = [&](const char* name) {
    const std::string own = os::variable(name);
    const Value& set = settings["env"][name];
    return !own.empty() || set.null() ? own : set.is_text() ? set.text() : to_json(set);
  };
  WindowSettings out;
  // The client ignores a setting that is too small, but raises a variable that is.
  if (const int64_t window = settings["autoCompactWindow"].integer(); window >= least_compact_window) {
    out.compact_window = window;
  }
  if (const int64_t window = to_number(variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")); window > 0) {
    out.compact_window = std::max(window, least_compact_window);
  }
  const int64_t percent = to_number(variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"));
  out.compact_percent = percent <= 100 ? percent : 0;
  out.max_context = to_number(variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS"));
  out.auto_compact = (settings["autoCompactEnabled"].null() || settings["autoCompactEnabled"].flag()) &&
                     !to_flag(variable("DISABLE_AUTO_COMPACT")) && !to_flag(variable("DISABLE_COMPACT"));
  out.no_long_context = to_flag(variable("CLAUDE_CODE_DISABLE_1M_CONTEXT"));
  const std::string model = variable("ANTHROPIC_MODEL");
  out.long_context = (model.empty() ? settings["model"].text() : model).ends_with("[1m]");
  return out;
}

Window find_window(const WindowEvidence& evidence, const WindowSettings& settings, int64_t configured) {
  const Row row = find_row(evidence.model);
  const Window most = capacity(evidence, settings, row);

  int64_t lowered = settings.compact_window;
  if (lowered == 0 && settings.compact_percent == 0) lowered = row.compact_window;
  if (!settings.auto_compact || lowered > most.size) lowered = 0;

  // They are in order of trust. If the session has used more tokens than one holds, the next one is taken.
  const int64_t rounded_peak = (evidence.peak / long_context + 1) * long_context;
  const std::array<Window, 5> candidates{
      {{configured, false}, {lowered, most.guessed}, most, {long_context, true}, {rounded_peak, true}}};
  Window window = *std::ranges::find_if(candidates, [&](const Window& candidate) {
    return candidate.size > 0 && candidate.size >= evidence.peak;
  });

  if (window.guessed || !settings.auto_compact) return window;
  int64_t compact_at = window.size - compact_margin;
  if (settings.compact_percent > 0)
    compact_at = std::min(compact_at, (window.size - percent_margin) / 100 * settings.compact_percent);
  if (compact_at > 0) window.compact_at = compact_at;
  return window;
}

}  // namespace canary::claude
