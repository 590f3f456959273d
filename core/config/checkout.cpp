#include "config/checkout.hpp"

#include "os/files.hpp"
#include "os/system.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

// It gives what follows `label` in one of git's files of one line, or "".
std::string read_line(const std::string& path, std::string_view label = "") try {
  const std::string line(text::trim(os::read_file(path, 8192).value_or("")));
  return line.starts_with(label) ? line.substr(label.size()) : "";
} catch (const std::runtime_error&) {
  return "";
}

std::string path_from(const std::string& folder, const std::string& path) {
  return os::real_path(pathname::from(folder, path));
}

// In a worktree or a submodule, .git is a file that names the real folder.
Checkout checkout_at(const std::string& tree) {
  const std::string marker = tree + "/.git";
  if (os::is_folder(marker)) return {tree, tree, marker};
  const std::string own = path_from(tree, read_line(marker, "gitdir: "));
  const std::string common = read_line(own + "/commondir");
  // Any folder can claim to be a worktree, so the repository must name it too.
  if (common.empty() || path_from(own, read_line(own + "/gitdir")) != marker) return {tree, tree, own};
  const std::string shared = path_from(own, common);
  return {tree, os::name_of(shared) == ".git" ? os::parent_of(shared) : shared, own};
}

}  // namespace

std::string Checkout::branch() const {
  return read_line(git_folder + "/HEAD", "ref: refs/heads/");
}

std::string Checkout::branch_named(const std::string& name) const {
  if (name == "-") {
    const auto log = os::File::open(git_folder + "/logs/HEAD");
    const size_t length = log ? std::min<uint64_t>(log->size(), os::megabyte) : 0;
    const std::string moves = log ? log->read_at(log->size() - length, length) : "";
    const std::string_view last =
        std::string_view(moves).substr(std::min(moves.rfind("\tcheckout: moving from "), moves.size()));
    const std::string before = first_match(R"(moving from (\S+))", last).at(1).text();
    return before.empty() || before == "-" ? "" : branch_named(before);
  }
  const std::string shared = pathname::from(git_folder, read_line(git_folder + "/commondir"));
  const auto is_ref = [&](const std::string& ref) {
    return os::file_info(ref).has_value() && !os::is_folder(ref);
  };
  if (is_ref(shared + "/refs/heads/" + name)) return name;
  // git makes a local branch for one that only a remote has.
  for (const std::string& remote : os::list_folder(shared + "/refs/remotes")) {
    if (name != "HEAD" && is_ref(text::format("{}/{}", remote, name))) return name;
  }
  const std::string packed = os::read_file(shared + "/packed-refs", 64 * os::megabyte).value_or("");
  const bool is_packed = text::contains(packed, " refs/heads/" + name + "\n") ||
                         text::contains(packed, " refs/remotes/origin/" + name + "\n");
  return is_packed ? name : "";
}

std::string Checkout::in_main_tree(const std::string& path) const {
  return path.starts_with(tree + "/") ? repository + path.substr(tree.size()) : path;
}

std::optional<Checkout> checkout_of(const std::string& path) {
  if (path.empty()) return std::nullopt;
  for (std::string folder = os::real_path(path); !pathname::is_top(folder); folder = os::parent_of(folder)) {
    if (!os::file_info(folder + "/.git")) continue;
    if (folder == os::real_path(os::variable("HOME"))) break;
    return checkout_at(folder);
  }
  return std::nullopt;
}

std::string top_of(const std::string& folder) {
  const auto checkout = checkout_of(folder);
  return checkout ? checkout->tree : folder;
}

std::string repository_of(const std::string& folder) {
  const auto checkout = checkout_of(folder);
  return checkout ? checkout->repository : folder;
}

}  // namespace canary
