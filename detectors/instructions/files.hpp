// These functions know what the place of an instruction file means for its rules.
#pragma once

#include "../librules/checks.hpp"
#include "tables.hpp"

namespace instructions {

// Returns the folder that a file speaks of, relative to its working tree. That is "" for the whole tree, as
// it is for an imported file and for the user's own.
inline std::string folder_of(std::string_view file, const rules::Session& session) {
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
  return list_of(whole);
}

// Returns a rule as it holds in a file that speaks of this folder.
inline View placed_in(const std::string& folder, View rule) {
  if (folder.empty()) return rule;
  const Ref placed = Ref().assign(rule);
  placed.set("folder", folder);
  const Ref checks = placed.field("checks");
  checks.clear(CANARY_LIST);
  for (const View check : rule["checks"]) {
    const Ref copy = checks.append().assign(check);
    if (!check["never_change"].null()) copy.set("never_change", paths_below(folder, check["never_change"]));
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

// A commit in a scratch repository needs no check, and the name of its branch means nothing.
inline bool runs_outside_project(View patterns, const rules::ParsedCall& call) {
  return std::ranges::none_of(
      call.commands_among(rules::texts_of(patterns)), [&](const rules::Command& command) {
        return !command.folder().empty() && canary::typed::is_in_project(command.folder(), call.session);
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
