#include "os/coprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "os/posix/descriptor.hpp"
#include "os/posix/process.hpp"

namespace canary::os {

struct Coprocess::Native {
  Pipe in;  // Our copy of its reading end stays open, so a program that has ended raises no SIGPIPE here.
  Pipe out;
  Pipe err;
  pid_t child = 0;
  std::string unsent;

  void send_some() {
    const ssize_t sent = ::write(in.write.get(), unsent.data(), unsent.size());
    if (sent > 0) unsent.erase(0, static_cast<size_t>(sent));
  }
};

Coprocess::Coprocess(const Command& command) : native_(std::make_unique<Native>()) {
  auto& [in, out, err, child, unsent] = *native_;
  child = spawn(command, {in.read.get(), out.write.get(), err.write.get()});
  out.write.close();
  err.write.close();
  ::fcntl(in.write.get(), F_SETFL, O_NONBLOCK);
}

Coprocess::~Coprocess() {
  end(0);
}

void Coprocess::send(std::string_view bytes) {
  native_->unsent.append(bytes);
  native_->send_some();
}

bool Coprocess::receive(Exit& printed, Milliseconds patience) {
  auto& [in, out, err, child, unsent] = *native_;
  std::array<pollfd, 3> ends{{{unsent.empty() ? -1 : in.write.get(), POLLOUT, 0},
                              {out.read.get(), POLLIN, 0},
                              {err.read.get(), POLLIN, 0}}};
  ::poll(ends.data(), ends.size(), static_cast<int>(std::max<Milliseconds>(patience, 0)));
  if (ends[0].revents != 0) native_->send_some();
  if (ends[1].revents != 0 && !read_some(out.read.get(), printed.output)) out.read.close();
  if (ends[2].revents != 0 && !read_some(err.read.get(), printed.errors)) err.read.close();
  return out.read || err.read;
}

std::string Coprocess::end(Milliseconds patience) {
  const pid_t child = std::exchange(native_->child, 0);
  if (child == 0) return "";
  native_->in.write.close();
  int status = 0;
  for (const Deadline deadline(patience); ::waitpid(child, &status, WNOHANG) == 0; sleep(1)) {
    if (!deadline.passed()) continue;
    ::kill(child, SIGKILL);
    ::waitpid(child, &status, 0);
    return "did not finish in time";
  }
  return describe_exit(status);
}

}  // namespace canary::os
