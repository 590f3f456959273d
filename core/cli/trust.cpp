#include "config/trust.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/paths.hpp"
#include "config/read_text.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary::cli {

int trust_project(bool revoke) {
  const std::string path = paths::project_config(paths::project());
  if (revoke) {
    print(path + (distrust(path) ? " is no longer trusted." : " was not trusted."));
    return 0;
  }
  const auto found = read_text(path, os::megabyte);
  if (!found) throw std::runtime_error("there is no " + path + "; run this in the project's top folder");
  const std::string& content = *found;
  trust(path, content);
  if (!is_trusted(path, content))
    throw std::runtime_error(path + ":1: this is not valid text; save it as UTF-8");
  print("  " + text::replace(text::trim(content), "\n", "\n  "));
  print(
      path +
      " is trusted as shown above, with the plugins and scripts that it names. A change needs trust again.");
  return 0;
}

}  // namespace canary::cli
