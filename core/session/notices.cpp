#include "session/notices.hpp"

namespace canary {

std::vector<std::string> Notices::tell(const std::vector<Problem>& problems) {
  std::vector<std::string> news;
  const auto tell_once = [&](const std::string& identity, const std::string& problem) {
    if (!told.add(identity)) return;
    news.push_back(text::clip(problem, 1000));
    outbox.put(Audience::user, "canary: " + news.back(), 1);
  };

  const bool has_alarm = outbox.has(Audience::user);
  for (const Problem& problem : problems) tell_once(problem.identity(), problem.text());
  // A notification that failed is worth a line beside the next alarm, but not a message of its own.
  if (has_alarm) {
    for (const auto& [key, problem] : std::exchange(late_problems, {})) tell_once(key, problem);
  }
  return news;
}

}  // namespace canary
