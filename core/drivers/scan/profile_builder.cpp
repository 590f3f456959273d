#include "drivers/scan/profile_builder.hpp"

#include "drivers/scan/words.hpp"
#include "os/files.hpp"
#include "session/session.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_points = 120;
constexpr size_t most_slips = 200;
constexpr size_t most_compactions = 200;
constexpr size_t most_rules = 200;
constexpr size_t most_largest = 10;

void count_in(Tallies& tallies, const Finding& finding) {
  Tally& tally = tallies[finding.code];
  ++tally.count;
  tally.means =
      finding.about["means"].is_text() ? finding.about["means"].text() : "Found by " + finding.detector;
}

int64_t tokens_of(const Session& session) {
  return session.state().conversation.gauge.tokens();
}

// Of each two points the higher stays, so that no peak is lost.
void halve(Curve& curve) {
  const size_t half = curve.readings.size() / 2;
  for (size_t i = 0; i < half; ++i) {
    const size_t higher = 2 * i + (curve.readings[2 * i] > curve.readings[2 * i + 1] ? 0 : 1);
    curve.lines[i] = curve.lines[higher];
    curve.readings[i] = curve.readings[higher];
  }
  curve.lines.resize(half);
  curve.readings.resize(half);
}

}  // namespace

bool is_silent_repeat(const Finding& finding) {
  return finding.about["class"].is("slip") && finding.severity == Severity::debug && finding.repeat;
}

ProfileBuilder::ProfileBuilder(bool with_details) : with_details_(with_details) {
  profile_.by_size.resize(band_starts.size());
  profile_.by_compaction.resize(2);
}

void ProfileBuilder::add_line(const Line& line, const Session& session) {
  profile_.active = std::max(profile_.active, line.time.value_or(0));
  profile_.unread_calls += std::ranges::count_if(
      line.records, [](const Record& one) { return std::holds_alternative<UnreadCall>(one); });
  if (!line.agent.empty()) return;
  if (const auto* output = line.find<ModelOutput>())
    rewrites_.add(*output, line.time.value_or(0), profile_.rewrites);
  if (line.find<CompactionMark>() != nullptr) rewrites_.note_compaction();
  if (const auto* base = line.find<Base>()) profile_.goes_on = base->is_same_session;
  if (line.has_unseen_past || line.find<Base>() != nullptr) fill_.note_unseen_past();
  if (const auto* title = line.find<Title>())
    name(title->by_person ? Namer::person : Namer::client, title->text);
  if (const auto* command = line.find<Aside>()) name(Namer::prompt, command->text);
  if (const auto* user = line.find<UserTurn>(); user != nullptr && user->interrupts)
    count({.turns = 1, .interrupts = 1}, tokens_of(session), line.number.value_or(0));
}

void ProfileBuilder::add_event(const Event& event, const Session& session) {
  if (const auto* prompt = event.as<Prompt>(); prompt != nullptr && prompt->origin == Origin::person)
    name(event.agent.empty() ? Namer::prompt : Namer::subagent_prompt, prompt->text);
  if (const auto* given = event.as<Instructions>(); given != nullptr && given->source == "file") {
    if (given->assumed) profile_.assumed_instructions = true;
    // The user's own file says nothing of the project's.
    if (!given->assumed || session.state().project.starts_with(os::parent_of(given->path.value_or(""))))
      has_instructions_ = true;
  }
  if (!event.agent.empty()) return;

  const int64_t line = event.line.value_or(0);
  if (const auto* usage = event.as<Usage>()) {
    add_reading(line, usage->tokens);
    add_shares(session);
  } else if (const auto* result = event.as<ToolResult>()) {
    count({.calls = 1, .errors = result->error && !result->refused ? 1 : 0}, tokens_of(session), line);
  } else if (const auto* reply = event.as<Reply>(); reply != nullptr && reply->ends_turn()) {
    count({.turns = 1}, tokens_of(session), line);
  } else if (event.as<Compaction>() != nullptr && profile_.curve.compactions.size() < most_compactions) {
    profile_.curve.compactions.push_back(line);
  }
}

void ProfileBuilder::add_alarm(const Alarm& alarm) {
  const Finding& finding = alarm.finding;
  if (finding.is_level()) {
    add_level(alarm);
  } else if (finding.is_setup() || finding.is_halt()) {
    count_in(profile_.setup_counts, finding);
  } else if (finding.severity != Severity::debug || is_silent_repeat(finding)) {
    add_slip(alarm);
  }
}

