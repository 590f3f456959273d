#include "os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <utility>

#ifdef __APPLE__
#include <libproc.h>
#endif

#include "os/files.hpp"
#include "os/posix/descriptor.hpp"
#include "os/posix/process.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace canary::os {
namespace {

constexpr size_t output_limit = 16 * megabyte;

bool is_program(const std::string& path) {
  struct stat info{};
  return ::stat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode) && ::access(path.c_str(), X_OK) == 0;
}

// A relative entry is left out, since it would run whatever the current project ships.
std::vector<std::string> path_folders() {
  std::string path = variable("PATH");
  if (path.empty()) path = "/usr/local/bin:/usr/bin:/bin";
  std::vector<std::string> folders;
  for (size_t start = 0; start < path.size();) {
    std::string folder = path.substr(start, path.find(':', start) - start);
    start += folder.size() + 1;
    if (folder.starts_with('/')) folders.push_back(std::move(folder));
  }
  return folders;
}

}  // namespace

// posix_spawn cannot change the child's folder before glibc 2.29. The child of a threaded process must not
// allocate, so all that it needs is made ready here.
pid_t spawn(Command command, const std::array<int, 3>& streams) {
  const bool relative = !command.arguments.empty() && command.arguments[0].find('/') != std::string::npos &&
                        !command.arguments[0].starts_with('/');
  if (relative && !command.folder.empty()) command.arguments[0].insert(0, command.folder + "/");
  const auto program = command.arguments.empty() ? std::nullopt : find_program(command.arguments[0]);
  if (!program) {
    throw std::runtime_error("cannot find the program " +
                             (command.arguments.empty() ? "" : command.arguments[0]));
  }
  const auto arguments = pointers(command.arguments);
  auto environment = pointers(command.environment ? *command.environment : command.more_variables);
  for (char** ours = environ; !command.environment && *ours != nullptr; ++ours)
    environment.insert(environment.end() - 1, *ours);

  Pipe failure;  // It closes unused when the program starts.
  const pid_t child = ::fork();
  if (child < 0) fail("run", *program);
  if (child == 0) {
    for (size_t i = 0; i < streams.size(); ++i) ::dup2(streams[i], static_cast<int>(i));
    if (command.folder.empty() || ::chdir(command.folder.c_str()) == 0)
      ::execve(program->c_str(), arguments.data(), environment.data());
    const auto code = static_cast<char>(errno);
    write_all(failure.write.get(), {&code, 1});
    ::_exit(127);
  }
  failure.write.close();
  std::string code;
  while (read_some(failure.read.get(), code)) {
  }
  if (code.empty()) return child;
  ::waitpid(child, nullptr, 0);
  errno = static_cast<unsigned char>(code[0]);
  fail("run", *program);
}

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return is_program(name) ? std::optional(name) : std::nullopt;
  for (std::string path : path_folders()) {
    if (is_program(path.append("/").append(name))) return path;
  }
  return std::nullopt;
}

bool is_on_path(const std::string& folder) {
  return std::ranges::any_of(path_folders(),
                             [&](const std::string& entry) { return real_path(entry) == real_path(folder); });
}

std::vector<std::string> in_shell(const std::string& line) {
  return {"/bin/sh", "-c", line};
}

bool is_running(int64_t process) {
  return process > 0 && std::in_range<pid_t>(process) &&
         (::kill(static_cast<pid_t>(process), 0) == 0 || errno == EPERM);
}

std::optional<ProcessInfo> process_info(int64_t process) try {
#ifdef __APPLE__
  proc_bsdinfo info{};
  if (::proc_pidinfo(static_cast<int>(process), PROC_PIDTBSDINFO, 0, &info, sizeof info) <= 0)
    return std::nullopt;
  return ProcessInfo{info.pbi_ppid, info.pbi_comm};
#else
  // It reads "NUMBER (NAME) STATE PARENT …", where the name may hold anything.
  const std::string line = read_file("/proc/" + std::to_string(process) + "/stat", megabyte).value_or("");
  const size_t start = line.find('(') + 1;
  const size_t end = line.rfind(") ");
  if (end == std::string::npos) return std::nullopt;
  return ProcessInfo{std::strtoll(line.substr(end + 3).c_str(), nullptr, 10),
                     line.substr(start, end - start)};
#endif
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void replace_process(std::vector<std::string> arguments) {
  ::execv(arguments.at(0).c_str(), pointers(arguments).data());
}

Exit run(const Command& command) {
  Pipe in;
  Pipe out;
  Pipe err;
  const pid_t child = spawn(command, {in.read.get(), out.write.get(), err.write.get()});
  out.write.close();
  err.write.close();
  // Our copy of the reading end stays open, so a child that leaves its input unread raises no SIGPIPE here.
  ::fcntl(in.write.get(), F_SETFL, O_NONBLOCK);

  Exit exit;
  std::string_view unsent = command.input;
  const Deadline deadline(command.timeout);
  const auto within_limits = [&] {
    return !deadline.passed() && exit.output.size() + exit.errors.size() < output_limit;
  };
  while ((out.read || err.read) && within_limits()) {
    if (unsent.empty()) in.write.close();
    std::array<pollfd, 3> ends{
        {{in.write.get(), POLLOUT, 0}, {out.read.get(), POLLIN, 0}, {err.read.get(), POLLIN, 0}}};
    ::poll(ends.data(), ends.size(), std::max(deadline.left(), 0));
    if (ends[0].revents != 0) {
      const ssize_t sent = ::write(in.write.get(), unsent.data(), unsent.size());
      if (sent > 0) unsent.remove_prefix(static_cast<size_t>(sent));
    }
    if (ends[1].revents != 0 && !read_some(out.read.get(), exit.output)) out.read.close();
    if (ends[2].revents != 0 && !read_some(err.read.get(), exit.errors)) err.read.close();
  }

  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (!within_limits()) {
      ::kill(child, SIGKILL);
      ::waitpid(child, &status, 0);
      exit.failure = deadline.passed() ? "did not finish in time" : "printed too much";
      return exit;
    }
    sleep(1);
  }
  exit.failure = describe_exit(status);
  return exit;
}

void start_detached(std::vector<std::string> arguments) {
  const pid_t child = ::fork();
  if (child < 0) fail("start", "a background process");
  if (child > 0) {
    ::waitpid(child, nullptr, 0);
    return;
  }
  ::setsid();
  drop_inherited();
  // The second fork leaves nobody with a child to wait for.
  if (::fork() == 0) replace_process(std::move(arguments));
  ::_exit(0);
}

std::vector<char*> pointers(std::vector<std::string>& texts) {
  std::vector<char*> out(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) out[i] = texts[i].data();
  return out;
}

void set_alarm(Milliseconds time) {
  const itimerval timer{{}, {time / 1000, static_cast<suseconds_t>(time % 1000 * 1000)}};
  ::setitimer(ITIMER_REAL, &timer, nullptr);
}

std::string describe_exit(int status) {
  if (WIFSIGNALED(status)) return std::string("crashed (") + ::strsignal(WTERMSIG(status)) + ")";
  return WEXITSTATUS(status) == 0 ? "" : "exited with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace canary::os
