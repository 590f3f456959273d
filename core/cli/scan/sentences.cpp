#include "cli/scan/sentences.hpp"

#include <set>

#include "cli/scan/tables.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using Verdict = Comparison::Verdict;

std::string day(int64_t time) {
  return os::local_time(time, "%Y-%m-%d");
}

std::string in_prose(const std::vector<std::string>& items) {
  std::string out;
  for (size_t i = 0; i < items.size(); ++i)
    out += (i == 0 ? "" : i + 1 < items.size() ? ", " : " and ") + items[i];
  return out;
}

std::string say_verdicts(const std::string& when, int64_t sessions,
                         const std::array<Comparison, measures.size()>& comparisons) {
  constexpr auto verdicts =
      std::to_array<std::pair<Verdict, const char*>>({{Verdict::more, "more "},
                                                      {Verdict::fewer, "fewer "},
                                                      {Verdict::no_change, "no clear change in "},
                                                      {Verdict::too_few, "too little data on "}});
  std::string out;
  for (const auto& [verdict, words] : verdicts) {
    std::vector<std::string> names;
    for (size_t i = 0; i < measures.size(); ++i) {
      if (comparisons.at(i).verdict() == verdict) names.push_back(text::lower(measures.at(i).name));
    }
    if (!names.empty()) out += (out.empty() ? "" : "; ") + (words + in_prose(names));
  }
  const bool is_worse = std::ranges::count(comparisons, Verdict::more, &Comparison::verdict) > 0;
  return text::format("{} ({}): {}.{}", when, counted(sessions, "session"), out,
                      is_worse ? " That need not be the cause: the hard part often comes late." : "");
}

std::string say_largest_before(int64_t line, const Profile& session) {
  const auto found = std::ranges::find_if(session.largest, [&](const Share& one) { return one.line < line; });
  if (found == session.largest.end()) return "";
  const Share& result = *found;
  return text::format("Largest result, ~{} tokens: {}", rough(result.tokens),
                      describe(result, session.folder));
}

std::string say_rewrites(const Tallies& rewrites) {
  Value causes;
  for (const auto& [cause, words] : {std::pair{"pause", "after a pause"},
                                     {"model", "after a switch of model"},
                                     {"other", "for another reason"}}) {
    if (const auto found = rewrites.find(cause); found != rewrites.end())
      causes.push(text::format("{} {} ({})", counted(found->second.count, "time"), words,
                               rough(found->second.tokens)));
  }
  return causes.null() ? ""
                       : " A large context was written into the cache again " + text::listed(causes) + ".";
}

}  // namespace

std::string say_scope(const Report& report) {
  int64_t first = INT64_MAX;
  int64_t last = 0;
  for (const Profile& session : report.sessions) {
    if (session.started > 0) first = std::min(first, session.started);
    last = std::max(last, session.active);
  }
  std::string out = counted(report.main_sessions, "session");
  if (report.subagents > 0) out += " and " + counted(report.subagents, "subagent");
  if (report.only_with_findings) out += " with findings";
  if (first <= last)
    out += day(first) == day(last) ? " on " + day(first) : " from " + day(first) + " to " + day(last);
  if (report.damaged > 0) out += text::format(". {} had unreadable lines", text::grouped(report.damaged));
  return out + ".";
}

std::string say_totals(const Report& report) {
  const int64_t slipped = report.count([](const Profile& session) { return !session.slips.empty(); });
  const int64_t quiet = report.count(&Profile::is_quiet);
  const int64_t full = std::ssize(report.sessions) - slipped - quiet;
  if (slipped + full == 0) return "Nothing that canary looks for.";
  std::string out =
      slipped == 0 ? "The model made no slip that canary looks for."
                   : text::format("The model slipped {} in {}.",
                                  counted(total_of(report.slips).count, "time"), counted(slipped, "session"));
  if (full > 0)
    out += text::format(" {} filled much of the window.", counted(full, slipped > 0 ? "other" : "session"));
  return out;
}

