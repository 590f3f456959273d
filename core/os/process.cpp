#include "os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <stdexcept>

#include "os/files.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace canary::os {
namespace {

constexpr size_t output_limit = 16 * megabyte;

bool is_program(const std::string& path) {
  struct stat info{};
  return ::stat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode) && ::access(path.c_str(), X_OK) == 0;
}

std::vector<char*> pointers(std::vector<std::string>& texts) {
  std::vector<char*> out(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) out[i] = texts[i].data();
  return out;
}

pid_t spawn(Command command, const std::array<int, 3>& streams) {
  const bool relative = !command.arguments.empty() && command.arguments[0].find('/') != std::string::npos &&
                        !command.arguments[0].starts_with('/');
  if (relative && !command.folder.empty()) command.arguments[0].insert(0, command.folder + "/");
  const auto program = command.arguments.empty() ? std::nullopt : find_program(command.arguments[0]);
  if (!program) {
    throw std::runtime_error("cannot find the program " +
                             (command.arguments.empty() ? "" : command.arguments[0]));
  }
  posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  for (size_t i = 0; i < streams.size(); ++i) {
    ::posix_spawn_file_actions_adddup2(&actions, streams[i], static_cast<int>(i));
  }
  if (!command.folder.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  auto environment = command.environment ? pointers(*command.environment) : std::vector<char*>();
  pid_t child = 0;
  const int code =
      ::posix_spawn(&child, program->c_str(), &actions, nullptr, pointers(command.arguments).data(),
                    command.environment ? environment.data() : environ);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = code;
  if (code != 0) fail("run", *program);
  return child;
}

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return is_program(name) ? std::optional(name) : std::nullopt;
  std::string folders = variable("PATH");
  if (folders.empty()) folders = "/usr/local/bin:/usr/bin:/bin";
  for (size_t start = 0; start < folders.size();) {
    std::string path = folders.substr(start, folders.find(':', start) - start);
    start += path.size() + 1;
    // A relative entry would run whatever the current project ships under that name.
    if (path.starts_with('/') && is_program(path.append("/").append(name))) return path;
  }
  return std::nullopt;
}

std::string lasting_program() {
  const std::string own = own_program();
  const auto found = find_program(name_of(own));
  return found && real_path(*found) == own ? *found : own;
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

void detach(const std::function<void()>& work) {
  const pid_t child = ::fork();
  if (child < 0) fail("start", "a background process");
  if (child > 0) {
    ::waitpid(child, nullptr, 0);
    return;
  }
  ::setsid();
  drop_inherited();
  // The second fork leaves nobody with a child to wait for.
  if (::fork() != 0) ::_exit(0);
  try {
    work();
  } catch (...) {
    ::_exit(1);
  }
  ::_exit(0);
}

std::string describe_exit(int status) {
  if (WIFSIGNALED(status)) return std::string("crashed (") + ::strsignal(WTERMSIG(status)) + ")";
  return WEXITSTATUS(status) == 0 ? "" : "exited with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace canary::os
