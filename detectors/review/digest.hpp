// What the reviewing model is told of a turn. Each part has a fixed room, in characters.
#pragma once

#include <canary/sdk.hpp>
#include <string>
#include <vector>

namespace review {

namespace text = canary::text;
using Lines = std::vector<std::string>;

inline constexpr size_t prompt_room = 1500;
inline constexpr size_t earlier_room =
    300;  // Each earlier prompt has this much, and so has the reply before.
inline constexpr size_t most_prompts = 6;
inline constexpr size_t rules_room = 1000;
inline constexpr size_t steps_room = 7000;
inline constexpr size_t written_room = 600;
inline constexpr size_t reply_room = 2500;

// The secrets go first, because clipping could cut one in two. A line break could forge a step.
inline std::string in_short(std::string_view words, size_t room) {
  return text::one_line(canary::typed::mask(text::clip(words, 20'000)), room);
}

inline std::string outcome_of(canary::typed::Event result) {
  if (result.refused()) return "[refused] " + in_short(result.text(), 200);
  if (result.action() != "command") return result.error() ? "[error] " + in_short(result.text(), 120) : "";
  const canary::typed::Run run = canary::typed::verdict();
  const std::string_view outcome = run.outcome() != canary::typed::Outcome::unknown
                                       ? canary::typed::name_of(run.outcome())
                                   : result.error() ? "error"
                                                    : "ran";
  const bool has_passed = run.outcome() == canary::typed::Outcome::passed;
  return "[" + std::string(outcome) + "] " +
         (has_passed ? in_short(run.tally(), 80) : in_short(result.text(), 400));
}

// `written` is what a write has put into its file.
inline std::string step_of(canary::typed::Event result, std::string_view written, std::string_view project) {
  const std::string target = text::replace(result.delegates().empty() ? result.target() : result.delegates(),
                                           std::string(project) + "/", "");
  std::string step =
      std::string(result.action() == "command" ? "$" : result.tool()) + " " + in_short(target, 200);
  if (!written.empty()) step.append(": ").append(written);
  const std::string outcome = result.delegates().empty() ? outcome_of(result) : in_short(result.text(), 300);
  return outcome.empty() ? step : step + " => " + outcome;
}

// In a long turn, the earliest steps lose their details first. Then those in the middle go.
inline void keep_within_room(Lines& steps) {
  constexpr size_t brief = 140;
  constexpr size_t kept_whole = 6;
  constexpr size_t kept_first = 4;
  const auto is_too_long = [&] { return text::join(steps, "\n").size() > steps_room; };
  for (size_t i = 0; i + kept_whole < steps.size() && is_too_long(); ++i)
    steps[i] = text::clip(steps[i], brief);
  while (steps.size() > kept_first + kept_whole && is_too_long()) {
    steps.erase(steps.begin() + kept_first);
    steps[kept_first] = "(some steps are left out)";
  }
}

inline std::string section(std::string_view title, const Lines& lines) {
  return lines.empty() ? "" : "## " + std::string(title) + "\n- " + text::join(lines, "\n- ") + "\n";
}

inline std::string digest_of(const Lines& earlier, const Lines& prompts, const Lines& steps,
                             std::string_view reply) {
  Lines rules;
  for (const canary::View rule : canary::typed::unchecked_rules()) {
    if (text::join(rules, "").size() < rules_room) rules.push_back(in_short(rule.text(), 200));
  }
  return section("Rules", rules) + section("Earlier", earlier) + section("Prompt", prompts) +
         section("Steps", steps) + section("Reply", {in_short(reply, reply_room)});
}

// A quote may leave words out, but each of its pieces must be there. Case, spaces and marks do not count.
inline bool is_quoted_from(std::string_view digest, std::string_view quote) {
  const auto plain = [](std::string_view words) {
    return text::join(text::split(text::lower(words), " \n`*\"'\\"), "");
  };
  const std::string source = plain(digest);
  const std::string pieces = text::replace(text::replace(plain(quote), "…", "\n"), "...", "\n");
  size_t longest = 0;
  for (const std::string_view piece : text::split(pieces, "\n")) {
    if (!text::contains(source, piece)) return false;
    longest = std::max(longest, piece.size());
  }
  return longest >= 6;
}

}  // namespace review
