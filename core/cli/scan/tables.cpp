#include "cli/scan/tables.hpp"

#include "drivers/scan/words.hpp"
#include "os/files.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using Holds = Table::Holds;
using text::grouped;

constexpr auto source_labels = std::to_array<std::pair<Source, const char*>>(
    {{Source::start_up, "Start-up: system prompt, tools, instructions"},
     {Source::carried, "Already there when the transcript began"},
     {Source::restart, "After compactions: start-up and summary"},
     {Source::prompts, "Your prompts"},
     {Source::replies, "Replies, with their thinking and edits"},
     {Source::other, "Added by the client: reminders, skills, changed files"}});

std::string estimated(int64_t tokens) {
  return "~" + grouped(tokens);
}

// The folder tells the files of two projects apart.
std::string place_of(const BrokenRule& rule) {
  if (rule.line == 0) return "canary.toml";
  if (rule.file.empty()) return "instructions";
  return text::format("{}/{}:{}", os::name_of(os::parent_of(rule.file)), os::name_of(rule.file), rule.line);
}

std::string band_name(size_t band) {
  if (band == 0) return "under " + rough(band_starts[1]);
  if (band + 1 == band_starts.size()) return "over " + rough(band_starts.back());
  return rough(band_starts.at(band)) + " to " + rough(band_starts.at(band + 1));
}

void add_trend(Table& table, const std::string& name, const Trends& trends, const Trends::Row& row) {
  if (row.sessions == 0) return;
  auto& cells = table.rows.emplace_back(
      std::vector{name, grouped(row.sessions), grouped(row.sum.turns), grouped(row.sum.calls)});
  for (size_t i = 0; i < measures.size(); ++i) {
    const int64_t events = row.sum.*measures.at(i).events;
    const auto rate = trends.rate(row, i);
    const bool is_tiny = events > 0 && rate < 0.05;
    const std::string shown = !rate ? "–" : is_tiny ? "<0.1" : text::format("{:.1f}", *rate);
    cells.push_back(text::format("{} ({})", shown, grouped(events)));
  }
}

}  // namespace

Table findings_table(std::initializer_list<const Tallies*> counts_by_code) {
  Table table{{{"Times"}, {"Sessions"}, {"What happened", Holds::words}, {"Code", Holds::names}}};
  for (const Tallies* counts : counts_by_code) {
    std::vector<std::pair<std::string, Tally>> kinds(counts->begin(), counts->end());
    std::ranges::stable_sort(kinds, std::greater(), [](const auto& kind) { return kind.second.count; });
    for (const auto& [code, tally] : kinds)
      table.rows.push_back({grouped(tally.count), grouped(tally.sessions), tally.means, code});
  }
  return table;
}

Table rules_table(const Report& report, size_t most) {
  Table table{{{"Times"}, {"Sessions"}, {"Rule that was broken", Holds::words}, {"From", Holds::names}}};
  for (const auto& [says, rule] : most_broken(report, most))
    table.rows.push_back({grouped(rule.count), grouped(rule.sessions), excerpt(says), place_of(rule)});
  return table;
}

Table fill_table(const Fill& fill, size_t most_tools) {
  Table table{{{"Tokens"}, {"Share", Holds::share}, {"Source", Holds::words}}};
  const int64_t total = fill.total();
  for (const auto& [source, label] : source_labels) {
    const auto found = fill.sources.find(std::string(name_of(source)));
    if (found == fill.sources.end()) continue;
    table.rows.push_back({estimated(found->second.tokens), percent(found->second.tokens, total), label});
  }
  const auto add_tool = [&](const std::string& name, const Tally& tally) {
    table.rows.push_back({estimated(tally.tokens), percent(tally.tokens, total),
                          text::format("Results of {} ({})", name, counted(tally.count, "call"))});
  };
  Tally rest = total_of(fill.tools);
  // A row for the rest would not be shorter than the last tool's own.
  for (const auto& [name, tally] :
       most_tokens(fill.tools, most_tools + (fill.tools.size() == most_tools + 1 ? 1 : 0))) {
    add_tool(name, tally);
    rest.count -= tally.count;
    rest.tokens -= tally.tokens;
  }
  if (rest.count > 0) add_tool("other tools", rest);
  return table;
}

Table largest_table(const Report& report, size_t most) {
  Table table{{{"Tokens"}, {"Largest results", Holds::paths}, {"Session:line", Holds::names}}};
  for (const auto& [result, session, folder] : report.largest) {
    if (table.rows.size() == most) break;
    table.rows.push_back({estimated(result.tokens), describe(result, folder),
                          text::format("{}:{}", session, result.line.value_or(0))});
  }
  return table;
}

Table largest_table(const Profile& session, size_t most) {
  Table table{{{"Tokens"}, {"Largest results", Holds::paths}, {"Line"}}};
  for (const Share& result : session.largest) {
    if (table.rows.size() == most) break;
    table.rows.push_back({estimated(result.tokens), describe(result, session.folder),
                          std::to_string(result.line.value_or(0))});
  }
  return table;
}

Table rereads_table(const Fill& fill, size_t most) {
  Table table{{{"Tokens"}, {"Files read again and again", Holds::paths}, {"Rereads"}, {"Sessions"}}};
  const auto files = most_tokens(fill.rereads, most);
  for (const auto& [name, tally] : files)
    table.rows.push_back(
        {estimated(tally.tokens), excerpt(name), grouped(tally.count), grouped(tally.sessions)});
  if (std::ranges::all_of(files, [](const auto& file) { return file.second.sessions == 1; })) {
    table.columns.pop_back();
    for (auto& row : table.rows) row.pop_back();
  }
  return table;
}

Table trends_table(const Trends& trends) {
  Table table{{{"Context", Holds::names}, {"Sessions"}, {"Turns"}, {"Calls"}}};
  for (const Measure& measure : measures) table.columns.push_back({measure.name});
  for (size_t band = 0; band < band_starts.size(); ++band)
    add_trend(table, band_name(band), trends, trends.by_size.at(band));
  add_trend(table, "before compaction", trends, trends.by_compaction[0]);
  add_trend(table, "after compaction", trends, trends.by_compaction[1]);
  return table;
}

std::vector<std::pair<std::string, Tally>> most_tokens(const Tallies& tallies, size_t most) {
  std::vector<std::pair<std::string, Tally>> ranked(tallies.begin(), tallies.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.tokens; });
  ranked.resize(std::min(ranked.size(), most));
  return ranked;
}

std::string describe(const Share& result, const std::string& folder) {
  const std::string& target = result.use.target;
  const bool is_inside = !folder.empty() && target.starts_with(folder + "/");
  return excerpt(result.use.tool + " " + (is_inside ? target.substr(folder.size() + 1) : target));
}

std::string rough(int64_t tokens) {
  if (tokens < 1000) return std::to_string(tokens);
  if (tokens < 999'500) return text::format("{}k", (tokens + 500) / 1000);
  return text::format("{:.1f}M", static_cast<double>(tokens) / 1e6);
}

std::string counted(int64_t count, std::string_view noun) {
  return text::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string percent(int64_t part, int64_t whole) {
  return text::format("{}%", whole > 0 ? (part * 100 + whole / 2) / whole : 0);
}

}  // namespace canary::cli
