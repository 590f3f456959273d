#include "clients/claude/instructions.hpp"

#include <canary/sdk/glob.hpp>
#include <set>

#include "clients/claude/settings.hpp"
#include "clients/imports.hpp"
#include "config/checkout.hpp"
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
  const Value listed = first_match(R"((?s)\n["']?paths["']?:(.*?)\n(?:["'\w]|---))", matter).at(1);
  const auto paths = text::split(listed.text(), " \r\n\t,[]\"'-");
  return !paths.empty() && std::ranges::count(paths, "**") < std::ssize(paths);
}

bool is_text_file(const std::string& path) {
  constexpr std::string_view endings =
      "md mdx txt text rst adoc org tex json yaml yml toml xml csv html css scss js jsx mjs cjs ts tsx vue "
      "svelte py rb "
      "go rs java kt c cc cpp h hpp cs swift php lua sh bash zsh ps1 sql graphql proto env ini cfg conf "
      "config lock log";
  const std::string name = text::lower(os::name_of(path));
  const size_t dot = name.rfind('.');
  return dot == std::string::npos || dot == 0 || text::is_among(name.substr(dot + 1), endings);
}

// A worktree inside its repository has its own copy of the repository's files.
std::vector<std::string> folders_above(const std::string& project) {
  const auto checkout = checkout_of(project);
  std::vector<std::string> folders;
  for (std::string folder = project; !pathname::is_top(folder) && pathname::is_absolute(folder);
       folder = os::parent_of(folder)) {
    if (!checkout || pathname::is_within(folder, checkout->tree) ||
        !pathname::is_within(folder, checkout->repository))
      folders.insert(folders.begin(), folder);
  }
  return folders;
}

std::string memory_file(const std::string& project) {
  std::string folder = repository_of(project);
  std::ranges::replace_if(folder, [](char c) { return !text::is_word(c); }, '-');
  return paths::home() + "/projects/" + folder + "/memory/MEMORY.md";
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
    const Value settings = effective_settings(project_);
    const Value& choice = settings["pluginConfigs"]["agents-md@builtin"]["options"]["instructionFiles"];
    if (choice.is("managed-only")) return {};
    add_file(paths::home() + "/CLAUDE.md", true);
    add_rules(paths::home() + "/rules", true);
    const std::vector<std::string> folders = folders_above(project_);
    bool has_own_file = false;
    for (const std::string& folder : folders) {
      for (const char* name : {"/CLAUDE.md", "/.claude/CLAUDE.md", "/CLAUDE.local.md"}) {
        const std::string path = folder + name;
        if (path != paths::home() + "/CLAUDE.md" && add_file(path, false)) has_own_file = true;
      }
      const std::string rules = folder + "/.claude/rules";
      if (!os::is_link(rules) || pathname::is_within(os::real_path(rules), os::real_path(folder)))
        add_rules(rules, false);
    }
    const bool takes_agents_file =
        choice.is("claude-md-and-agents-md") || (!has_own_file && !choice.is("claude-md"));
    for (const std::string& folder : takes_agents_file ? folders : std::vector<std::string>()) {
      for (const char* name : {"/AGENTS.md", "/.claude/AGENTS.md"}) add_file(folder + name, false);
    }
    if (settings["autoMemoryEnabled"] != Value(false) && !is_set("CLAUDE_CODE_DISABLE_AUTO_MEMORY"))
      add_file(memory_file(project_), true);
    return std::move(finder_.files);
  }

 private:
  void add_rules(const std::string& folder, bool is_users, int depth = 0) {
    for (const std::string& path : os::list_folder(folder)) {
      if (path.ends_with(".md")) {
        add_file(path, is_users, true);
      } else if (depth < deepest_rules_folder) {
        add_rules(path, is_users, depth + 1);
      }
    }
  }

  bool add_file(const std::string& path, bool is_users, bool is_rule = false) {
    return finder_.add(path, std::bind_front(&Finder::load, this, is_users, is_rule));
  }

  Loaded load(bool is_users, bool is_rule, const std::string& path, std::string_view whole, int depth) {
    if (is_excluded(path) || !is_text_file(path)) return {};
    Loaded loaded{std::string(text::trim(without_comments(whole.substr(front_matter_of(whole).size()))))};
    for (const std::string& name : imports_in(loaded.text)) {
      const std::string imported =
          os::real_path(name.starts_with("~/") ? os::variable("HOME") + name.substr(1)
                                               : pathname::from(os::parent_of(os::real_path(path)), name));
      // A project's import from outside the project needs the person's consent, which only the transcript
      // shows.
      if (is_users || imported.starts_with(os::real_path(project_) + "/")) loaded.imports.push_back(imported);
    }
    if (is_rule && depth == 0 && waits_for_paths(whole)) loaded.text.clear();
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
  if (is_set("CLAUDE_CODE_DISABLE_CLAUDE_MDS")) return {};
  return Finder(project, started).find();
}

}  // namespace canary::claude
