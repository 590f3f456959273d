#include "session/prune.hpp"

#include <algorithm>
#include <filesystem>

#include "config/config.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace canary {
namespace {

// All that one session has in a folder.
struct Holding {
  std::vector<std::string> paths;
  double bytes = 0;
  int64_t used = 0;
};

std::vector<Holding> newest_first(const std::string& folder) {
  std::map<std::string, Holding> by_session;
  for (const auto& path : os::list_folder(folder)) {
    const std::string name = os::name_of(path);
    Holding& holding = by_session[name.substr(0, name.find('.'))];
    holding.paths.push_back(path);
    const auto inside = os::list_folder(path);
    for (const auto& file : inside.empty() ? std::vector{path} : inside) {
      const auto info = os::file_info(file).value_or(os::FileInfo());
      holding.bytes += static_cast<double>(info.size);
      holding.used = std::max(holding.used, info.modified);
    }
  }
  std::vector<Holding> holdings;
  holdings.reserve(by_session.size());
  for (auto& [_, holding] : by_session) holdings.push_back(std::move(holding));
  std::ranges::sort(holdings, std::greater(), &Holding::used);
  return holdings;
}

}  // namespace

void prune() noexcept try {
  const Config config = Config::load();
  // A file that does not parse may ask to keep more than the default would.
  if (!config.problems().empty()) return;
  for (const auto& folder : {paths::sessions(), paths::data() + "/handoffs"}) {
    double total = 0;
    bool newest = true;
    for (const Holding& holding : newest_first(folder)) {
      total += holding.bytes / os::megabyte;
      const bool too_much = !std::exchange(newest, false) && total > config["keep_megabytes"].real();
      const double days = static_cast<double>(os::now() - holding.used) / 86'400'000;
      if (!too_much && days <= config["keep_days"].real()) continue;
      std::error_code next_time;
      for (const auto& path : holding.paths) std::filesystem::remove_all(path, next_time);
    }
  }
} catch (...) {
  return;
}

}  // namespace canary
