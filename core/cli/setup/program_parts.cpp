// The parts that put the program where hooks can rely on it, and take it away again.
#include "cli/setup/copies.hpp"
#include "cli/setup/parts.hpp"
#include "config/paths.hpp"
#include "config/program.hpp"
#include "os/process.hpp"

namespace canary::cli {
namespace {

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

// It gives a settings file that will still run this copy, or "".
std::string remaining_user(const Plan& plan, const Copies& copies) {
  // A command that the user has edited is theirs, and stays. So do the hooks of a project that was renamed.
  const auto names_copy = [&](const std::string& settings) {
    // Quotes within a path, and the backslashes that JSON puts before some, are no part of it.
    const std::string plain = text::replace(settings, "\\\"", "");
    return text::contains(plain, copies.program()) || text::contains(plain, copies.command());
  };
  if (names_copy(plan.settings.text())) return plan.settings.path();
  const auto is_other = [&](const std::string& path) {
    return os::real_path(path) != os::real_path(plan.settings.path()) && os::file_info(path);
  };
  for (const auto& path : plan.installer.settings_files(paths::project())) {
    if (is_other(path) && names_copy(os::read_file(path, 16 * os::megabyte).value_or(""))) return path;
  }

  auto homes = copies.homes();
  homes.push_back(paths::home());
  for (const auto& home : homes) {
    for (const auto& path : installed_in(home)) {
      if (is_other(path)) return path;
    }
  }
  return "";
}

void tell_how_to_run(Plan& plan, const Copies& copies) {
  const std::string bin = os::parent_of(copies.command());
  if (copies.command_is_taken()) {
    plan.notes.push_back(text::format("{} is not this installer's, so it stays. The copy is {}.",
                                      copies.command(), copies.program()));
  } else if (!os::is_on_path(bin)) {
    plan.notes.push_back(text::format("To run canary by name, add {} to your PATH.", bin));
  }
}

}  // namespace

void plan_program(Plan& plan, std::string prefix) {
  // A shell leaves the ~ of --prefix=~/.local as it is.
  prefix = os::with_home(prefix);
  if (prefix.empty() && came_through_npm()) prefix = default_prefix();
  const bool copying = !prefix.empty();
  if (!copying) prefix = program::copied_under();
  if (prefix.empty()) {
    if (program::folder() == "/usr") return;
    plan.notes.push_back("The hooks run canary where it is, so keep " + program::folder() +
                         ". To have it copied instead, install again with --prefix ~/.local.");
    return;
  }

  const Copies copies(prefix);
  plan.program = copies.program();
  if (copying && !copies.is_up_to_date()) {
    const std::string link = copies.command_is_taken() ? "" : ", and link it as " + copies.command();
    plan.first(text::format("{}{}{}", "Copy canary " CANARY_VERSION " to ", copies.folder(), link),
               [copies] { copies.add_running_program(); });
    tell_how_to_run(plan, copies);
  }
  if (is_in_home(copies)) plan.first("", [copies] { copies.note_home(os::real_path(paths::home())); });
}

void plan_program_removed(Plan& plan, bool wanted) {
  const std::string own = program::copied_under();
  if (own.empty() && os::variable("HOME").empty()) return;
  const Copies copies(own.empty() ? default_prefix() : own);
  if (!os::file_info(copies.program())) {
    if (!came_through_npm() && !plan.empty())
      plan.notes.push_back(program::folder() == "/usr"
                               ? "The program stays. Your package manager can remove it."
                               : "The program stays: bin/canary, and the folders named canary, under " +
                                     program::folder());
    return;
  }

  const std::string user = remaining_user(plan, copies);
  const std::string stays = "The program stays in " + copies.folder();
  if (!is_in_home(copies)) {
    plan.notes.push_back(stays + ", since other users may run it.");
  } else if (!user.empty()) {
    plan.notes.push_back(text::format("{}, since {} still runs it.", stays, user));
  } else if (!wanted) {
    plan.notes.push_back(stays + "; `canary uninstall --purge` removes it.");
  } else {
    plan.later("Delete the program in " + copies.folder() + ", and its links", [copies] { copies.remove(); });
  }
}

}  // namespace canary::cli
