#include "os/folder_events.hpp"

#ifdef __linux__
#include <sys/inotify.h>
#endif

#include <cstring>

#include "os/posix/descriptor.hpp"

namespace canary::os {

#ifdef __linux__

FolderEvents::FolderEvents() : source_(handle_of(Descriptor(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)))) {}

bool FolderEvents::add(const std::string& folder) {
  const int watch = ::inotify_add_watch(source_->get(), folder.c_str(),
                                        IN_ONLYDIR | IN_MODIFY | IN_CREATE | IN_MOVED_TO | IN_MOVE_SELF);
  if (watch >= 0) folders_[watch] = folder;
  return watch >= 0;
}

std::optional<std::vector<std::string>> FolderEvents::wait(Milliseconds time) {
  std::string bytes;
  if (wait_readable(source_->get(), static_cast<int>(time))) read_some(source_->get(), bytes);
  std::vector<std::string> paths;
  bool complete = true;
  inotify_event event{};
  for (size_t at = 0; at + sizeof event <= bytes.size(); at += sizeof event + event.len) {
    std::memcpy(&event, &bytes[at], sizeof event);
    if ((event.mask & IN_IGNORED) != 0) folders_.erase(event.wd);
    if (event.len == 0 || (event.mask & IN_ISDIR) != 0) {
      complete = false;
    } else {
      paths.push_back(folders_[event.wd] + "/" + &bytes[at + sizeof event]);
    }
  }
  return complete ? std::optional(paths) : std::nullopt;
}

#else

FolderEvents::FolderEvents() = default;

bool FolderEvents::add(const std::string& /*folder*/) {
  return false;
}

std::optional<std::vector<std::string>> FolderEvents::wait(Milliseconds time) {
  sleep(time);
  return std::vector<std::string>();
}

#endif

}  // namespace canary::os
