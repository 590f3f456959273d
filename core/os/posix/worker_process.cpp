#include "os/worker_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <libproc.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>

#include "os/posix/descriptor.hpp"
#include "os/posix/process.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace canary::os {
namespace {

// A started worker finds its request on standard input, its parent on standard output, and the page here.
constexpr int page_descriptor = 3;

Descriptor make_page_file() {
#ifdef __APPLE__
  const std::string name = "/canary-" + random_hex(8);
  const Descriptor file(::shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600));
  ::shm_unlink(name.c_str());
#else
  const Descriptor file(::memfd_create("canary", MFD_CLOEXEC));
#endif
  if (!file || ::ftruncate(file.get(), shared_page_size) != 0) fail("start", "a worker");
  return Descriptor(::fcntl(file.get(), F_DUPFD_CLOEXEC, page_descriptor + 1));
}

// Without a file, the page is shared only with the copies that fork() makes.
std::shared_ptr<void> map_page(int file = -1) {
  const int flags = file < 0 ? MAP_SHARED | MAP_ANON : MAP_SHARED;
  void* page = ::mmap(nullptr, shared_page_size, PROT_READ | PROT_WRITE, flags, file, 0);
  if (page == MAP_FAILED) fail("share", "memory between canary and its worker");
  return {page, [](void* mapped) { ::munmap(mapped, shared_page_size); }};
}

// It gives the new descriptor of the pipe to the parent.
Descriptor become_worker(int to_parent) {
  ::setsid();
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGALRM, SIG_DFL);
  return drop_inherited(to_parent);
}

}  // namespace

struct ParentLink::Native {
  std::shared_ptr<void> page;
  std::string request;
  Descriptor to_parent;
};

ParentLink ParentLink::connect() {
  auto native = std::make_shared<Native>();
  native->page = map_page(page_descriptor);
  while (read_some(STDIN_FILENO, native->request)) {
  }
  native->to_parent = become_worker(STDOUT_FILENO);
  return ParentLink(native);
}

const std::string& ParentLink::request() const {
  return native_->request;
}

void* ParentLink::page() const {
  return native_->page.get();
}

void ParentLink::send(std::string_view bytes) const {
  write_all(native_->to_parent.get(), bytes);
}

bool ParentLink::parent_is_gone() const {
  pollfd end{native_->to_parent.get(), POLLOUT, 0};
  return ::poll(&end, 1, 0) > 0 && (end.revents & (POLLERR | POLLHUP)) != 0;
}

void ParentLink::limit_life(Milliseconds time) const {
  set_alarm(time);
}

void ParentLink::hang_up() const {
  native_->to_parent.close();
  set_alarm(0);
}

struct WorkerProcess::Native {
  pid_t pid = 0;
  std::shared_ptr<void> page;
  Pipe answers;
  // The reading end stays open here too, so that a worker which dies early raises no SIGPIPE.
  std::optional<Pipe> requests;
  std::string unsent;
};

WorkerProcess WorkerProcess::start(std::vector<std::string> arguments, std::string request) {
  auto native = std::make_shared<Native>();
  const Descriptor page_file = make_page_file();
  native->page = map_page(page_file.get());
  native->unsent = std::move(request);
  const Pipe& requests = native->requests.emplace();
  ::fcntl(requests.write.get(), F_SETFL, O_NONBLOCK);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, requests.read.get(), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, native->answers.write.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, page_file.get(), page_descriptor);
  const int error = ::posix_spawn(&native->pid, arguments.at(0).c_str(), &actions, nullptr,
                                  pointers(arguments).data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) fail("start", arguments[0]);
  native->answers.write.close();
  return WorkerProcess(native);
}

WorkerProcess WorkerProcess::fork(const std::function<void(const ParentLink&)>& work) {
  auto native = std::make_shared<Native>();
  native->page = map_page();
  native->pid = ::fork();
  if (native->pid < 0) fail("start", "a worker");
  if (native->pid == 0) {
    // The copy must never return into its parent's code.
    try {
      auto link = std::make_shared<ParentLink::Native>();
      link->page = native->page;
      link->to_parent = become_worker(native->answers.write.get());
      work(ParentLink(link));
    } catch (...) {
      ::_exit(1);
    }
    ::_exit(0);
  }
  native->answers.write.close();
  return WorkerProcess(native);
}

bool WorkerProcess::receive(std::string& into, Milliseconds patience) {
  auto& [pid, page, answers, requests, unsent] = *native_;
  std::array<pollfd, 2> ends{
      {{answers.read.get(), POLLIN, 0}, {requests ? requests->write.get() : -1, POLLOUT, 0}}};
  ::poll(ends.data(), ends.size(), static_cast<int>(std::max<Milliseconds>(patience, 0)));
  if (ends[1].revents != 0) {
    const ssize_t sent = ::write(ends[1].fd, unsent.data(), unsent.size());
    if (sent > 0) unsent.erase(0, static_cast<size_t>(sent));
    if (unsent.empty()) requests.reset();
  }
  return ends[0].revents == 0 || read_some(answers.read.get(), into);
}

void* WorkerProcess::page() const {
  return native_->page.get();
}

uint64_t WorkerProcess::memory_in_use() const {
#ifdef __APPLE__
  proc_taskinfo task{};
  return ::proc_pidinfo(native_->pid, PROC_PIDTASKINFO, 0, &task, sizeof task) > 0 ? task.pti_resident_size
                                                                                   : 0;
#else
  const std::string path = "/proc/" + std::to_string(native_->pid) + "/statm";
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string pages;
  if (!file || !read_some(file.get(), pages)) return 0;
  return std::strtoull(&pages[pages.find(' ') + 1], nullptr, 10) *
         static_cast<uint64_t>(::sysconf(_SC_PAGESIZE));
#endif
}

// The worker leads a process group, unless it has only just started.
void WorkerProcess::kill() const {
  ::kill(-native_->pid, SIGKILL);
  ::kill(native_->pid, SIGKILL);
}

std::string WorkerProcess::wait() const {
  int status = 0;
  ::waitpid(native_->pid, &status, 0);
  return describe_exit(status);
}

}  // namespace canary::os
