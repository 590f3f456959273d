#include "config/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include "os/files.hpp"
#include "os/lock.hpp"
#include "util/strings.hpp"

namespace canary {

void write_log(const std::string& path, const std::vector<std::string>& lines) noexcept try {
  if (lines.empty()) return;
  // spdlog knows only of its own process, and two must not rotate at once.
  const auto lock = os::Lock::take(path + ".lock", 100);
  if (!lock) return;
  spdlog::file_event_handlers handlers;
  handlers.before_open = [](const std::string& name) {
    os::append_file(name, "");
  };  // This makes it private.
  spdlog::logger log("canary", std::make_shared<spdlog::sinks::rotating_file_sink_st>(path, os::megabyte, 2,
                                                                                      false, handlers));
  log.set_pattern("%Y-%m-%dT%H:%M:%S%z %v");
  log.set_error_handler([](const std::string& /*error*/) {});
  for (const auto& line : lines) {
    log.info("{}", text::replace(text::printable(text::clip(line, 2000)), "\n", " "));
  }
} catch (...) {
  return;
}

}  // namespace canary
