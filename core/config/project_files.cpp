#include "config/project_files.hpp"

#include <algorithm>

#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace canary {
namespace {

// It gives `start` and the folders above it, up to the top of its working tree. Every hook comes through
// here, so this costs only one system call for each folder.
std::vector<std::string> folders_up_from(const std::string& start) {
  const std::string home = os::variable("HOME");
  std::vector<std::string> folders{start};
  while (!os::file_info(folders.back() + "/.git")) {
    std::string above = os::parent_of(folders.back());
    if (pathname::is_top(above) || pathname::same(above, home)) break;
    folders.push_back(std::move(above));
  }
  return folders;
}

// Only in a worktree or a submodule is .git a file.
std::optional<Checkout> worktree_at(const std::string& top) {
  return !os::file_info(top + "/.git/") && os::file_info(top + "/.git") ? checkout_of(top) : std::nullopt;
}

// The home folder is no project, even if it is reached by a link.
bool is_home(const std::string& folder) {
  return folder == os::real_path(os::variable("HOME"));
}

// In a session started in the home folder, the project's config would be the user's own.
bool is_users_own(const std::string& path) {
  const std::string real = os::real_path(path);
  return real == os::real_path(paths::config()) || real == os::real_path(paths::home() + "/canary.toml");
}

}  // namespace

std::vector<std::string> find_project_configs(const std::string& start) {
  const std::vector<std::string> folders = folders_up_from(start);
  const auto worktree = worktree_at(folders.back());
  std::vector<std::string> found;
  for (const std::string& folder : folders) {
    std::string path = paths::project_config(folder);
    if (!os::file_info(path) && !os::is_link(path)) {
      // A config that is not committed is missing from a worktree, so that of the main working tree counts.
      if (!worktree) continue;
      path = worktree->in_main_tree(path);
      if (!os::file_info(path)) continue;
    }
    if (folder != start && is_home(folder)) break;
    if (!is_users_own(path)) found.push_back(std::move(path));
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace canary
