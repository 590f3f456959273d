// The part that is the client's mod. The record has a fingerprint of each file, so only canary's own are
// touched.
#include "cli/setup/empty_folders.hpp"
#include "cli/setup/parts.hpp"
#include "util/sha256.hpp"

namespace canary::cli {

void plan_mod(Plan& plan, bool wanted) {
  const Value written = plan.record["mod"];
  plan.record.remove("mod");
  const auto text_at = [](const std::string& path) { return os::read_file(path, os::megabyte); };
  const auto is_ours = [&](const std::string& path) {
    const auto present = text_at(path);
    return present && !os::is_link(path) && written[path].is(sha256(*present));
  };

  auto files =
      plan.extras().mod_files(plan.program, plan.record["show_token"].flag() ? "" : plan.command("hook"));
  const std::string folder = plan.extras().mod_places().folder;
  const auto theirs = std::ranges::find_if(files, [&](const auto& file) {
    return os::file_info(file.first) && text_at(file.first) != file.second && !is_ours(file.first);
  });
  // The client loads it for every project, so it belongs to an install for all of them.
  if (!wanted || !plan.project.empty()) {
    files.clear();
  } else if (theirs != files.end() || os::file_info(folder + "/SKILL.md")) {
    plan.notes.push_back("The mod is left out, since " + (theirs == files.end() ? folder : theirs->first) +
                         " is your own. To get the mod, move that away and install again.");
    files.clear();
  } else if (!plan.extras().has_mods()) {
    plan.notes.push_back(
        text::format("The mod is left out, since this {} is too old for mods.", plan.installer.title()));
    files.clear();
  }

  std::vector<std::string> unwanted;
  for (const auto& [path, _] : written) {
    if (!files.contains(path) && is_ours(path)) unwanted.push_back(path);
  }
  if (!unwanted.empty()) {
    plan.later(files.empty() ? "Delete the mod, in " + folder : "Show the secret token on the screen again",
               [unwanted] {
                 for (const std::string& path : unwanted) {
                   os::remove_file(path);
                   remove_empty_folders_above(path);
                 }
               });
  }

  for (const auto& [path, content] : files) plan.record.field("mod").field(path) = sha256(content);
  std::erase_if(files, [&](const auto& file) { return text_at(file.first) == file.second; });
  if (files.empty()) return;
  plan.later("Add the mod that compacts or starts afresh at a key, in " + folder, [files] {
    for (const auto& [path, content] : files) os::write_file(path, content);
  });
}

}  // namespace canary::cli
