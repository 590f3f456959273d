#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "drivers/inspect.hpp"
#include "util/format.hpp"

namespace canary::cli {

int validate(const std::string& file) {
  const Inspection found = inspect_config(file);
  for (const Problem& problem : found.problems) print_error(problem.text());
  if (!found.problems.empty()) return 1;
  for (const Problem& problem : found.unused) print("note: " + problem.text());
  for (const Problem& problem : found.unready) print("note: " + problem.text());
  print(text::format("{} is valid. Pipelines: {}, detectors and sinks: {}.", found.name, found.pipelines,
                     found.instances));
  return 0;
}

}  // namespace canary::cli
