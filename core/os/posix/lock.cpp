#include "os/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "os/posix/descriptor.hpp"

namespace canary::os {

std::optional<Lock> Lock::take(const std::string& path, Milliseconds patience) {
  Descriptor file = open_to_append(path);
  const Deadline deadline(patience);
  while (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) fail("lock", path);
    if (deadline.passed()) return std::nullopt;
    sleep(1);
  }
  return Lock(handle_of(std::move(file)));
}

std::optional<Lock> Lock::share(const std::string& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  // It must not stand in for a standard stream that our caller closed.
  if (file && file.get() < 3) file = Descriptor(::fcntl(file.get(), F_DUPFD_CLOEXEC, 3));
  if (!file || ::flock(file.get(), LOCK_SH | LOCK_NB) != 0) return std::nullopt;
  return Lock(handle_of(std::move(file)));
}

}  // namespace canary::os
