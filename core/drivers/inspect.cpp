#include "drivers/inspect.hpp"

#include <set>

#include "config/catalogue.hpp"
#include "config/plain_rules.hpp"
#include "config/project_files.hpp"
#include "config/toml.hpp"
#include "drivers/scripts.hpp"
#include "drivers/workspace.hpp"
#include "util/fields.hpp"
#include "util/file_name.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

// A sink with a fallback is meant to work without its program.
std::vector<Problem> missing_scripts(const Workspace& workspace) {
  std::vector<Problem> problems;
  for (const Instance& instance : workspace.wiring().instances()) {
    const auto why = instance.fallback == nullptr ? why_script_cannot_run(instance) : std::nullopt;
    if (!why) continue;
    const Place place = workspace.config().place(instance.key + ".command");
    problems.push_back({place.file, place.line, text::format("{}: {}", instance.key, *why), instance.key});
  }
  return problems;
}

std::vector<Problem> problems_of(const Workspace& workspace) {
  const Config& config = workspace.config();
  std::vector<Problem> problems = config.problems();
  std::ranges::copy(missing_scripts(workspace), std::back_inserter(problems));
  std::ranges::stable_sort(problems, {},
                           [](const Problem& problem) { return std::tie(problem.file, problem.line); });
  std::ranges::copy(catalogue_problems(), std::back_inserter(problems));
  return problems;
}

// Editors add ".txt" to a name, and people change its letter case.
std::vector<Problem> misnamed_files(const std::set<std::string>& configs) {
  std::vector<Problem> problems;
  for (const std::string& path : configs) {
    if (os::file_info(path)) continue;
    const std::string name = os::name_of(path);
    for (const auto& other : os::list_folder(os::parent_of(path))) {
      const std::string given = text::lower(text::trim(os::name_of(other)));
      if (given == text::lower(name) || given == text::lower(name) + ".txt")
        problems.push_back({other, 1, "this file is not read; rename it to " + name});
    }
  }
  return problems;
}

std::vector<Problem> unready_instances(const Workspace& workspace) {
  const Session session = workspace.open_trial();
  const Value& facts = session.shown_facts();
  Runner runner = session.runner();
  for (const Instance* sink : workspace.wiring().sinks_in_use()) runner.prepare(*sink, facts);
  return runner.problems();
}

std::vector<Problem> unused_instances(const Wiring& wiring) {
  std::set<std::string> listed;
  for (const Pipeline& pipeline : wiring.pipelines()) {
    for (const Instance* detector : pipeline.detectors) listed.insert(detector->key);
  }
  for (const Instance* sink : wiring.sinks_in_use()) {
    for (; sink != nullptr; sink = sink->fallback) listed.insert(sink->key);
  }
  std::vector<Problem> unused;
  for (const Instance& instance : wiring.instances()) {
    if (listed.contains(instance.key) || instance.place.built_in) continue;
    unused.push_back({instance.place.file, instance.place.line,
                      instance.key + " is in no pipeline, so it never runs; list it in one" +
                          (instance.role == Role::sink ? ", or give it inputs = [\"*\"]" : "")});
  }
  return unused;
}

std::vector<Problem> pipelines_without_sinks(const Wiring& wiring) {
  std::vector<Problem> found;
  for (const Pipeline& pipeline : wiring.pipelines()) {
    const Place place = wiring.config().place(pipeline.key + ".sinks");
    const auto tells = [](const Instance* sink) {
      return sink->description.for_user && !sink->description.is_silent;
    };
    const auto is_heard = [&](const Instance* detector) {
      return std::ranges::any_of(detector->subscribers, tells);
    };
    const bool has_subscribers =
        !pipeline.detectors.empty() && std::ranges::all_of(pipeline.detectors, is_heard);
    // Two built-in pipelines have only one sink, and whoever switches that off means them too.
    const bool is_meant =
        place.built_in &&
        wiring.config()["pipelines"][pipeline.key.substr(pipeline.key.find('.') + 1)]["sinks"].size() == 1;
    if (std::ranges::any_of(pipeline.sinks, tells) || has_subscribers || is_meant) continue;
    found.push_back({place.built_in ? "" : place.file, place.line,
                     pipeline.key + " has no sinks that are on and can tell you what it finds; list one, "
                                    "as in sinks = [\"system_message\"]"});
  }
  return found;
}

// A team checks its file by name, and must learn what will wait for each member's trust.
std::optional<Problem> need_of_trust(const Config& config) {
  const std::string& path = config.path();
  const std::string real = os::real_path(path);
  if (!config.has_parsed(path) || !real.ends_with(paths::project_config("")) ||
      real == os::real_path(paths::config()))
    return std::nullopt;
  const PlainRules plain = read_plain_rules(config.texts().at(path), {path}, {"default"});
  if (plain.other_key.empty()) return std::nullopt;
  return Problem{path, plain.other_line,
                 "until a user runs `canary trust`, this is " + plain.what_needs_trust()};
}

std::string describe_files(const Config& config, bool with_project) {
  const std::string& path = config.path();
  std::string files = os::file_info(path) ? path : "the built-in default (no " + path + ")";
  if (!with_project) return files;
  for (const std::string& other : find_project_configs(paths::project())) files += " plus " + other;
  return files;
}

void inspect(const Value& request, const worker::Parent& parent) {
  const std::string file = from_value<FileName>(request).path;
  const Workspace workspace(load_config(file), Wiring::Scope::every_table, parent.crashes);
  Inspection found{.name = describe_files(workspace.config(), file.empty()),
                   .pipelines = workspace.wiring().pipelines().size(),
                   .instances = workspace.wiring().instances().size(),
                   .problems = problems_of(workspace),
                   .unready = unready_instances(workspace),
                   .unused = unused_instances(workspace.wiring())};
  if (const auto need = file.empty() ? std::nullopt : need_of_trust(workspace.config()))
    found.unused.push_back(*need);
  for (const Instance& instance : workspace.wiring().instances()) {
    if (instance.description.asks_model) found.askers.push_back(instance.name);
  }
  std::set<std::string> configs{workspace.config().path()};
  if (file.empty()) configs.insert(paths::project_config(paths::project()));
  std::ranges::copy(misnamed_files(configs), std::back_inserter(found.problems));
  std::ranges::copy(pipelines_without_sinks(workspace.wiring()), std::back_inserter(found.unused));
  for (const Problem& problem : missing_scripts(workspace))
    std::erase_if(found.unready, [&](const Problem& again) { return again.key == problem.key; });
  parent.answer(to_value(found));
}

}  // namespace

const worker::Job inspect_job{.name = "inspect", .run = inspect};

Inspection inspect_config(const std::string& file) {
  return from_value<Inspection>(
      worker::run(inspect_job, to_value(FileName{file}), {.deadline = os::Deadline(30'000)}));
}

}  // namespace canary
