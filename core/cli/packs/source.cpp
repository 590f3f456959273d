#include "cli/packs/source.hpp"

#include <algorithm>
#include <map>

#include "os/files.hpp"
#include "os/process.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

constexpr os::Milliseconds fetch_limit = 600'000;
constexpr size_t most_files = 10'000;
constexpr uint64_t most_megabytes = 200;
constexpr std::string_view null_byte("\0", 1);

// A folder may bring a git config of its own, which must not get to start a program.
os::Exit git(const std::string& folder, std::vector<std::string> words, std::string input = "") {
  if (!os::find_program("git")) return {"git is not on the PATH; install it", "", ""};
  words.insert(words.begin(), {"git", "-c", "core.fsmonitor=false", "-c", "protocol.ext.allow=never"});
  return os::run(
      {.arguments = std::move(words), .input = std::move(input), .timeout = fetch_limit, .folder = folder});
}

std::string commit_named(const std::string& name, const std::string& folder) {
  return std::string(
      text::trim(git(folder, {"rev-parse", "--quiet", "--verify", name + "^{commit}"}).output));
}

std::string without_login(const std::string& url) {
  const Value parts = first_match("^(https?://)[^/]*@(.*)", url);
  return parts.null() ? url : parts.at(1).text() + parts.at(2).text();
}

// It gives the commit that it has checked out.
std::string clone(const std::string& url, const std::string& pin, const std::string& into) {
  const os::Exit cloned = git("", {"clone", "--quiet", "--no-checkout", "--origin=origin", "--", url, into});
  if (!cloned.failure.empty()) {
    throw std::runtime_error(
        text::format("cannot fetch {}; give a folder or a git URL that you can reach ({})",
                     without_login(url), text::one_line(cloned.explained(), 400)));
  }
  std::string commit = commit_named(pin.empty() ? "HEAD" : pin, into);
  if (commit.empty() && pin.empty()) {
    // A new bare repository may expect "master" although only "main" was pushed to it.
    const std::string tips = git(into, {"rev-parse", "--remotes"}).output;
    if (text::split(tips).size() == 1) commit = text::trim(tips);
  }
  if (commit.empty()) {
    throw std::runtime_error(text::format("{} has no commit {}; push it there", without_login(url),
                                          pin.empty() ? "on its default branch" : pin));
  }
  const os::Exit exit = git(into, {"checkout", "--quiet", "--detach", commit});
  if (!exit.failure.empty()) throw std::runtime_error("git checkout " + exit.explained());
  return commit;
}

// What git ignores, such as an author's .env, is no part of the pack.
std::vector<std::string> files_in(const std::string& folder) {
  const std::string listed =
      git(folder, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"}).output;
  std::vector<std::string> files;
  for (const std::string_view file : text::split(listed, null_byte)) files.emplace_back(file);
  if (std::ranges::count(files, "canary.toml") == 0) {
    files = os::files_below(folder);
    for (std::string& file : files) file.erase(0, folder.size() + 1);
  }
  const bool is_built = os::file_info(folder + "/CMakeLists.txt").has_value();
  std::erase_if(files, [&](const std::string& file) {
    const std::string path = pathname::from(folder, file);
    return text::contains_any("/" + file + "/", {"/.git/", "/__pycache__/"}) ||
           (is_built && file.starts_with("build/")) || !os::file_info(path) || os::is_folder(path);
  });
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

void require_fit_to_copy(const std::vector<std::string>& files, const std::string& folder) {
  uint64_t bytes = 0;
  for (const std::string& file : files) {
    const std::string path = pathname::from(folder, file);
    if (!pathname::is_within(os::real_path(path), folder))
      throw std::runtime_error(file + " is a link that leads out of the pack; put a file in its place");
    if (text::mended(file) != file) throw std::runtime_error("the name " + file + " is not UTF-8; rename it");
    bytes += os::file_info(path).value_or(os::FileInfo()).size;
  }
  if (files.size() <= most_files && bytes <= most_megabytes * os::megabyte) return;
  throw std::runtime_error(
      text::format("a pack may have {} files and {} MB; list what it does not need in its .gitignore",
                   most_files, most_megabytes));
}

// It gives "" unless the files are exactly those of the latest commit. `git status` could run a filter.
std::string commit_of(const std::vector<std::string>& files, const std::string& folder) {
  const std::string tree = git(folder, {"ls-tree", "-r", "-z", "HEAD"}).output;
  std::vector<std::string> committed;
  std::map<std::string_view, std::string_view> by_path;
  for (const std::string_view entry : text::split(tree, null_byte))
    by_path[entry.substr(entry.find('\t') + 1)] = text::split(entry).at(2);
  std::string paths;
  std::string hashes;
  for (const auto& [path, hash] : by_path) {
    committed.emplace_back(path);
    paths.append(pathname::from(folder, path)).append("\n");
    hashes.append(hash).append("\n");
  }
  const bool is_same = committed == files &&
                       git(folder, {"hash-object", "--no-filters", "--stdin-paths"}, paths).output == hashes;
  return is_same ? commit_named("HEAD", folder) : "";
}

}  // namespace

Pack fetch_pack(const std::string& source, const std::string& commit, const std::string& scratch) {
  if (source.empty() || source.starts_with('-'))
    throw std::runtime_error(text::format("\"{}\" is no source; give a folder or a git URL", source));
  const size_t mark = os::is_folder(os::with_home(source)) ? std::string::npos : source.rfind('#');
  const std::string inner = mark == std::string::npos ? "" : source.substr(mark);
  std::string place = source.substr(0, mark);
  const bool is_local = os::is_folder(os::with_home(place));
  if (is_local) place = os::real_path(os::with_home(place));

  Pack pack{.source = without_login(place) + inner, .folder = scratch + "/new"};
  std::string folder = place;
  const bool is_cloned = !is_local || !commit.empty() || !inner.empty() || os::file_info(place + "/HEAD");
  if (is_cloned) {
    pack.commit = clone(place, commit, scratch + "/clone");
    folder = os::real_path(scratch + "/clone/" + inner.substr(inner.empty() ? 0 : 1));
  }
  if (!os::file_info(folder + "/canary.toml") || (is_cloned && !pathname::is_within(folder, scratch))) {
    throw std::runtime_error(
        text::format("{} has no canary.toml, so it is no pack; `canary new` makes one", pack.source));
  }
  pack.files = files_in(folder);
  require_fit_to_copy(pack.files, folder);
  copy_files(pack.files, folder, pack.folder);
  if (!is_cloned) pack.commit = commit_of(pack.files, folder);
  return pack;
}

std::string bare_source(const std::string& source) {
  return first_match(R"((?s)^(?:file://)?(.*?)(?:/?\.git)?/*\z)", source).at(1).text();
}

}  // namespace canary::cli
