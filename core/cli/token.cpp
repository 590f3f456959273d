#include <filesystem>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/paths.hpp"
#include "drivers/plugins.hpp"

namespace canary::cli {

// The detector mints a token whenever there is none. The first call shows that it works, before anything is
// lost.
int rotate_token() {
  prepare_detector("secret_token", Value::table());
  std::filesystem::remove(paths::home() + "/canary-token");
  prepare_detector("secret_token", Value::table());
  print("There is a new token. Each open session gets it with its next prompt.");
  return 0;
}

}  // namespace canary::cli
