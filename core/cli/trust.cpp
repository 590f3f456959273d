#include "config/trust.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/paths.hpp"
#include "config/project_files.hpp"
#include "config/read_text.hpp"
#include "config/toml.hpp"
#include "model/problem.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// A broken file would take the place of a trusted text that still works.
void require_toml(const std::string& path, std::string_view content) try {
  parse_toml(content);
} catch (const TomlError& error) {
  throw Refusal({path, error.line, std::string(error.what()) + ". Fix the TOML there"});
}

}  // namespace

// It takes only the nearest config, so that nobody trusts more than they meant to.
int trust_project(bool revoke) {
  const std::vector<std::string> configs = find_project_configs(paths::project());
  const std::string path = configs.empty() ? paths::project_config(paths::project()) : configs.back();
  if (revoke) {
    const std::vector<std::string> lost = lost_configs(paths::project(), configs);
    const std::string revoked = lost.empty() ? path : lost.back();
    print(revoked + (distrust(revoked) ? " is no longer trusted." : " was not trusted."));
    return 0;
  }
  const auto content = read_text(path, os::megabyte);
  if (!content) throw std::runtime_error("there is no " + path + "; run this in a project that has a config");
  require_toml(path, *content);
  if (text::mended(path) != path) throw Refusal({path, 1, "this path is not UTF-8. Rename its folder"});
  fetch_pinned_packs(path, *content);
  trust(path, *content);
  print("  " + text::replace(text::trim(*content), "\n", "\n  "));
  print(
      path +
      " is trusted as shown above, with the plugins and scripts that it names. A change needs trust again.");
  return 0;
}

}  // namespace canary::cli
