// These functions know what the place of an instruction file means for its rules.
#pragma once

#include "../librules/checks.hpp"
#include "reading.hpp"

namespace instructions {

// A file of rules may hold only for some `paths`. Returns their folder, if they all start in the same one.
inline std::string folder_in_front_matter(std::string_view file) try {
  const View listed =
      match(R"((?s)\A\W*---\s.*?\bpaths["']?:(.*?)\n(?:\w|---))", canary::read_file(file).text()).at(1);
  std::string_view folder;
  for (const std::string_view path : text::split(listed.text(), " \r\n\t,[]\"'")) {
    const std::string_view first = path.substr(0, path.find('/'));
    if (path == "-") continue;
    if (first == path || !fits(R"(^[\w.-]+$)", first) || (!folder.empty() && folder != first)) return "";
    folder = first;
  }
  return std::string(folder);
} catch (const std::runtime_error&) {
  return "";
}

// Returns the folder that a file speaks of, relative to its working tree. That is "" for the whole tree, as
// it is for an imported file and for the user's own.
inline std::string folder_of(std::string_view file, const rules::Session& session) {
  if (text::contains(file, "/.claude/rules/")) return folder_in_front_matter(file);
  const View folder = match(R"(^(.*?)(?:/\.\w+)?/[A-Z]+(?:\.local)?\.md$)", file).at(1);
  if (folder.null()) return "";
  const auto place = canary::typed::locate(folder.text());
  const std::string_view top = place.tree().empty() ? canary::typed::top_of(session.project()) : place.tree();
  const bool is_below = rules::is_within(place.path(), top) && place.path() != top;
  return is_below && fits(R"(/(?:CLAUDE|AGENTS|GEMINI)\.[^/]*$)", file)
             ? std::string(place.path().substr(top.size() + 1))
             : "";
}

// In web/CLAUDE.md, `dist/` means web/dist/. But people also write such a path from the top.
inline View paths_below(const std::string& folder, View paths) {
  Texts whole;
  for (const View item : paths) {
    const std::string path = item.as<std::string>();
    const char* between = path.starts_with('/') ? "" : path.find('/') < path.size() - 1 ? "/" : "/**/";
    whole.push_back(path.starts_with(folder + "/") ? path : std::string(folder).append(between).append(path));
  }
  return canary::list(whole);
}

// Returns a rule as it holds in a file that speaks of this folder.
inline View placed_in(const std::string& folder, View rule, bool moves_paths) {
  if (folder.empty()) return rule;
  const Ref placed = Ref().assign(rule);
  placed.set("folder", folder);
  const Ref checks = placed.field("checks");
  checks.clear(CANARY_LIST);
  for (const View check : rule["checks"]) {
    const Ref copy = checks.append().assign(check);
    if (!check["never_change"].null() && moves_paths)
      copy.set("never_change", paths_below(folder, check["never_change"]));
  }
  return placed;
}

// What web/CLAUDE.md says of commands does not hold in server/.
inline bool runs_elsewhere(View rule, View patterns, const rules::ParsedCall& call) {
  const rules::Session& session = call.session;
  if (rule["folder"].null() || patterns.null()) return false;
  return std::ranges::all_of(
      call.commands_among(rules::texts_of(patterns)), [&](const rules::Command& command) {
        const auto place =
            canary::typed::locate(command.folder().empty() ? session.project() : command.folder());
        const std::string own =
            std::string(place.tree().empty() ? canary::typed::top_of(session.project()) : place.tree()) +
            "/" + rule["folder"].as<std::string>();
        return !rules::is_within(place.path(), own) && !rules::is_within(own, place.path());
      });
}

// The model gets a file without its comments and front matter, so only the file itself has the right lines.
// Returns the rules of that file, or nothing if it cannot be read or starts with what the model was given.
inline View rules_on_disk(std::string_view file, std::string_view given, size_t most) try {
  const std::string_view whole = canary::read_file(file).text();
  return whole.starts_with(given) ? View() : read_rules(whole, most);
} catch (const std::runtime_error&) {
  return {};
}

// Of several lines that say the same, it takes the first that is not above the line in the model's copy.
inline int64_t line_of(View rule, View on_disk) {
  for (const View other : on_disk) {
    if (other["says"] == rule["says"].text() && other["line"].integer() >= rule["line"].integer())
      return other["line"].integer();
  }
  for (const View other : on_disk) {
    if (other["name"] == rule["name"].text()) return other["line"].integer();
  }
  return rule["line"].integer();
}

}  // namespace instructions
