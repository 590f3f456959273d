// The checks that `canary doctor` makes for each client.
#include "cli/doctor/checks.hpp"
#include "cli/setup/old_tools.hpp"
#include "clients/in_use.hpp"
#include "clients/installer.hpp"
#include "clients/registry.hpp"
#include "config/config.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "session/window.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// It gives "" if the program starts.
std::string why_it_fails(const std::string& program) try {
  const os::Exit exit = os::run({.arguments = {program, "--version"}});
  if (exit.failure.empty()) return "";
  const std::string_view said = text::trim(exit.errors);
  return text::format("{} {}{}{}", program, exit.failure, said.empty() ? "" : ": ",
                      said.substr(0, said.find('\n')));
} catch (const std::runtime_error& error) {
  return error.what();
}

bool holds_only_our_instruction(const std::string& path) try {
  const std::string content(text::trim(os::read_file(path, os::megabyte).value_or("")));
  return content.starts_with("## Canary Instruction") && std::ranges::count(content, '\n') == 1;
} catch (const std::runtime_error&) {
  return false;
}

// It gives each copy of canary that the hooks run.
std::set<std::string> hooked_programs(const ClientSettings& settings) {
  std::set<std::string> programs;
  for (const auto& [_, commands] : settings.hooks) {
    for (const auto& command : commands) {
      if (const auto ours = parse_canary_command(command, "hook")) programs.insert(ours->program);
    }
  }
  return programs;
}

class ClientCheck {
 public:
  ClientCheck(Checkup& checkup, const Client& client) : checkup_(checkup), client_(client) {}

  bool run() {
    if (extras_ != nullptr) settings_files();
    obstacles();
    hooks();
    own_hooks_start();
    if (extras_ != nullptr) extra_parts();
    instructions();
    old_tools();
    window();
    return !programs_.empty() || settings_.has_canary_plugin;
  }

 private:
  void settings_files() {
    const std::string ignored = text::format(". Until then {} ignores the whole file.", installer_.title());
    for (const auto& path : installer_.settings_files(project_)) {
      try {
        const std::string bad_entry = extras_->read(installer_.open(path)).bad_entry;
        if (!bad_entry.empty()) checkup_.fault(text::format("{}: {}{}", path, bad_entry, ignored));
      } catch (const Refusal& refusal) {
        checkup_.fault(refusal.problem.text() + ignored);
      } catch (const std::runtime_error& error) {
        checkup_.fault(error.what());
      }
    }
  }

  // They stop only hooks, so they are nothing to a user of the daemon alone.
  void obstacles() {
    if (!names_canary(client_, project_)) return;
    for (const auto& obstacle : installer_.obstacles(project_)) checkup_.fault(obstacle);
  }

  void hooks() {
    Value missing = Value::list();
    for (const auto& [event, _] : installer_.hook_events()) {
      const bool is_optional =
          extras_ != nullptr &&
          (event == extras_->display_event() ||
           (event == extras_->recent_event() && !is_hooked(event) && !extras_->has_mods()));
      if (!is_hooked(event) && !is_optional) missing.push(event);
    }
    if (!programs_.empty() && missing.size() > 0 && !settings_.has_canary_plugin)
      reinstall("there is no hook for " + text::listed(missing));
    for (const auto& program : programs_) program_exists(program, "the hook");
  }

  // A program that is there may still not start, as when a library has gone. A project's settings may be a
  // stranger's, so only the user's own are tried.
  void own_hooks_start() {
    for (const auto& program : hooked_programs(installer_.in_force(""))) {
      const std::string failure = os::find_program(program) ? why_it_fails(program) : "";
      if (!failure.empty()) reinstall(text::format("the hook's program does not start ({})", failure));
    }
  }

  void extra_parts() {
    if (!programs_.empty() && !is_hooked(extras_->display_event()) &&
        !os::file_info(extras_->mod_places().display_hook))
      Checkup::note("the token shows on the screen; `canary install --hide-token` hides it");
    if (settings_.has_canary_plugin)
      Checkup::good(text::format("the {} plugin is enabled", installer_.title()));
    if (!programs_.empty() || settings_.has_canary_plugin)
      check_mod(client_, *extras_, settings_.has_canary_plugin);
    if (const auto line = parse_canary_command(settings_.status_line, "statusline"))
      program_exists(line->program, "the status line");
  }

  // Earlier releases made a CLAUDE.md for their instruction even where the project relied on AGENTS.md.
  void instructions() {
    const std::string path = installer_.instruction_places(project_).usual;
    if (!installer_.needs_spare_instruction_file(project_) || !holds_only_our_instruction(path)) return;
    checkup_.fault(path +
                   " has only canary's instruction, and hides AGENTS.md from the model; delete it, and run "
                   "`canary install --local --instruction`");
  }

  void old_tools() const {
    for (const auto& [event, commands] : settings_.hooks) {
      for (const auto& command : commands) {
        if (extras_ == nullptr || !is_old_hook(command)) continue;
        Checkup::note(
            text::format("{} still runs {}; `canary install --replace-old` unhooks it", event, command));
      }
    }
    for (const auto& name : old_plugins(settings_))
      Checkup::note(text::format("{} is still enabled; `canary install --replace-old` disables it", name));
  }

  void window() const {
    const auto [model, found] =
        window_in(project_, client_, Config::for_project(project_)["window"].integer());
    if (found.guessed && client_.reports_window)
      return Checkup::good(text::format("window: {} reports it in each session", installer_.title()));
    const std::string what = text::format("window: {} tokens for the model \"{}\", {}",
                                          text::grouped(found.size), model, explain_source(found));
    if (!found.guessed) return Checkup::good(what);
    Checkup::note(what + "; until you set `window` in the config, a level in percent never turns red");
  }

  bool is_hooked(const std::string& event) const {
    const auto found = settings_.hooks.find(event);
    return found != settings_.hooks.end() && std::ranges::any_of(found->second, is_canary_hook);
  }

  void program_exists(const std::string& program, const char* what) {
    const std::string runs = text::format("{} runs {}", what, program);
    const bool for_the_shell = program.starts_with('~') || program.starts_with('$');
    if (for_the_shell || os::find_program(program)) return Checkup::good(runs);
    reinstall(runs + ", which is not there");
  }

  void reinstall(const std::string& why) { checkup_.fault(why + "; run " + install_command(client_)); }

  Checkup& checkup_;
  const Client& client_;
  const Installer& installer_ = client_.installer();
  const Extras* extras_ = installer_.extras();
  std::string project_ = paths::project();
  ClientSettings settings_ = installer_.in_force(project_);
  std::set<std::string> programs_ = hooked_programs(settings_);
};

}  // namespace

bool check_client(Checkup& checkup, const Client& client) {
  return ClientCheck(checkup, client).run();
}

std::string install_command(const Client& client) {
  if (&client == &default_client()) return "`canary install`";
  return text::format("`canary install --client {}`", client.name);
}

}  // namespace canary::cli
