#include "cli/inspect.hpp"

#include <algorithm>
#include <set>

#include "config/catalogue.hpp"
#include "config/paths.hpp"
#include "session/session.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

void point_at_near_names(const std::string& path, Value& problems) {
  const std::string name = os::name_of(path);
  for (const auto& other : os::list_folder(os::parent_of(path))) {
    if (text::lower(text::trim(os::name_of(other))) == text::lower(name))
      problems.push(text::join(other, ":1: this file is not read; rename it to ", name));
  }
}

// Each starts with "file:line: ".
std::vector<std::string> by_place(std::vector<std::string> problems) {
  std::ranges::stable_sort(problems, {}, [](const std::string& problem) {
    const Value place = first_match(R"(^(.*?):(\d+): )", problem);
    const std::string& line = place.at(2).text();
    return std::tuple(place.at(1).text(), line.size(), line);
  });
  return problems;
}

Value inspect(const std::string& file, const Casualties& casualties) {
  Config config = file.empty() ? Config::for_project(paths::project()) : Config::load(file);
  const Wiring wiring(config, Wiring::Scope::every_table, casualties);
  Value problems = Value::list();
  for (const auto& problem : by_place(config.problems())) problems.push(problem);
  for (const auto& problem : catalogue_problems()) problems.push(problem);

  Session session({}, config, wiring, {.read_only = true});
  std::set<std::string> listed;
  for (const auto& pipeline : wiring.pipelines()) {
    for (const Instance* detector : pipeline.detectors) listed.insert(detector->key);
    for (const Instance* sink : pipeline.sinks) {
      session.runner.prepare(*sink, session.facts());
      for (; sink != nullptr; sink = sink->fallback) listed.insert(sink->key);
    }
  }
  Value unused = Value::list();
  for (const Instance& instance : wiring.instances()) {
    if (listed.contains(instance.key) || instance.place.starts_with('<')) continue;
    unused.push(instance.place + ": " + instance.key +
                " is in no pipeline, so it never runs; list it in one");
  }
  Value unready = Value::list();
  for (const auto& [_, failure] : session.runner.failures()) unready.push(session.runner.redact(failure));

  const bool has_file = os::file_info(config.path()).has_value();
  if (!has_file) point_at_near_names(config.path(), problems);
  return Value::table({{"name", has_file ? config.path() : "the built-in default (no " + config.path() + ")"},
                       {"problems", problems},
                       {"unready", unready},
                       {"unused", unused},
                       {"pipelines", wiring.pipelines().size()},
                       {"instances", wiring.instances().size()}});
}

}  // namespace

Value inspect_config(const std::string& file) {
  const auto job = [&](const Casualties& casualties) { return os::Work{to_json(inspect(file, casualties))}; };
  return parse_json(supervise(job, os::Deadline(30'000))).value_or(Value());
}

}  // namespace canary::cli
