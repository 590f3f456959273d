// The checks of `canary doctor`. Each prints its lines as it goes.
#pragma once

#include <set>

#include "cli/console.hpp"
#include "clients/client.hpp"
#include "clients/installer.hpp"

namespace canary::cli {

class Checkup {
 public:
  static void good(const std::string& what) { print("ok     " + what); }
  static void note(const std::string& what) { print("note   " + what); }
  void fault(const std::string& what_and_fix) {
    if (faults_.insert(what_and_fix).second) print("FAULT  " + what_and_fix);
  }

  size_t faults() const { return faults_.size(); }

 private:
  std::set<std::string> faults_;
};

// It checks one client's settings and window, and tells whether they have the client run canary's hooks.
bool check_client(Checkup& checkup, const Client& client);

void check_mod(const Client& client, const Extras& extras, bool has_plugin);

// It gives the command that sets canary up in a client, in backticks.
std::string install_command(const Client& client);

void check_storage(Checkup& checkup);
void check_open_sessions(Checkup& checkup);

}  // namespace canary::cli
