// The parts that put the program where hooks can rely on it, and take it away again.
#include "cli/setup/copies.hpp"
#include "cli/setup/parts.hpp"
#include "config/paths.hpp"
#include "config/program.hpp"
#include "os/process.hpp"

namespace canary::cli {
namespace {

using text::join;

// npm's folders go when its cache is cleared, or when the user changes to another Node.
bool came_through_npm() {
  return text::contains(program::folder(), "/node_modules/");
}

std::string default_prefix() {
  return os::home_folder() + "/.local";
}

// A copy anywhere else may serve other users too.
bool is_in_home(const Copies& copies) {
  const std::string home = os::variable("HOME");
  return !home.empty() && copies.folder().starts_with(os::real_path(home) + "/");
}

void tell_how_to_run(Plan& plan, const Copies& copies) {
  const std::string bin = os::parent_of(copies.command());
  if (copies.command_is_taken()) {
    plan.notes.push_back(
        join(copies.command(), " is not this installer's, so it stays. The copy is ", copies.program(), "."));
  } else if (!os::is_on_path(bin)) {
    plan.notes.push_back(join("To run canary by name, add ", bin, " to your PATH."));
  }
}

}  // namespace

void plan_program(Plan& plan, std::string prefix) {
  if (prefix.empty() && came_through_npm()) prefix = default_prefix();
  const bool copying = !prefix.empty();
  if (!copying) prefix = program::copied_under();
  if (prefix.empty()) return;

  const Copies copies(prefix);
  plan.program = copies.program();
  if (copying && !copies.is_up_to_date()) {
    const std::string link = copies.command_is_taken() ? "" : ", and link it as " + copies.command();
    plan.first(join("Copy canary " CANARY_VERSION " to ", copies.folder(), link),
               [copies] { copies.add_running_program(); });
    tell_how_to_run(plan, copies);
  }
  if (is_in_home(copies)) plan.first("", [copies] { copies.note_home(os::real_path(paths::home())); });
}

void plan_program_removed(Plan& plan, bool wanted) {
  const std::string own = program::copied_under();
  if (own.empty() && os::variable("HOME").empty()) return;
  const Copies copies(own.empty() ? default_prefix() : own);
  if (!os::file_info(copies.folder())) {
    if (!came_through_npm() && !plan.empty())
      plan.notes.push_back("The program stays: bin/canary, and the folders named canary, under " +
                           program::folder());
    return;
  }

  std::string user;
  auto homes = copies.homes();
  homes.push_back(paths::home());
  for (const auto& home : homes) {
    for (const auto& settings : installed_in(home)) {
      if (os::real_path(settings) != os::real_path(plan.settings.path()) && os::file_info(settings))
        user = settings;
    }
  }
  const std::string stays = "The program stays in " + copies.folder();
  if (!is_in_home(copies)) {
    plan.notes.push_back(stays + ", since other users may run it.");
  } else if (!user.empty()) {
    plan.notes.push_back(join(stays, ", since ", user, " still runs it."));
  } else if (!wanted) {
    plan.notes.push_back(stays + "; `canary uninstall --purge` removes it.");
  } else {
    plan.later("Delete the program in " + copies.folder() + ", and its links", [copies] { copies.remove(); });
  }
}

}  // namespace canary::cli
