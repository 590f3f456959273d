// The part that is the client's mod. The record has a fingerprint of each file, so only canary's own are
// touched.
#include "cli/setup/empty_folders.hpp"
#include "cli/setup/parts.hpp"
#include "util/sha256.hpp"

namespace canary::cli {
namespace {

using Files = std::map<std::string, std::string>;  // It has each text by its path.

std::optional<std::string> text_at(const std::string& path) {
  return os::read_file(path, os::megabyte);
}

bool is_as_written(const std::string& path, const Value& written) {
  const auto present = text_at(path);
  return present && !os::is_link(path) && written[path].is(sha256(*present));
}

// It gives "" if nothing stands in the way.
std::string why_left_out(const Plan& plan, const Files& files, const Value& written) {
  const auto is_theirs = [](const std::string& path) {
    return path + " is your own. To get the mod, move that away and install again";
  };
  for (const auto& [path, content] : files) {
    if (os::file_info(path) && text_at(path) != content && !is_as_written(path, written))
      return is_theirs(path);
  }
  const std::string folder = plan.extras().mod_places().folder;
  if (os::file_info(folder + "/SKILL.md")) return is_theirs(folder);
  return plan.extras().has_mods() ? "" : text::format("this {} is too old for mods", plan.installer.title());
}

void remove_all_but(Plan& plan, const Files& files, const Value& written) {
  std::vector<std::string> unwanted;
  for (const auto& [path, _] : written) {
    if (!files.contains(path) && is_as_written(path, written)) unwanted.push_back(path);
  }
  if (unwanted.empty()) return;
  plan.later(files.empty() ? "Delete the mod, in " + plan.extras().mod_places().folder
                           : "Show the secret token on the screen again",
             [unwanted] {
               for (const std::string& path : unwanted) {
                 os::remove_file(path);
                 remove_empty_folders_above(path);
               }
             });
}

void write_all(Plan& plan, Files files) {
  for (const auto& [path, content] : files) plan.record.field("mod").field(path) = sha256(content);
  std::erase_if(files, [](const auto& file) { return text_at(file.first) == file.second; });
  if (files.empty()) return;
  plan.later("Add the mod that compacts or starts afresh at a key, in " + plan.extras().mod_places().folder,
             [files] {
               for (const auto& [path, content] : files) os::write_file(path, content);
             });
}

}  // namespace

void plan_mod(Plan& plan, bool wanted) {
  const Value written = plan.record["mod"];
  plan.record.remove("mod");
  Files files;
  // The client loads it for every project, so it belongs to an install for all of them.
  if (wanted && plan.project.empty()) {
    files =
        plan.extras().mod_files(plan.program, plan.record["show_token"].flag() ? "" : plan.command("hook"));
    if (const std::string why = why_left_out(plan, files, written); !why.empty()) {
      plan.notes.push_back("The mod is left out, since " + why + ".");
      files.clear();
    }
  }
  remove_all_but(plan, files, written);
  write_all(plan, std::move(files));
}

std::optional<std::string> changed_mod_file() {
  const Value written = recorded("mod");
  for (const auto& [path, _] : written) {
    if (!is_as_written(path, written)) return path;
  }
  return std::nullopt;
}

}  // namespace canary::cli
