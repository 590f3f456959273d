#include "cli/setup/copies.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include "cli/setup/empty_folders.hpp"
#include "config/program.hpp"
#include "config/stored.hpp"
#include "os/files.hpp"
#include "util/fields.hpp"
#include "util/pattern.hpp"

namespace canary::cli {
namespace {

using pathname::from;

constexpr int homes_version = 1;
constexpr int list_version = 1;

// The program may share its folder with others, as it does in /usr.
constexpr std::array own_parts{pathname::on_windows ? "bin/canary.exe" : "bin/canary",
                               "include/canary",
                               "lib/canary",
                               "lib/cmake/canary",
                               "share/canary",
                               "share/doc/canary",
                               "share/man/man1/canary.1",
                               "share/bash-completion/completions/canary.bash",
                               "share/fish/vendor_completions.d/canary.fish",
                               "share/zsh/vendor-completions/_canary"};

// The paths are relative to `version`, and sorted.
std::vector<std::string> files_of(const std::string& version) {
  std::vector<std::string> files;
  for (const char* part : own_parts) {
    const std::string whole = from(version, part);
    for (const auto& file : os::is_folder(whole) ? os::files_below(whole) : std::vector{whole}) {
      if (os::file_info(file)) files.push_back(part + file.substr(whole.size()));
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string list_of_files(const std::string& version) {
  return version + "/files.json";
}

// Release 0.2 kept no list, but it made the lock last of all.
std::vector<std::string> files_copied_to(const std::string& version) {
  if (const Value list = load_stored(list_of_files(version), list_version); !list.null())
    return from_value<std::vector<std::string>>(list["files"]);
  std::vector<std::string> files = files_of(version);
  const auto time_of = [](const std::string& path) {
    return os::file_info(path).value_or(os::FileInfo()).modified;
  };
  std::erase_if(files, [&](const std::string& file) {
    return time_of(from(version, file)) > time_of(program::lock_file(version));
  });
  return files;
}

// The user may have put files of their own among canary's.
void remove_version(const std::string& version, const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    os::try_remove_all(from(version, file));
    for (std::string folder = os::parent_of(file);
         folder != "." && os::remove_if_empty(from(version, folder));)
      folder = os::parent_of(folder);
  }
  for (const std::string& file : {list_of_files(version), program::lock_file(version)})
    os::try_remove_all(file);
  os::remove_if_empty(version);
}

bool is_version(const std::string& folder) {
  return os::is_folder(folder) && !os::is_link(folder) &&
         !first_match(R"(/\d+\.\d+\.\d+-[\da-f]{8}$)", folder).null();
}

bool is_running_program(const std::string& version) {
  const auto same = [&](const std::string& file) {
    return os::read_file(from(program::folder(), file), 1024 * os::megabyte) ==
           os::read_file(from(version, file), 1024 * os::megabyte);
  };
  const auto files = files_of(program::folder());
  return os::real_path(program::folder()) == version ||
         (files == files_copied_to(version) && std::ranges::all_of(files, same));
}

void copy_running_program(const std::string& version) {
  try {
    for (const auto& file : files_of(program::folder())) {
      os::make_shared_folder(os::parent_of(from(version, file)));
      os::copy_file(from(program::folder(), file), from(version, file));
    }
    os::make_shared_file(list_of_files(version));
    os::append_file(
        list_of_files(version),
        to_json(Value::table({{"version", list_version}, {"files", to_value(files_of(version))}})));
    // Whoever may run the program must be able to hold it.
    os::make_shared_file(program::lock_file(version));
  } catch (const std::system_error& error) {
    os::remove_all(version);
    throw std::runtime_error("cannot copy the program to " + os::parent_of(version) + ": " +
                             error.code().message() + ". Nothing was changed.");
  }
}

void link_file(const std::string& file, const std::string& folder, const std::string& target_folder) {
  os::make_shared_folder(os::parent_of(from(folder, file)));
  os::write_link(from(folder, file), from(target_folder, file));
}

}  // namespace

Copies::Copies(const std::string& prefix)
    : prefix_(os::real_path(prefix)),
      versions_(program::versions_folder(prefix_)),
      current_(program::current_folder(prefix_)) {}

std::string Copies::program() const {
  return from(current_, program::file_in_folder());
}

std::string Copies::command() const {
  return from(prefix_, program::file_in_folder());
}

std::string Copies::current_version() const {
  return os::parent_of(os::parent_of(os::real_path(program())));
}

void Copies::make_current(const std::string& version) const {
  if (!pathname::on_windows) return os::write_link(current_, os::name_of(version));
  // Here the folder holds copies, and a header of the previous version may be gone.
  for (const auto& file : files_copied_to(current_version())) {
    if (!os::file_info(from(version, file))) os::try_remove_all(from(current_, file));
  }
  // The program finds its plugins through its own link. The rest is what a plugin's project needs.
  for (const auto& file : files_of(version)) {
    if (file.starts_with("include/") || file.starts_with("lib/cmake/")) link_file(file, current_, version);
  }
  link_file(program::file_in_folder(), current_, version);
  // This link is a copy as well, and so it has become old.
  if (is_linked(program::file_in_folder())) link_file(program::file_in_folder(), prefix_, current_);
}

bool Copies::is_linked(const std::string& file) const {
  return os::link_target(from(prefix_, file)) == from(current_, file);
}

// Release 0.1 put its files directly under the prefix.
bool Copies::has_plain_install() const {
  const auto is_plain_file = [&](const char* file) {
    const std::string path = from(prefix_, file);
    return os::file_info(path) && !os::is_link(path) && !os::is_folder(path);
  };
  return is_plain_file("bin/canary") && is_plain_file("lib/cmake/canary/canaryConfig.cmake");
}

bool Copies::command_is_taken() const {
  return os::file_info(command()) && !is_linked(program::file_in_folder()) && !has_plain_install();
}

// A file that is somebody else's is never replaced.
std::vector<std::string> Copies::missing_links() const {
  if (command_is_taken()) return {};
  auto files = pathname::on_windows ? std::vector{program::file_in_folder()} : files_of(current_);
  if (!has_plain_install())
    std::erase_if(files,
                  [&](const auto& file) { return is_linked(file) || os::file_info(from(prefix_, file)); });
  return files;
}

bool Copies::is_up_to_date() const {
  return is_running_program(current_version()) && missing_links().empty();
}

void Copies::add_running_program() const {
  os::make_shared_folder(versions_);
  const auto lock = os::Lock::take(versions_ + "/install.lock", 60'000);
  if (!lock) throw std::runtime_error("another `canary install` is still at work; run this again");

  if (const std::string previous = current_version(); !is_running_program(previous)) {
    const std::string version = from(versions_, CANARY_VERSION "-" + os::random_hex(4));
    copy_running_program(version);
    make_current(version);
    remove_links(files_of(previous));
    // A hook that has only just started may not hold the previous version yet.
    remove_versions_except({os::name_of(version), os::name_of(previous), os::name_of(current_)});
  }
  for (const auto& file : missing_links()) link_file(file, prefix_, current_);
}

// Only our links that lead nowhere are removed, with the folders that this empties.
void Copies::remove_links(const std::vector<std::string>& files) const {
  for (const auto& file : files) {
    if (!is_linked(file) || os::file_info(from(current_, file))) continue;
    os::remove_file(from(prefix_, file));
    remove_empty_folders_above(from(prefix_, file));
  }
}

void Copies::remove_versions_except(const std::vector<std::string>& kept) const {
  for (const std::string& version : os::list_folder(versions_)) {
    if (!is_version(version) || std::ranges::count(kept, os::name_of(version)) > 0) continue;
    const std::vector<std::string> files = files_copied_to(version);
    if (const auto unused = os::Lock::take(program::lock_file(version), 0)) remove_version(version, files);
  }
}

std::vector<std::string> Copies::homes() const {
  std::vector<std::string> paths;
  const Value stored = load_stored(versions_ + "/homes.json", homes_version);
  for (const auto& [_, home] : stored["homes"]) paths.push_back(home.text());
  return paths;
}

void Copies::note_home(const std::string& home) const {
  Value all = Value::list({home});
  for (const auto& other : homes()) {
    if (other != home) all.push(other);
  }
  save_stored(versions_ + "/homes.json", homes_version, Value::table({{"homes", all}}));
}

void Copies::remove() const {
  const auto files = files_of(current_);
  if (os::is_link(current_)) {
    os::remove_file(current_);
  } else {
    remove_version(current_, files_copied_to(current_version()));
  }
  for (const std::string& version : os::list_folder(versions_)) {
    if (is_version(version)) remove_version(version, files_copied_to(version));
  }
  for (const char* name : {"/homes.json", "/install.lock"}) os::remove_file(versions_ + name);
  remove_links(files);
  remove_empty_folders_above(current_);
}

}  // namespace canary::cli