std::string say_instructions(const Report& report) {
  const int64_t assumed = report.count(&Profile::assumed_instructions);
  const int64_t lost = report.count(&Profile::lost_instructions);
  std::string out;
  if (assumed > 0) {
    out = counted(assumed, "transcript") +
          " did not record the instructions, so the project's present files were used. ";
    if (!report.rules.empty()) out += "A rule may be newer than the session that broke it. ";
  }
  if (lost > 0)
    out += "In " + counted(lost, "session") + " the project's rules went unchecked, as its folder is gone.";
  return std::string(text::trim(out));
}

std::string say_fill(const Report& report) {
  if (report.fill.total() == 0) return "No session has a usage reading.";
  return text::format("{} tokens came in, as measured. Figures with ~ are estimates.{}",
                      text::grouped(report.fill.total()), say_rewrites(report.rewrites));
}

std::string say_saving(const Change& change, const Report& report) {
  if (change.is_of_cache) return text::format("up to {} tokens of cache writes", rough(change.saves));
  return text::format("up to {} tokens ({})", rough(change.saves),
                      percent(change.saves, report.fill.total()));
}

std::string say_rates() {
  return "Slips are per 100 turns and calls, errors per 100 calls, interrupts per 100 turns. "
         "Counts are in brackets. A dash means too few for a rate.";
}

std::vector<std::string> say_trends(const Trends& trends) {
  const std::string large = rough(band_starts[Trends::first_large_band]) + " tokens";
  const int64_t compacted = trends.by_compaction[0].sessions;
  return {trends.large_sessions == 0
              ? "No session went above " + large + "."
              : say_verdicts("Above " + large, trends.large_sessions, trends.when_large),
          compacted == 0 ? "No session was compacted."
                         : say_verdicts("After a compaction", compacted, trends.when_compacted)};
}

std::vector<std::string> commands_to_enforce(const Report& report, size_t most_rules) {
  std::vector<std::string> commands;
  for (const auto& [_, rule] : most_broken(report, most_rules)) {
    const std::string command = "canary rules --toml " + text::shell_quote(rule.file);
    if (os::file_info(rule.file) && std::ranges::count(commands, command) == 0) commands.push_back(command);
  }
  return commands;
}

std::string say_title(const Profile& session) {
  return (session.is_subagent ? "Subagent: " : "") + (session.title.empty() ? "(no prompt)" : session.title);
}

std::string say_facts(const Profile& session) {
  std::string out = session.started > 0 ? day(session.started) + " · " : "";
  if (!session.project.empty()) out += session.project + " · ";
  out += short_name(session);
  if (session.peak > 0) {
    out += text::format(" · peak {} ({}{})", text::grouped(session.peak), session.window_guessed ? "~" : "",
                        percent(session.peak, session.window));
  }
  if (session.compactions > 0) out += " · " + counted(session.compactions, "compaction");
  return out;
}

std::string say_place(const Incident& incident) {
  return text::format("line {}{}", incident.line, incident.agent.empty() ? "" : ", in a subagent");
}

std::vector<Incident> incidents_of(const Profile& session, size_t most) {
  std::vector<Incident> firsts;
  std::vector<Incident> others;
  std::set<std::string> seen;
  for (const Incident& slip : session.slips)
    (seen.insert(slip.says).second ? firsts : others).push_back(slip);
  std::ranges::stable_sort(firsts, std::greater(), &Incident::severity);
  firsts.insert(firsts.end(), others.begin(), others.end());
  firsts.resize(std::min(firsts.size(), most));
  if (session.level && firsts.size() < most) {
    firsts.push_back(*session.level);
    firsts.back().evidence = say_largest_before(session.level->line, session);
  }
  std::ranges::stable_sort(firsts, {}, &Incident::line);
  return firsts;
}

std::string say_left_out(const Profile& session, size_t shown) {
  const int64_t more = total_of(session.slip_counts).count - static_cast<int64_t>(shown);
  return more > 0 ? text::format("and {} more", text::grouped(more)) : "";
}

}  // namespace canary::cli
