#include "cli/scan/advice.hpp"

#include "cli/scan/tables.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

constexpr size_t most_changes = 3;
constexpr int64_t least_percent = 2;
constexpr int64_t least_tokens = 2000;
// The client's own prompt and tools take about this much, and no user can trim them.
constexpr int64_t bare_start_up = 20'000;

enum class Names : uint8_t { files, others };

// The folder tells one index.ts from another.
std::string short_path(const std::string& file) {
  const std::string folder = os::name_of(os::parent_of(file));
  return text::contains(file, "/") ? folder + "/" + os::name_of(file) : file;
}

// It names the two entries with the most tokens.
std::string worst_of(const Tallies& tallies, Names names) {
  std::string out;
  for (const auto& [name, tally] : most_tokens(tallies, 2)) {
    out += text::format("{}{} ({})", out.empty() ? "" : " and ",
                        names == Names::files ? short_path(name) : "`" + name + "`", rough(tally.tokens));
  }
  return out;
}

Change against_excess(const Tallies& excess, Names names, const char* action, const char* noun,
                      int64_t limit) {
  const Tally total = total_of(excess);
  return {total.tokens, action,
          text::format("{} ran past {}. The worst: {}.", counted(total.count, noun), rough(limit),
                       worst_of(excess, names))};
}

Change against_rereads(const Tallies& rereads) {
  const Tally total = total_of(rereads);
  return {
      total.tokens, "Split up files that are read again and again",
      text::format("{}. The worst: {}.", counted(total.count, "reread"), worst_of(rereads, Names::files))};
}

Change against_start_up(const std::vector<int64_t>& costs) {
  if (costs.empty()) return {};
  int64_t excess = 0;
  // A session that carries on from another starts far higher, and no trimming would change that.
  const int64_t typical = costs[(costs.size() - 1) / 2];
  if (typical < bare_start_up + least_tokens) return {};
  for (const int64_t cost : costs)
    excess += std::max<int64_t>(std::min(cost, 2 * typical) - bare_start_up, 0);
  return {excess, "Trim instruction files and unused MCP servers",
          text::format("A typical session starts at {}, and a lean one at about {}.", rough(typical),
                       rough(bare_start_up))};
}

Change against_rewrites(const Tallies& rewrites, const char* cause, const char* action, const char* when) {
  const auto found = rewrites.find(cause);
  if (found == rewrites.end()) return {};
  return {found->second.tokens, action,
          text::format("A large context was written into the cache again {} {}.",
                       counted(found->second.count, "time"), when),
          true};
}

}  // namespace

std::vector<Change> changes_for(const Report& report) {
  const Fill& fill = report.fill;
  std::vector<Change> changes{
      against_rewrites(report.rewrites, "pause", "Compact or start afresh before a long pause",
                       "after the cache had gone cold"),
      against_rewrites(report.rewrites, "model", "Compact before you switch the model", "for another model"),
      against_start_up(report.start_ups),
      against_rereads(fill.rereads),
      against_excess(fill.long_reads, Names::files, "Have large files searched, or read in parts", "read",
                     Fill::long_read),
      against_excess(fill.long_output, Names::others, "Make commands print less", "command",
                     Fill::long_result),
      against_excess(fill.long_results, Names::others, "Ask other tools for shorter results", "result",
                     Fill::long_result)};
  const int64_t least = std::max(least_tokens, fill.total() * least_percent / 100);
  std::erase_if(changes, [&](const Change& change) { return change.saves < least; });
  std::ranges::stable_sort(changes, std::greater(), &Change::saves);
  changes.resize(std::min(changes.size(), most_changes));
  return changes;
}

}  // namespace canary::cli
