#include "clients/claude/instructions.hpp"

#include <canary/sdk/glob.hpp>
#include <set>

#include "clients/claude/settings.hpp"
#include "clients/imports.hpp"
#include "config/paths.hpp"
#include "config/read_text.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "shell/words.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

constexpr int deepest_import = 4;
constexpr int deepest_rules_folder = 8;

// A rule file with `paths` is loaded only when the model reads such a path.
bool waits_for_paths(std::string_view markdown) {
  const std::string_view matter = front_matter_of(markdown);
  return text::contains(matter, "\npaths:") &&
         first_match(R"(\npaths:[\s\["'-]*\*\*["'\]\s]*\n(?:\w|---))", matter).null();
}

std::vector<std::string> imports_in(std::string_view markdown) {
  std::vector<std::string> paths;
  if (!text::contains(markdown, "@")) return paths;
  // An @ in code imports nothing, and a full stop after a path ends the sentence.
  const std::string up_to_import = R"(^(?:`[^`]*+`|[^`])*?(?<!\S)@((?:\\ |[^\s#`])*[^\s#`.,;:!?]))";
  for (const auto& [_, block] : read_markdown(markdown)) {
    std::string_view rest = block["text"].text();
    while (text::contains(rest, "@")) {
      const Value found = first_match(up_to_import, rest);
      if (found.null()) break;
      paths.push_back(text::replace(found.at(1).text(), "\\ ", " "));
      rest.remove_prefix(found.at(0).text().size());
    }
  }
  return paths;
}

class Finder {
 public:
  Finder(const std::string& project, int64_t started) : project_(project), finder_(started, deepest_import) {}

  std::vector<Instructions> find() && {
    add_file(paths::home() + "/CLAUDE.md", true);
    add_rules(paths::home() + "/rules", true);

    std::vector<std::string> folders;
    for (std::string folder = project_; !pathname::is_top(folder) && pathname::is_absolute(folder);
         folder = os::parent_of(folder)) {
      folders.insert(folders.begin(), folder);
    }
    bool has_own_file = false;
    for (const std::string& folder : folders) {
      for (const char* name : {"/CLAUDE.md", "/.claude/CLAUDE.md", "/CLAUDE.local.md"}) {
        const std::string path = folder + name;
        if (path != paths::home() + "/CLAUDE.md" && add_file(path, false)) has_own_file = true;
      }
      add_rules(folder + "/.claude/rules", false);
    }
    if (has_own_file) return std::move(finder_.files);
    for (const std::string& folder : folders) {
      for (const char* name : {"/AGENTS.md", "/.claude/AGENTS.md"}) add_file(folder + name, false);
    }
    return std::move(finder_.files);
  }

 private:
  void add_rules(const std::string& folder, bool is_users, int depth = 0) {
    for (const std::string& path : os::list_folder(folder)) {
      if (path.ends_with(".md")) {
        add_file(path, is_users);
      } else if (depth < deepest_rules_folder) {
        add_rules(path, is_users, depth + 1);
      }
    }
  }

  bool add_file(const std::string& path, bool is_users) {
    return finder_.add(path, std::bind_front(&Finder::load, this, is_users));
  }

  Loaded load(bool is_users, const std::string& path, std::string_view whole, int depth) {
    if (is_excluded(path) || (text::contains(path, "/rules/") && depth == 0 && waits_for_paths(whole)))
      return {};
    Loaded loaded{std::string(text::trim(without_comments(whole.substr(front_matter_of(whole).size()))))};
    for (const std::string& name : imports_in(loaded.text)) {
      const std::string imported =
          os::real_path(name.starts_with("~/") ? os::variable("HOME") + name.substr(1)
                                               : pathname::from(os::parent_of(path), name));
      // A project's import from outside the project needs the person's consent, which only the transcript
      // shows.
      if (is_users || imported.starts_with(os::real_path(project_) + "/")) loaded.imports.push_back(imported);
    }
    return loaded;
  }

  bool is_excluded(const std::string& path) {
    if (!excludes_) {
      excludes_.emplace();
      for (const std::string& file : settings_files(project_)) {
        const Value settings = read_settings(file);
        for (const auto& [_, glob] : settings["claudeMdExcludes"])
          std::ranges::move(shell::expand_braces(glob.text()), std::back_inserter(*excludes_));
      }
    }
    return std::ranges::any_of(*excludes_, [&](const std::string& glob) {
      return text::fitting_depths(text::split(glob, "/"), text::split(path, "/"), true).back() != 0;
    });
  }

  const std::string& project_;
  InstructionFinder finder_;
  std::optional<std::vector<std::string>> excludes_;  // The settings are read only if there is a file.
};

}  // namespace

std::vector<Instructions> find_instructions(const std::string& project, int64_t started) {
  if (!os::variable("CLAUDE_CODE_DISABLE_CLAUDE_MDS").empty()) return {};
  return Finder(project, started).find();
}

}  // namespace canary::claude
