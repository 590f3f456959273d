#include "session/prune.hpp"

#include <algorithm>

#include "config/read_text.hpp"
#include "handoff/store.hpp"
#include "os/system.hpp"
#include "session/own_files.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

using FilesBySession = std::map<std::string, std::vector<std::string>>;

// It gives the sessions whose files are too old, or no longer fit after those of newer ones.
std::vector<std::string> past_the_limits(const FilesBySession& all, const Config& config) {
  struct Holding {
    std::string id;
    double megabytes = 0;
    int64_t used = 0;
  };
  std::vector<Holding> holdings;
  for (const auto& [id, files] : all) {
    Holding& holding = holdings.emplace_back(Holding{id});
    for (const std::string& file : files) {
      const auto info = os::file_info(file).value_or(os::FileInfo());
      holding.megabytes += static_cast<double>(info.size) / os::megabyte;
      holding.used = std::max(holding.used, info.modified);
    }
  }
  std::ranges::sort(holdings, std::greater(), &Holding::used);

  std::vector<std::string> past;
  double total = 0;
  for (const Holding& holding : holdings) {
    total += holding.megabytes;
    const bool too_much = &holding != &holdings.front() && total > config["keep_megabytes"].real();
    const double days = static_cast<double>(os::now() - holding.used) / 86'400'000;
    if (too_much || days > config["keep_days"].real()) past.push_back(holding.id);
  }
  return past;
}

}  // namespace

std::optional<Problem> why_pruning_stops(const Config& users_config) {
  if (users_config.problems().empty()) return std::nullopt;
  try {
    if (!text::contains(read_text(users_config.path(), os::megabyte).value_or(""), "keep"))
      return std::nullopt;
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): an unread file may say anything.
  }
  return Problem{"", 1, "until that is mended, canary deletes no old state or handoffs", "pruning"};
}

void prune() noexcept try {
  keep_out_of_git();
  const Config config = Config::load();
  if (why_pruning_stops(config)) return;
  const FilesBySession states = files_named_after_sessions();
  for (const std::string& id : past_the_limits(states, config)) remove_session_files(id, states.at(id));

  FilesBySession answers;
  for (const std::string& path : kept_answers()) answers[path] = {path};
  for (const std::string& path : past_the_limits(answers, config)) os::remove_file(path);

  FilesBySession handoffs;
  for (const std::string& id : handoff::all()) handoffs[id] = handoff::files_of(id);
  for (const std::string& id : past_the_limits(handoffs, config)) {
    if (!handoff::load(id).value_or(handoff::Record()).is_promised()) handoff::drop(id);
  }
} catch (...) {
  return;
}

}  // namespace canary
