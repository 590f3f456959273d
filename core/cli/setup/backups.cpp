#include "cli/setup/backups.hpp"

#include <set>

#include "cli/setup/plan.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "util/pathname.hpp"
#include "util/pattern.hpp"

namespace canary::cli {
namespace {

// A repository of dotfiles in the home folder counts too.
bool is_under_git(const std::string& file) {
  for (std::string folder = os::real_path(os::parent_of(file));; folder = os::parent_of(folder)) {
    if (os::file_info(folder + "/.git")) return true;
    if (pathname::is_top(folder)) return false;
  }
}

// The folder's name in front tells the files of two projects apart.
std::string sheltered(const std::string& file) {
  os::create_file(paths::backups() + "/.gitignore", "*\n");
  const std::string folder = os::parent_of(file);
  const std::string project =
      os::name_of(os::name_of(folder).starts_with('.') ? os::parent_of(folder) : folder);
  return paths::backups() + "/" + project + "-" + os::name_of(file);
}

}  // namespace

std::string backup_stem(const std::string& file, bool is_in_project) {
  return is_in_project || is_under_git(file) ? sheltered(file) : file;
}

std::vector<std::string> exposed_backups() {
  std::set<std::string> folders;
  for (const std::string& settings : installed_in(paths::home()))
    folders.insert({os::parent_of(settings), os::parent_of(os::parent_of(settings))});
  std::vector<std::string> found;
  for (const std::string& folder : folders) {
    for (const std::string& file : os::list_folder(folder)) {
      if (!first_match(R"(\.canary-backup-\d{8}-\d{6}(?:-\d+)?$)", file).null() && is_under_git(file))
        found.push_back(file);
    }
  }
  return found;
}

void move_backup_away(const std::string& backup) {
  const auto content = os::read_file(backup, 64 * os::megabyte);
  if (!content) return;
  std::string path = sheltered(backup);
  while (!os::create_file(path, *content)) path += "-2";
  os::remove_file(backup);
}

}  // namespace canary::cli
