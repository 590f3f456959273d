// The part of Config that adds a project's files, as far as they are trusted or need no trust.
#include "config/config.hpp"
#include "config/plain_rules.hpp"
#include "config/project_files.hpp"
#include "config/read_text.hpp"
#include "config/toml.hpp"
#include "config/trust.hpp"
#include "util/strings.hpp"

namespace canary {

// A project's config whose present text is not trusted.
struct ProjectFile {
  std::string path;
  std::string text;
  bool was_trusted;

  // Each change is news, even one back to an earlier text. So the problem's identity has the file's time.
  Problem lack_of_trust(std::string_view what) const {
    const int64_t time = was_trusted ? os::file_info(path).value_or(os::FileInfo()).modified : 0;
    const std::string folder = os::parent_of(os::parent_of(path));
    return {path, 1, text::format("{}. Read it, then run `canary trust` in {}", what, folder),
            text::format("{} {} {}", path, text::fingerprint(text), time)};
  }
};

namespace {

constexpr const char* project_rules = "project_rules";

bool is_off(const Value& table) {
  return table["enabled"] == Value(false);
}

std::vector<std::string> pipelines_with_rules(const Value& root) {
  std::vector<std::string> names;
  if (is_off(root["detectors"]["rules"])) return names;
  for (const auto& [name, pipeline] : root["pipelines"]) {
    if (!is_off(pipeline) && pipeline["detectors"].has("rules")) names.push_back(name);
  }
  return names;
}

// It tells whether the config's rule already has each of these keys, with the same value.
bool changes_nothing(const Value& rule, const Value& present) {
  for (const auto& [key, value] : rule) {
    if (present[key] != value) return false;
  }
  return true;
}

}  // namespace

// What is not trusted comes last, so that it is measured against all that is.
void Config::add_project(const std::string& project) {
  const std::vector<std::string> configs = find_project_configs(project);
  for (const std::string& path : lost_configs(project, configs)) {
    const std::string folder = os::parent_of(os::parent_of(path));
    problems_.push_back({path, 1,
                         text::format("this config that you trusted is gone, so none of its rules hold. "
                                      "Put it back, or run `canary trust --revoke` in {}",
                                      folder)});
  }

  std::vector<ProjectFile> untrusted;
  for (const std::string& path : configs) {
    std::string text;
    const bool is_readable =
        attempt(path, [&] { text = read(path); }, "it counts only as you last trusted it");
    const auto trusted = trusted_text(path, text);
    const auto add = [&] { add_layer(trusted.value_or(""), path, false, "none"); };
    if (trusted) attempt(path, add, "it is ignored");
    if (is_readable && trusted != text) untrusted.push_back({path, text, trusted.has_value()});
  }
  if (untrusted.empty()) return;
  if (const auto damage = damage_to_trust()) problems_.push_back(*damage);

  PlainRules added;
  for (const ProjectFile& file : untrusted) {
    if (file.was_trusted)
      problems_.push_back(
          file.lack_of_trust("this has changed, so the text that you last trusted still holds"));
    const auto collect = [&] { collect_rules(file, added); };
    attempt(file.path, collect, file.was_trusted ? "the change is ignored" : "it is ignored");
  }
  if (added.rules.size() > 0) add_project_rules(added, untrusted.back().path);
}

// Only a rule with a new name is taken, since any other would change one that is in force.
void Config::collect_rules(const ProjectFile& file, PlainRules& added) {
  const auto tell = [&](std::string_view what) {
    if (!file.was_trusted) problems_.push_back(file.lack_of_trust(what));
  };
  PlainRules plain = read_plain_rules(file.text, {file.path}, bases_);
  if (!plain.other_key.empty() && !plain.slip.empty()) {
    problems_.push_back({file.path, plain.other_line, plain.what_needs_trust()});
  } else if (!plain.other_key.empty()) {
    tell(plain.what_needs_trust());
  }

  Value clashes = Value::list();
  for (const auto& [name, rule] : plain.rules) {
    const Value& present = added.rules[name].null() ? root_["detectors"]["rules"][name] : added.rules[name];
    if (present.null()) {
      added.rules.add(name, rule);
    } else if (!changes_nothing(rule, present)) {
      clashes.push(name);
    }
  }
  added.places.merge(plain.places);
  if (plain.tests.is_list() && !file.was_trusted) add_tests(plain.tests, file.path, plain.lines);
  if (clashes.size() == 0 || !plain.other_key.empty()) return;
  tell(text::format("its new rules hold, but it needs trust to change one that you already have ({})",
                    text::clip(text::listed(clashes), 100)));
}

// If the user has rules, the project's get a detector of their own. However slow they are, only that is lost.
void Config::add_project_rules(const PlainRules& added, const std::string& path) {
  const Value& own_table = root_["detectors"][project_rules];
  if (is_off(own_table)) return;
  const std::vector<std::string> pipelines = pipelines_with_rules(root_);
  if (pipelines.empty() || !own_table.null()) {
    const char* why = pipelines.empty() ? "no pipeline of yours runs the detector rules. List it in one"
                                        : "a detector of yours is named project_rules. Rename it";
    problems_.push_back({path, 1,
                         text::format("its rules are not checked, since {}, or set enabled = false under "
                                      "[detectors.project_rules] in {}",
                                      why, path_)});
    return;
  }

  const bool is_apart = !root_["detectors"]["rules"].null();
  const std::string name = is_apart ? project_rules : "rules";
  const std::string key = dotted("detectors", name);
  Value& table = root_.field("detectors").field(name);
  table = added.rules;
  places_[key] = {path};
  for (const auto& [part, place] : added.places) places_[dotted(key, part)] = place;
  if (!is_apart) return;
  table.add("type", "rules");
  for (const std::string& pipeline : pipelines) {
    Value& detectors = root_.field("pipelines").field(pipeline).field("detectors");
    for (const auto& [_, listed] : std::exchange(detectors, {})) {
      detectors.push(listed);
      if (listed.is("rules")) detectors.push(name);
    }
  }
}

}  // namespace canary
