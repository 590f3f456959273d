#include "drivers/mod.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "os/files.hpp"
#include "os/streams.hpp"
#include "util/json.hpp"

namespace canary::cli {

int mod() {
  constexpr os::Milliseconds input_limit = 800;
  const auto request = parse_json(os::read_input(16 * os::megabyte, os::Deadline(input_limit)));
  if (!request)
    throw std::runtime_error("Claude Code's mod runs this, with a JSON request on standard input");
  print_raw(to_json(answer_mod(*request)) + "\n");
  return 0;
}

}  // namespace canary::cli
