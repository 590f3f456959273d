#include "os/posix/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#ifndef SYS_close_range
#define SYS_close_range 436  // Packages are built with older headers than the kernels that they run on.
#endif
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace canary::os {
namespace {

void close_from(int first) {
#ifdef SYS_close_range
  if (::syscall(SYS_close_range, first, ~0U, 0) == 0) return;
#endif
  const long end = std::min(::sysconf(_SC_OPEN_MAX), 4096L);
  for (int number = first; number < end; ++number) ::close(number);
}

}  // namespace

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) fail("make", "a pipe");
  // Neither end may stand in for a standard stream that our caller has closed.
  const auto raise = [](const Descriptor& end) { return Descriptor(::fcntl(end.get(), F_DUPFD_CLOEXEC, 3)); };
  read = raise(Descriptor(ends[0]));
  write = raise(Descriptor(ends[1]));
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      ::poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool read_some(int descriptor, std::string& into) {
  std::array<char, 65536> buffer;
  const ssize_t got = ::read(descriptor, buffer.data(), buffer.size());
  if (got > 0) into.append(buffer.data(), static_cast<size_t>(got));
  return got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN));
}

bool wait_readable(int descriptor, int milliseconds) {
  pollfd input{descriptor, POLLIN, 0};
  return ::poll(&input, 1, std::max(milliseconds, 0)) > 0;
}

Descriptor drop_inherited(int keep) {
  constexpr int kept = 3;
  const int first = keep >= 0 ? kept + 1 : kept;
  if (keep >= 0) {
    ::dup2(keep, kept);
    ::fcntl(kept, F_SETFD, FD_CLOEXEC);
  }
  const int nothing = ::open("/dev/null", O_RDWR);
  for (int stream = 0; stream < 3 && nothing >= 0; ++stream) ::dup2(nothing, stream);
  close_from(first);
  return Descriptor(keep >= 0 ? kept : -1);
}

void fail(std::string_view action, std::string_view subject) {
  const int code = errno;
  throw std::system_error(code, std::generic_category(),
                          std::string("cannot ").append(action).append(" ").append(subject));
}

}  // namespace canary::os
