#include "os/daemon.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <stdexcept>

#include "os/posix/descriptor.hpp"

namespace canary::os {
namespace {

// Unlike flock(), this kind of lock names its holder, and no child inherits it.
struct flock whole_file() {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  return lock;
}

}  // namespace

Handle become_daemon(const std::string& lock_path) {
  for (const int request : {SIGTERM, SIGINT, SIGHUP}) std::signal(request, [](int) { ::_exit(0); });
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, [](int) {});  // It ends a wait, so that the child is reaped.

  Descriptor file = open_to_append(lock_path);
  auto lock = whole_file();
  if (::fcntl(file.get(), F_SETLK, &lock) == 0) return handle_of(std::move(file));
  if (errno != EAGAIN && errno != EACCES) fail("lock", lock_path);
  return nullptr;
}

std::optional<int> find_daemon(const std::string& lock_path) {
  const Descriptor file(::open(lock_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  auto lock = whole_file();
  if (!file || ::fcntl(file.get(), F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) return std::nullopt;
  return lock.l_pid;
}

bool stop_daemon(const std::string& lock_path) {
  const auto pid = find_daemon(lock_path);
  if (!pid) return false;
  if (*pid <= 0) throw std::runtime_error("the daemon runs in another container or machine; stop it there");
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (::kill(*pid, signal) != 0 && errno != ESRCH) fail("stop", "the daemon");
    for (const Deadline deadline(3000); !deadline.passed(); sleep(5)) {
      if (find_daemon(lock_path) != pid) return true;
    }
  }
  throw std::runtime_error("the daemon, process " + std::to_string(*pid) + ", does not end");
}

void reap_children() {
  while (::waitpid(-1, nullptr, WNOHANG) > 0) {
  }
}

}  // namespace canary::os
