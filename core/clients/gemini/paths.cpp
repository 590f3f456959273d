#include "clients/gemini/paths.hpp"

#include <deque>

#include "clients/reading.hpp"
#include "os/files.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary::gemini {
namespace {

// An "@" in front is dropped, unless a file or folder really has it in its name.
std::string without_at_sign(const std::string& given, const std::string& project) {
  std::string path = pathname::normal(path_of_url(text::replace(given, {"\0", 1}, "")));
  const size_t start = path.starts_with('@') ? path.find_first_not_of('/', 1) : std::string::npos;
  if (start == std::string::npos || os::file_info(project + "/" + path.substr(0, path.find('/'))))
    return path;
  return path.substr(start);
}

// Gemini looks through 50 folders, nearest first, and skips what git ignores. This looks further instead.
std::optional<std::string> find_elsewhere(const std::string& path, const std::string& project) {
  constexpr int most_folders = 300;
  std::deque<std::string> folders{project};
  for (int seen = 0; seen < most_folders && !folders.empty(); ++seen, folders.pop_front()) {
    for (std::string& entry : os::list_folder(folders.front())) {
      const std::string name = os::name_of(entry);
      if (name == os::name_of(path) && entry.ends_with(path) && !os::is_folder(entry)) return entry;
      if (name != ".git" && name != "node_modules" && os::is_folder(entry) && !os::is_link(entry))
        folders.push_back(std::move(entry));
    }
  }
  return std::nullopt;
}

}  // namespace

std::string file_written_by(std::string_view tool, const Value& input, const std::string& project) {
  const std::string path = without_at_sign(input["file_path"].text(), project);
  if (path.empty()) return "";
  const std::string plain = pathname::without_dots(pathname::from(project, path));
  // An edit without an old text makes a new file.
  const bool searches = tool == "replace" && !input["old_string"].is("") && !pathname::is_absolute(path) &&
                        !os::file_info(plain);
  return searches ? find_elsewhere(path, project).value_or(plain) : plain;
}

}  // namespace canary::gemini
