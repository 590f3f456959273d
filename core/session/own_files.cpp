#include "session/own_files.hpp"

#include "config/pack_file.hpp"
#include "config/paths.hpp"
#include "config/stored.hpp"
#include "engine/known_plugins.hpp"
#include "engine/strikes.hpp"
#include "handoff/store.hpp"
#include "model/id.hpp"
#include "model/problem.hpp"
#include "util/pattern.hpp"

namespace canary {
namespace {

constexpr std::string_view ignored_by_git = "# canary wrote this.\n/*\n!/lang/\n!/plugins/\n!/pins.json\n";

// The user may have put a link in the place of one of canary's files.
std::vector<std::string> files_named(const std::string& pattern, const std::string& folder) {
  std::vector<std::string> files = os::list_folder(folder);
  std::erase_if(files, [&](const std::string& path) {
    return first_match(pattern, os::name_of(os::without_draft_ending(path))).null() || os::is_link(path) ||
           os::is_folder(path);
  });
  return files;
}

// A copy of a state under another name is the user's.
bool is_state(const std::string& path) {
  const Value state = load_stored(path, 1, std::to_array<std::string_view>({"version", "id", "agent"}));
  const std::string& agent = state["agent"].text();
  return !state.null() && os::stem_of(path) == state["id"].text() + (agent.empty() ? "" : ".") + agent;
}

void remove_files_named(const std::string& pattern, const std::string& folder) {
  for (const std::string& path : files_named(pattern, folder)) os::remove_file(path);
}

}  // namespace

std::map<std::string, std::vector<std::string>> files_named_after_sessions() {
  std::map<std::string, std::vector<std::string>> by_session;
  for (std::string& path :
       files_named(R"(^[\w-]+\.(?:(?:[\w-]+\.)?json|mute|mod|idle|lock|reading|line-\d+(?:\.lock)?)$)",
                   paths::sessions())) {
    const std::string name = os::name_of(path);
    by_session[name.substr(0, name.find('.'))].push_back(std::move(path));
  }
  return by_session;
}

void remove_session_files(const std::string& id, const std::vector<std::string>& files) {
  const std::string main_state = paths::sessions() + "/" + id + ".json";
  if (!is_uuid(id) && id != "unnamed" && !is_state(main_state)) return;
  for (const std::string& path : files) {
    if (path == main_state || !path.ends_with(".json") || is_state(path)) os::remove_file(path);
  }
}

std::vector<std::string> kept_answers() {
  return files_named(R"(^[0-9a-f]{64}\.json$)", paths::answers());
}

void keep_out_of_git() {
  if (!os::file_info(paths::data() + "/.gitignore"))
    os::create_file(paths::data() + "/.gitignore", ignored_by_git);
}

void forget_instances_of(const Pack& pack) try {
  KnownPlugins::forget_all();
  const PackFile file(pack.config());
  Value keys = Value::list();
  for (const char* section : {"detectors", "sinks"}) {
    for (const auto& [name, _] : file[section]) keys.push(dotted(section, name));
  }
  Strikes::forget(keys);
} catch (const Refusal&) {
  return;  // A damaged pack must still be removed.
}

void purge() {
  for (const Pack& pack : stored_packs()) remove_pack(pack);
  if (os::read_file(paths::data() + "/.gitignore", os::megabyte) == ignored_by_git)
    os::remove_file(paths::data() + "/.gitignore");
  for (const auto& [id, files] : files_named_after_sessions()) remove_session_files(id, files);
  for (const std::string& id : handoff::all()) handoff::drop(id);
  for (const std::string& path : kept_answers()) os::remove_file(path);
  remove_files_named(R"(^\d+-\d+\.hook$)", paths::running_hooks());
  remove_files_named(R"(^\d{8,}\.json$)", paths::last_good_configs());
  remove_files_named(
      R"(^(?:(?:pins|trusted|faults|plugins|limits|daemon|usage)\.json|(?:pins\.json|usage\.json|daemon|canary\.log)\.lock|canary(?:\.[12])?\.log|findings\.jsonl)$)",
      paths::data());
  remove_files_named(R"(^canary-(?:token|debug(?:\.[12])?\.log|debug\.log\.lock)$)", paths::home());
  for (const std::string& folder :
       {paths::sessions(), paths::handoffs(), paths::answers(), paths::running_hooks(),
        paths::last_good_configs(), paths::user_plugins(), paths::user_languages(), paths::data()})
    os::remove_if_empty(folder);
}

}  // namespace canary
