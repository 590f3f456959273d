#include "drivers/scan/chart.hpp"

#include "model/abi.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_points = 400;
constexpr size_t most_marks = 200;

}  // namespace

void Chart::add_event(const Event& event, const Facts& facts) {
  const int64_t tokens = facts.tokens.value_or(0);
  const auto* reply = event.as<Reply>();
  if (tokens > 0 && (event.as<ToolCall>() != nullptr || (reply != nullptr && !reply->tool_call)))
    ++bands_[tokens / band].first;
  if (event.as<Compaction>() != nullptr && series_[event.agent].cuts.size() < most_marks)
    series_[event.agent].cuts.push(event.line);
  if (event.as<Usage>() == nullptr) return;

  Series& series = series_[event.agent];
  // Of the readings that share a point the highest stays, so that no peak is lost.
  auto& points = series.points;
  if (points.empty() || series.in_last++ >= series.stride) points.emplace_back(0, 0), series.in_last = 1;
  if (tokens >= points.back().second) points.back() = {event.line.value_or(0), tokens};
  if (points.size() <= most_points) return;
  for (size_t i = 0; i < most_points / 2; ++i)
    points[i] = points[2 * i + (points[2 * i].second > points[2 * i + 1].second ? 0 : 1)];
  points.erase(points.begin() + most_points / 2, points.end() - 1);
  series.stride *= 2;
}

void Chart::add_alarm(const Alarm& alarm) {
  const Finding& finding = alarm.finding;
  if (finding.severity == Severity::debug) return;
  counts_.field(finding.code) = counts_[finding.code].integer() + 1;
  // That a level comes with a large context would be no news.
  const bool slip = !finding.code.starts_with("budget_") && finding.code != "compact_soon";
  if (slip && alarm.tokens) ++bands_[*alarm.tokens / band].second;
  if ((finding.repeat && !slip) || findings_.size() >= most_marks) return;
  Value& kept = findings_.push(to_abi(alarm));
  kept.field("message") = text::clip(finding.message, 1000);
  kept.remove("fields");
}

Value Chart::finish(const Scanned& scanned) const {
  const Facts& facts = scanned.facts;
  Value out = scanned.summary;
  out.field("window") = facts.window.size;
  out.field("window_guessed") = facts.window.guessed;
  out.add("agent", facts.agent);
  out.add("project", facts.project);
  out.add("model", facts.model);
  out.add("started", facts.started);
  out.add("status", scanned.status);
  out.add("findings", findings_);
  out.add("counts", counts_);
  for (const auto& [index, band_counts] : bands_)
    out.field("bands").push(Value::list({index, band_counts.first, band_counts.second}));
  const auto series = series_.find(facts.agent);
  if (series == series_.end()) return out;
  out.add("cuts", series->second.cuts);
  for (const auto& [line, tokens] : series->second.points) {
    out.field("points").push(Value::list({line, tokens}));
    out.field("peak") = std::max(out["peak"].integer(), tokens);
  }
  return out;
}

}  // namespace canary
