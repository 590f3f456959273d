#include "clients/in_use.hpp"

#include "clients/installer.hpp"
#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "util/pattern.hpp"

namespace canary {
namespace {

// The daemon makes the folder that it watches, so an empty one is no sign of the client either.
bool is_made_by_canary(const std::string& path) {
  const std::string name = os::name_of(path);
  return name.starts_with("canary") || (name == "projects" && os::list_folder(path).empty());
}

bool file_names_canary(const std::string& path) try {
  const std::string settings = os::read_file(path, 16 * os::megabyte).value_or("");
  return !first_match(R"(canary(\.exe)?\W{0,2} (hook|statusline)|"canary@)", settings).null();
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

bool is_present(const Client& client) {
  if (os::find_program(std::string(client.name))) return true;
  const std::string home = client.installer().home();
  if (home != paths::home()) return os::file_info(home).has_value();
  return !std::ranges::all_of(os::list_folder(home), is_made_by_canary);
}

bool names_canary(const Client& client, const std::string& project) {
  return std::ranges::any_of(client.installer().settings_files(project), file_names_canary);
}

std::vector<const Client*> clients_in_use(const std::string& project) {
  std::vector<const Client*> naming;
  std::vector<const Client*> present;
  for (const Client* client : all_clients()) {
    if (names_canary(*client, project)) naming.push_back(client);
    if (is_present(*client)) present.push_back(client);
  }
  if (!naming.empty()) return naming;
  return present.empty() ? std::vector{&default_client()} : present;
}

}  // namespace canary