Profile ProfileBuilder::finish(const Scanned& scanned) {
  const Facts& facts = scanned.facts;
  const Value& summary = scanned.summary;
  const Secrets& secrets = scanned.secrets;
  profile_.title = title_from(secrets.redact(title_));
  profile_.largest.mask(secrets);
  profile_.fill = fill_.finish(secrets);
  profile_.path = summary["path"].text();
  profile_.folder = secrets.redact(facts.project);
  profile_.project = secrets.redact(project_name(facts.repository));
  profile_.model = excerpt(secrets.redact(facts.model));
  profile_.is_subagent = !facts.agent.empty();
  profile_.lost_instructions = !has_instructions_ && !facts.project.empty() && !os::file_info(facts.project);
  profile_.started = facts.started.value_or(0);
  profile_.window = facts.window.size;
  profile_.window_guessed = facts.window.guessed;
  profile_.peak = summary["peak_tokens"].integer();
  profile_.turns = summary["prompts"].integer();
  profile_.compactions = summary["compactions"].integer();
  profile_.skipped_lines = summary["skipped_lines"].integer();
  for (const auto& [_, status] : scanned.status) {
    if (status["levels"].is_table()) profile_.curve.levels = status["levels"];
  }
  return std::move(profile_);
}

void ProfileBuilder::name(Namer namer, std::string_view words) {
  // The first prompt counts, but the latest title.
  if (namer < namer_ || (namer == namer_ && namer <= Namer::prompt)) return;
  std::string opening = opening_of(words);
  if (opening.empty()) return;
  title_ = std::move(opening);
  namer_ = namer;
}

void ProfileBuilder::add_level(const Alarm& alarm) {
  const Finding& finding = alarm.finding;
  if (!finding.repeat) count_in(profile_.level_counts, finding);
  if (finding.severity == Severity::debug) return;
  const std::optional<Incident>& gravest = profile_.level;
  if (!gravest ||
      std::pair(finding.severity, alarm.tokens.value_or(0)) > std::pair(gravest->severity, gravest->tokens))
    profile_.level = retell(alarm);
}

void ProfileBuilder::add_slip(const Alarm& alarm) {
  const Finding& finding = alarm.finding;
  count_in(profile_.slip_counts, finding);
  if (profile_.slips.size() < most_slips) profile_.slips.push_back(retell(alarm));
  if (alarm.agent.empty()) count({.slips = 1}, alarm.tokens.value_or(0), alarm.line.value_or(0));

  const Value& fields = finding.fields;
  const std::string& says = fields["says"].text();
  if (says.empty()) return;  // A finding that has these words is about a rule.
  if (profile_.rules.size() < most_rules || profile_.rules.contains(says))
    ++profile_.rules.try_emplace(says, BrokenRule{fields["file"].text(), fields["line"].integer()})
          .first->second.count;
}

void ProfileBuilder::add_shares(const Session& session) {
  for (const Share& share : session.state().conversation.ledger.shares()) {
    if (share.source == Source::result) profile_.largest.offer(share, most_largest);
    if (with_details_) fill_.add(share, session.state(), session.runner().secrets());
  }
}

void ProfileBuilder::add_reading(int64_t line, int64_t tokens) {
  Curve& curve = profile_.curve;
  if (curve.readings.empty() || readings_in_point_ >= readings_per_point_) {
    if (curve.readings.size() >= most_points) {
      halve(curve);
      readings_per_point_ *= 2;
    }
    curve.lines.push_back(line);
    curve.readings.push_back(tokens);
    readings_in_point_ = 0;
  }
  ++readings_in_point_;
  if (tokens < curve.readings.back()) return;
  curve.lines.back() = line;
  curve.readings.back() = tokens;
}

// What happens while the size of the context is unknown is left out.
void ProfileBuilder::count(const Stretch& what, int64_t tokens, int64_t line) {
  if (tokens <= 0) return;
  const auto band = std::ranges::upper_bound(band_starts, tokens) - band_starts.begin() - 1;
  profile_.by_size[static_cast<size_t>(band)] += what;
  const auto& compactions = profile_.curve.compactions;
  profile_.by_compaction[!compactions.empty() && line > compactions.front() ? 1 : 0] += what;
}

}  // namespace canary
