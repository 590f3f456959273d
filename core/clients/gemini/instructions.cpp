#include "clients/gemini/instructions.hpp"

#include <set>

#include "clients/files.hpp"
#include "clients/gemini/settings.hpp"
#include "clients/imports.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::gemini {
namespace {

constexpr int deepest_import = 5;
constexpr std::string_view spaces = " \t\r\n";

std::string beside(const std::string& file, std::string_view name) {
  return pathname::without_dots(pathname::from(os::parent_of(file), name));
}

// An import is a word outside code that starts with @, and then with a letter, a dot or a slash.
std::vector<std::string> imports_in(std::string_view markdown) {
  std::vector<std::string> names;
  for (size_t at = 0; (at = markdown.find_first_of("`@", at)) != std::string_view::npos;) {
    const std::string_view rest = markdown.substr(at);
    const bool is_code = rest.front() == '`';
    const std::string_view word =
        rest.substr(0, is_code ? rest.find_first_not_of('`') : rest.find_first_of(spaces));
    const size_t code_end = is_code ? rest.find(word, word.size()) : std::string_view::npos;
    if (!is_code && matches("^@[A-Za-z./]", word) &&
        (at == 0 || text::contains(spaces, markdown.substr(at - 1, 1))))
      names.emplace_back(word.substr(1));
    at += word.size() + (code_end == std::string_view::npos ? 0 : code_end);
  }
  return names;
}

// The user's own names come on top of the usual one.
std::vector<std::string> file_names(const std::string& project) {
  const Value chosen = setting(project, "context", "fileName");
  std::vector<std::string> names;
  if (chosen.is_text()) names.push_back(chosen.text());
  for (const auto& [_, name] : chosen) names.push_back(name.text());
  names.emplace_back("GEMINI.md");
  return names;
}

std::vector<std::string> files_of_extensions() {
  std::vector<std::string> files;
  const Value switches = read_settings(home() + "/extensions/extension-enablement.json");
  for (const std::string& folder : os::list_folder(home() + "/extensions")) {
    const Value manifest = read_settings(folder + "/gemini-extension.json");
    const Value& overrides = switches[manifest["name"].text()]["overrides"];
    if (manifest.null() || overrides.at(overrides.size() - 1).text().starts_with('!')) continue;
    const Value& named = manifest["contextFileName"];
    for (const auto& [_, name] : named.is_list() ? named : Value::list({named.null() ? "GEMINI.md" : named}))
      files.push_back(folder + "/" + name.text());
  }
  return files;
}

std::vector<std::string> workspace_of(const std::string& project) {
  std::vector<std::string> folders{project};
  for (const auto& [_, folder] : setting(project, "context", "includeDirectories"))
    folders.push_back(os::real_path(pathname::from(project, os::with_home(folder.text()))));
  return folders;
}

// An import may not lead out of `root`.
InstructionFinder::Load within(const std::string& root) {
  return [root](const std::string& path, std::string text, int /*depth*/) {
    Loaded loaded{std::move(text)};
    for (const std::string& name : imports_in(loaded.text)) {
      if (pathname::is_within(os::real_path(beside(path, name)), os::real_path(root)))
        loaded.imports.push_back(beside(path, name));
    }
    return loaded;
  };
}

// Gemini puts each file between two marks that name it.
struct Marks {
  std::string_view start;
  std::string_view end;
  std::string_view closing;  // This follows the name in both.
};
constexpr Marks around_file{"--- Context from: ", "--- End of Context from: ", " ---"};
constexpr Marks around_import{"<!-- Imported from: ", "<!-- End of import from: ", " -->"};

struct Marked {
  std::string_view before;
  std::string_view name;
  std::string_view body;
};

// It takes the first marked text, and all before it, off `rest`.
std::optional<Marked> take_marked(std::string_view& rest, const Marks& marks) {
  const size_t start = rest.find(marks.start);
  const size_t name_end = rest.find(marks.closing, std::min(start, rest.size()) + marks.start.size());
  if (name_end == std::string_view::npos) return std::nullopt;
  const std::string_view name = rest.substr(0, name_end).substr(start + marks.start.size());
  const std::string end_mark = text::format("{}{}{}", marks.end, name, marks.closing);
  const size_t body = name_end + marks.closing.size();
  const size_t end = rest.find(end_mark, body);
  if (end == std::string_view::npos) return std::nullopt;
  const Marked marked{rest.substr(0, start), name, text::trim(rest.substr(body, end - body))};
  rest.remove_prefix(end + end_mark.size());
  return marked;
}

// Each import is turned back into the word that it has replaced.
void add_given(const std::string& path, std::string_view body, std::vector<Instructions>& files,
               int depth = 0) {
  std::string own;
  while (const auto imported = depth < deepest_import ? take_marked(body, around_import) : std::nullopt) {
    own.append(imported->before).append("@").append(imported->name);
    add_given(beside(path, imported->name), imported->body, files, depth + 1);
  }
  files.push_back({own.append(body), "file", path});
}

}  // namespace

std::vector<Instructions> instruction_files(const std::string& project, int64_t started) {
  InstructionFinder finder(started, deepest_import);
  const std::vector<std::string> names = file_names(project);
  for (const std::string& name : names) finder.add(home() + "/" + name, within(home()));
  for (const std::string& path : files_of_extensions()) finder.add(path, within(os::parent_of(path)));
  for (const std::string& root : workspace_of(project)) {
    const std::vector<std::string> folders = folders_down_to(root);
    for (const std::string& folder : folders) {
      for (const std::string& name : names) finder.add(pathname::from(folder, name), within(folders.front()));
    }
  }
  const Value own_folder = under_path(read_settings(home() + "/projects.json")["projects"], project);
  if (own_folder.is_text())
    finder.add(home() + "/tmp/" + own_folder.text() + "/memory/MEMORY.md", within(home()));
  return std::move(finder.files);
}

std::vector<Instructions> instructions_in(std::string_view context) {
  std::vector<Instructions> files;
  while (const auto file = take_marked(context, around_file))
    add_given(pathname::normal(file->name), file->body, files);
  return files;
}

}  // namespace canary::gemini
