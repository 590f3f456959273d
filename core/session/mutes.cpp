#include "session/mutes.hpp"

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "os/system.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int mute_version = 1;

std::string mute_path(const std::string& session_id) {
  return text::format("{}/{}.mute", paths::sessions(), session_id);
}

}  // namespace

bool Mute::covers(const Finding& finding) const {
  return finding.audience == Audience::user && finding.detector != host_detector &&
         ((until.contains(finding.detector) && !finding.urgent) || until.contains(finding.code) ||
          until.contains(std::string(every_detector)));
}

std::string Mute::describe() const {
  Value parts = Value::list();
  for (const auto& [detector, end] : until) {
    // A mute of 30 minutes should not read as 29 a moment later.
    const int64_t left = end - os::now();
    const std::string time =
        end == for_good ? "" : " for " + text::duration(left > 60'000 ? left + 30'000 : left + 500);
    parts.push((detector == every_detector ? "all alarms" : detector) + time);
  }
  return text::listed(parts);
}

Mute load_mute(const std::string& session_id) {
  auto mute = from_value<Mute>(load_stored(mute_path(session_id), mute_version));
  std::erase_if(mute.until, [](const auto& entry) {
    return entry.second != Mute::for_good && entry.second <= os::now();
  });
  return mute;
}

void save_mute(const std::string& session_id, const Mute& mute) {
  save_stored(mute_path(session_id), mute_version, to_value(mute));
}

}  // namespace canary
