#include "cli/scan/report.hpp"

#include "os/files.hpp"
#include "util/fields.hpp"

namespace canary::cli {
namespace {

constexpr size_t most_largest = 10;

// The gravest slip counts first, then the kinds of slip and their number, and then how full the context got.
auto need_of_attention(const Profile& session) {
  Severity gravest = Severity::debug;
  for (const Incident& slip : session.slips) gravest = std::max(gravest, slip.severity);
  return std::tuple(gravest, session.slip_counts.size(), total_of(session.slip_counts).count,
                    session.level ? session.level->severity : Severity::debug, session.compactions,
                    session.active);
}

void add_up(BrokenRules& sum, const BrokenRules& more) {
  for (const auto& [says, rule] : more) {
    const auto [place, is_new] = sum.emplace(says, rule);
    if (is_new) continue;
    BrokenRule& known = place->second;
    // The command that enforces a rule needs a copy of the file that still exists.
    const BrokenRule& copy = os::file_info(known.file) ? known : rule;
    known = {copy.file, copy.line, known.count + rule.count, known.sessions + 1};
  }
}

}  // namespace

void Report::add(Profile profile) {
  if (!profile.goes_on) ++(profile.is_subagent ? subagents : main_sessions);
  if (profile.skipped_lines > 0 || profile.unread_calls > 0) ++damaged;
  add_up(slips, profile.slip_counts);
  add_up(levels, profile.level_counts);
  add_up(setup, profile.setup_counts);
  add_up(rules, profile.rules);
  fill.add(profile.fill);
  add_up(rewrites, profile.rewrites);
  trends.add(profile);

  const Tallies& sources = profile.fill.sources;
  if (const auto start_up = sources.find(std::string(name_of(Source::start_up))); start_up != sources.end())
    start_ups.push_back(start_up->second.tokens);
  for (const Share& result : profile.largest)
    largest.push_back({result, short_name(profile), profile.folder});
  std::ranges::stable_sort(largest, std::greater(), [](const LargeResult& one) { return one.share.tokens; });
  largest.resize(std::min(largest.size(), most_largest));
  sessions.push_back(std::move(profile));
}

void Report::rank() {
  std::ranges::stable_sort(sessions, std::greater(), need_of_attention);
  std::ranges::sort(start_ups);
  // A subagent has no figures of its own, so a quiet one has nothing to show.
  std::erase_if(sessions, [](const Profile& session) {
    return (session.is_subagent || session.goes_on) && session.is_quiet();
  });
}

std::vector<std::pair<std::string, BrokenRule>> most_broken(const Report& report, size_t most) {
  std::vector<std::pair<std::string, BrokenRule>> ranked(report.rules.begin(), report.rules.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& rule) { return rule.second.count; });
  ranked.resize(std::min(ranked.size(), most));
  return ranked;
}

std::string short_name(const Profile& session) {
  const std::string name = os::stem_of(session.path);
  return name.size() == 36 && name[8] == '-' ? std::string(text::short_id(name)) : name;
}

}  // namespace canary::cli
