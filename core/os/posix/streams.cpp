#include "os/streams.hpp"

#include <unistd.h>

#include <sys/ioctl.h>
#include <csignal>

#include "os/posix/descriptor.hpp"
#include "os/posix/process.hpp"

namespace canary::os {

bool is_terminal(Stream stream) {
  return ::isatty(static_cast<int>(stream)) != 0;
}

ScreenSize screen_size() {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) return {size.ws_col, size.ws_row};
  const size_t columns = std::strtoul(variable("COLUMNS").c_str(), nullptr, 10);
  return columns > 0 ? ScreenSize{columns} : ScreenSize();
}

void write_output(std::string_view bytes) {
  if (!write_all(STDOUT_FILENO, bytes)) fail("write", "the output");
}

void write_errors(std::string_view bytes) {
  write_all(STDERR_FILENO, bytes);
}

std::string read_input(size_t limit, const Deadline& deadline) {
  std::string input;
  while (input.size() <= limit && !deadline.passed()) {
    if (wait_readable(STDIN_FILENO, deadline.left()) && !read_some(STDIN_FILENO, input)) break;
  }
  return input;
}

void exit_cleanly_within(Milliseconds limit) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGALRM, [](int) { ::_exit(0); });
  set_alarm(limit);
}

}  // namespace canary::os
