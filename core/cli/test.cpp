#include "drivers/test.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "util/format.hpp"

namespace canary::cli {

int test(const std::string& file) {
  const ConfigTests runner(file);
  const Config& config = runner.config();
  const Value& tests = config["tests"];
  std::string problem = runner.check_config();
  if (problem.empty() && tests.size() == 0)
    problem =
        config.path() +
        ":1: there is no [[tests]] table; add one, or name another file, as in `canary test canary.toml`";
  if (!problem.empty()) {
    print_error(problem);
    return 1;
  }

  size_t failed = 0;
  for (size_t i = 0; i < tests.size(); ++i) {
    if (const std::string failure = runner.run(i); failure.empty()) {
      print("ok  " + runner.name_of(i));
    } else {
      ++failed;
      print_error(failure);
    }
  }
  print(text::format("{} passed, {} failed.", tests.size() - failed, failed));
  return failed == 0 ? 0 : 1;
}

}  // namespace canary::cli
