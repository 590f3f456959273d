#include "config/trust.hpp"

#include <algorithm>

#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "config/read_text.hpp"
#include "config/stored.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int format_version = 1;

std::string record_path() {
  return paths::data() + "/trusted.json";
}

// It maps each path to its whole text, so there is no hash to forge. The latest comes last.
Value load_files() {
  return load_stored(record_path(), format_version)["files"];
}

void save_files(const Value& files) {
  save_stored(record_path(), format_version, Value::table({{"files", files}}));
}

// It gives the path that a project's config has in the main working tree.
std::string main_path(const std::string& path) {
  const auto checkout = checkout_of(os::parent_of(os::parent_of(path)));
  return checkout ? checkout->in_main_tree(path) : path;
}

// It gives the entries for this config in all the working trees of its repository.
Value entries_for(const std::string& path, const Value& files) {
  const std::string wanted = main_path(path);
  Value entries;
  for (const auto& [other, text] : files) {
    if (text.is_text() && main_path(other) == wanted) entries.add(other, text);
  }
  return entries;
}

// A config holds in its folder and below, but not in another repository that is there.
bool would_hold_in(const std::string& project, const std::string& path) {
  const std::string folder = os::parent_of(os::parent_of(path)) + "/";
  const auto checkout = checkout_of(project);
  if (!checkout) return (project + "/").starts_with(folder);
  return folder.starts_with(checkout->repository + "/") &&
         checkout->in_main_tree(project + "/").starts_with(folder);
}

bool still_holds(const std::string& path, const std::string& text) try {
  return read_text(path, os::megabyte) == text;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

std::optional<std::string> trusted_text(const std::string& path, std::string_view content) {
  const Value files = load_files();
  if (files[path].is(content) || files[main_path(path)].is(content)) return std::string(content);
  const Value entries = entries_for(path, files);
  if (entries.size() == 0) return std::nullopt;
  // Git may have changed the line ends.
  for (const auto& [_, trusted] : entries) {
    if (text::replace(trusted.text(), "\r\n", "\n") == text::replace(content, "\r\n", "\n"))
      return std::string(content);
  }
  return (entries[path].null() ? entries.at(entries.size() - 1) : entries[path]).text();
}

bool is_trusted(const std::string& path, std::string_view content) {
  return trusted_text(path, content) == content;
}

// Each working tree may be on a branch with another text. So one that is still in use stays trusted.
void trust(const std::string& path, std::string_view content) {
  Value files = load_files();
  for (const auto& [other, text] : entries_for(path, files)) {
    if (other == path || !still_holds(other, text.text())) files.remove(other);
  }
  files.field(path) = content;
  // The trust must outlast the worktree in which it was given.
  if (const std::string shared = main_path(path); files[shared].null()) files.field(shared) = content;
  save_files(files);
}

bool distrust(const std::string& path) {
  Value files = load_files();
  const Value entries = entries_for(path, files);
  if (entries.size() == 0) return false;
  for (const auto& [other, _] : entries) files.remove(other);
  save_files(files);
  return true;
}

std::vector<std::string> lost_configs(const std::string& project, const std::vector<std::string>& found) {
  const Value files = load_files();
  std::vector<std::string> lost;
  for (const auto& entry : files) {
    const std::string& path = entry.key;
    if (os::file_info(path) || !would_hold_in(project, path)) continue;
    // A config may be only on a branch, in this worktree or in another.
    bool has_copy =
        std::ranges::any_of(found, [&](const std::string& own) { return main_path(own) == path; });
    for (const auto& [other, text] : entries_for(path, files)) has_copy = has_copy || os::file_info(other);
    if (!has_copy) lost.push_back(path);
  }
  return lost;
}

std::optional<Problem> damage_to_trust() {
  if (!os::file_info(record_path()) || load_files().is_table()) return std::nullopt;
  return Problem{record_path(), 1,
                 "this record of the configs that you trust is damaged, so none is trusted. Run `canary "
                 "trust` again in each project"};
}

}  // namespace canary
