// The part of Config that adds packs. They come last, and take only names that are still free.
#include <algorithm>

#include "config/config.hpp"
#include "config/pack_file.hpp"
#include "config/pack_store.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

// A pack's findings go where those of the user's rules go. A config without that pipeline lends all its
// sinks.
Value usual_sinks_in(const Value& pipelines) {
  if (pipelines["conduct"]["sinks"].size() > 0) return pipelines["conduct"]["sinks"];
  Value sinks = Value::list();
  for (const auto& [_, pipeline] : pipelines) {
    for (const auto& [unused, sink] : pipeline["sinks"]) {
      if (pipeline["enabled"] != Value(false) && !sinks.has(sink.text())) sinks.push(sink);
    }
  }
  return sinks;
}

bool is_plugin(const std::string& name) {
  return std::ranges::any_of(paths::plugin_folders(), [&](const std::string& folder) {
    return os::file_info(text::format("{}/{}{}", folder, name, pathname::plugin_ending)).has_value();
  });
}

// A detector that is in none of the pack's pipelines gets one of its own.
Value pipelines_of(const PackFile& file) {
  Value pipelines = file["pipelines"];
  for (const auto& [name, _] : file["detectors"]) {
    bool is_listed = false;
    for (const auto& [unused, pipeline] : pipelines) is_listed = is_listed || pipeline["detectors"].has(name);
    if (is_listed) continue;
    pipelines.field("detectors/" + name).field("detectors") = Value::list({"tool_call_skip", name});
  }
  return pipelines;
}

}  // namespace

void Config::add_packs(const std::vector<Pack>& stored) {
  std::map<std::string, const Pack*> in_force;
  for (const Pack& pack : stored) {
    if (!pack.is_pinned) in_force[pack.name] = &pack;
  }
  for (const auto& [name, pin] : root_["packs"]) {
    if (const Pack* pack = pinned_pack(name, pin["commit"].text(), stored)) in_force[name] = pack;
  }
  if (in_force.empty()) return;

  const Value usual_sinks = usual_sinks_in(root_["pipelines"]);
  for (const auto& [name, pack] : in_force) {
    try {
      if (pack->folder.empty()) throw Refusal({pack->record(), 1, "this record is damaged"});
      add_pack(*pack, usual_sinks);
    } catch (const Refusal& refusal) {
      Problem& problem = problems_.emplace_back(refusal.problem);
      problem.key = dotted("packs", name);
      problem.meanwhile =
          text::format(". The pack {0} is off; add it again, or run `canary remove {0}`", name);
    }
  }
}

void Config::add_packs_but(const std::string& name) {
  std::vector<Pack> packs = stored_packs(false);
  std::erase_if(packs, [&](const Pack& pack) { return pack.name == name; });
  if (!root_["packs"][name].null()) root_.field("packs").remove(name);
  add_packs(packs);
}

// A hook never fetches anything, so it can only say what is missing.
const Pack* Config::pinned_pack(const std::string& name, const std::string& commit,
                                const std::vector<Pack>& stored) {
  const std::string key = dotted("packs", name);
  // A copy that was fetched for a pin comes later than the user's own, and is preferred.
  const auto found = std::find_if(stored.rbegin(), stored.rend(), [&](const Pack& pack) {
    return pack.name == name && pack.commit == commit;
  });
  if (is_commit(commit) && found != stored.rend()) return &*found;
  if (is_commit(commit)) {
    add_problem(key,
                text::format("the pack {0} is not fetched at commit {1}, so that does not run. Run `canary "
                             "add {0}` here",
                             text::one_line(name, 64), commit.substr(0, 12)),
                dotted(key, commit));
  } else if (!commit.empty()) {
    add_problem(key + ".commit",
                key + ".commit must be a whole commit id, as `git rev-parse HEAD` prints it");
  }
  return nullptr;
}

void Config::add_pack(const Pack& pack, const Value& usual_sinks) {
  const PackFile file(pack.config());
  // The pack's rules get a detector of their own, so they cannot touch a rule of the user's.
  const auto own_name = [&](const std::string& name) {
    return holds_rules(name, file["detectors"][name]) ? pack.name + "_rules" : name;
  };
  const Value sinks = pack.with_sinks ? file["sinks"] : Value();
  for (const auto& [name, _] : file["detectors"]) require_free(file, "detectors", name, own_name(name));
  for (const auto& [name, _] : sinks) require_free(file, "sinks", name, name);
  for (const auto& [name, _] : file["detectors"]) add_packs_table(file, "detectors", name, own_name(name));
  for (const auto& [name, _] : sinks) add_packs_table(file, "sinks", name, name);

  for (const auto& [written, given] : pipelines_of(file)) {
    const std::string name = text::format("{}/{}", pack.name, written);
    Value& pipeline = root_.field("pipelines").field(name) = given;
    pipeline.field("detectors") = Value::list();
    for (const auto& [_, detector] : given["detectors"])
      pipeline.field("detectors").push(own_name(detector.text()));
    pipeline.field("sinks") = usual_sinks;
    for (const auto& [_, sink] : given["sinks"]) {
      if (!sinks[sink.text()].null()) pipeline.field("sinks").push(sink);
    }
    places_[dotted("pipelines", name)] = {file.path};
    packs_keys_.insert(dotted("pipelines", name));
  }
}

// A table of the user's with no type only sets options for the pack's.
void Config::require_free(const PackFile& file, const std::string& section, const std::string& written,
                          const std::string& name) const {
  const std::string key = dotted(section, name);
  const bool has_type = !root_[section][name]["type"].null();
  if (!has_type && !is_plugin(name)) return;
  const Place other = place(key + ".type");
  const auto line = file.lines.find(dotted(section, written));
  throw Refusal({file.path, line == file.lines.end() ? 1 : line->second,
                 text::format("a pack cannot replace {}, which is {}; rename one of the two", key,
                              has_type ? text::format("set up at {}:{}", other.file, other.line)
                                       : "the name of a plugin")});
}

void Config::add_packs_table(const PackFile& file, const std::string& section, const std::string& written,
                             const std::string& name) {
  const std::string from = dotted(section, written);
  const std::string key = dotted(section, name);
  Value table = file[section][written];
  if (table["type"].null()) table.add("type", "rules");
  Value& own = root_.field(section).field(name);
  if (own.is_table()) merge(table, std::move(own));
  own = std::move(table);
  places_.erase(key);  // Its paths start in the pack's folder, even if the user has set an option.
  for (const auto& [each, line] : file.lines) {
    if ((each + ".").starts_with(from + "."))
      places_.try_emplace(key + each.substr(from.size()), Place{file.path, line});
  }
  packs_keys_.insert(key);
}

}  // namespace canary
