#include "cli/setup/clients.hpp"

#include "cli/console.hpp"
#include "cli/setup/plan.hpp"
#include "clients/in_use.hpp"
#include "clients/registry.hpp"
#include "config/paths.hpp"

namespace canary::cli {
namespace {

using Clients = std::vector<const Client*>;

Clients named(const std::vector<std::string>& names) {
  Clients clients;
  for (const std::string& name : names) {
    const Client* client = &client_named(name);
    if (std::ranges::count(clients, client) == 0) clients.push_back(client);
  }
  return clients;
}

bool has_canary(const Client& client, Scope scope) {
  const auto files = client.installer().settings_files(scope == Scope::global ? "" : os::real_path("."));
  if (static_cast<size_t>(scope) >= files.size()) return false;
  const std::string& file = files[static_cast<size_t>(scope)];
  return std::ranges::count(installed_in(paths::home()), file) > 0 ||
         text::contains(os::read_file(file, 16 * os::megabyte).value_or(""),
                        " hook" + client.installer().hook_arguments());
}

}  // namespace

Clients clients_to_install_in(const SetupOptions& options, bool asking) {
  if (!options.clients.empty()) return named(options.clients);
  Clients found;
  for (const Client* client : all_clients()) {
    if (asking && is_present(*client)) found.push_back(client);
  }
  if (found.empty() || found == Clients{&default_client()}) return {&default_client()};
  // Enter gives what --yes gives, unless that client is not here.
  const bool has_default = found.front() == &default_client();
  std::erase_if(found, [&](const Client* client) {
    return !confirm(text::format("{} is on this machine. Set canary up in it?", client->installer().title()),
                    !has_default || client == &default_client());
  });
  return found;
}

Clients clients_to_uninstall_from(const SetupOptions& options) {
  if (!options.clients.empty()) return named(options.clients);
  Clients clients;
  for (const Client* client : all_clients()) {
    if (has_canary(*client, options.scope.value_or(Scope::global))) clients.push_back(client);
  }
  // Claude Code can have parts of canary other than hooks, so it is looked at even without a sign of those.
  if (clients.empty()) clients.push_back(&default_client());
  return clients;
}

}  // namespace canary::cli
