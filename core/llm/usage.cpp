#include "llm/usage.hpp"

#include <algorithm>
#include <stdexcept>

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "os/lock.hpp"

namespace canary::llm {
namespace {

constexpr int usage_version = 1;

struct Day {
  std::string date;
  std::map<std::string, Usage> by_asker;
  std::vector<std::string> told;

  CANARY_FIELDS(date, by_asker, told)
};

std::string usage_path() {
  return paths::data() + "/usage.json";
}

Day load_day() {
  const std::string today = os::local_time(os::now(), "%Y-%m-%d");
  auto day = from_value<Day>(load_stored(usage_path(), usage_version));
  return day.date == today ? day : Day{today, {}, {}};
}

// Several sessions ask at once. The day is saved if `change` gives true.
bool change_day(const auto& change) {
  const auto lock = os::Lock::take(usage_path() + ".lock", 5000);
  if (!lock) throw std::runtime_error("another process does not let go of " + usage_path());
  Day day = load_day();
  if (!change(day)) return false;
  save_stored(usage_path(), usage_version, to_value(day));
  return true;
}

}  // namespace

std::map<std::string, Usage> usage_today() {
  return load_day().by_asker;
}

void note_usage(Usage more, const std::string& asker) {
  change_day([&](Day& day) {
    day.by_asker[asker].requests += more.requests;
    day.by_asker[asker].tokens += more.tokens;
    return true;
  });
}

bool book_request(const std::string& detector, int64_t limit) {
  return change_day([&](Day& day) {
    int64_t made = 0;
    for (const auto& [asker, usage] : day.by_asker) made += asker.empty() ? 0 : usage.requests;
    ++day.by_asker[detector].requests;
    return made < limit;
  });
}

bool is_news_today(const std::string& trouble) {
  return change_day([&](Day& day) {
    day.told.push_back(trouble);
    return std::ranges::count(day.told, trouble) == 1;
  });
}

}  // namespace canary::llm
