// Shows that slow work goes on.
#pragma once

#include <chrono>
#include <future>
#include <string>
#include <utility>

#include "os/streams.hpp"
#include "util/format.hpp"

namespace canary::cli {

// It shows only on a terminal, once the work has taken long enough to wonder.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { hide(); }

  void show(double share) {
    constexpr size_t width = 30;
    const auto percent = std::min<size_t>(static_cast<size_t>(share * 100), 100);
    const size_t filled = percent * width / 100;
    say(text::format("[{}{}] {}%", std::string(filled, '#'), std::string(width - filled, '.'), percent));
  }

  // It counts the seconds until the work is done.
  template <class Result>
  Result wait_for(std::future<Result> work) {
    const os::Milliseconds began = os::uptime();
    while (work.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout)
      say(text::format("Waiting for the model: {} s", (os::uptime() - began) / 1000));
    hide();
    return work.get();
  }

  void hide() {
    if (std::exchange(shown_, false)) os::write_errors("\r\033[K");
  }

 private:
  void say(const std::string& line) {
    if (!on_terminal_ || !delay_.passed()) return;
    shown_ = true;
    os::write_errors("\r" + line);
  }

  bool on_terminal_ = os::is_terminal(os::Stream::errors);
  os::Deadline delay_{300};
  bool shown_ = false;
};

}  // namespace canary::cli
