#include <charconv>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/rules/coverage.hpp"
#include "cli/setup/clients.hpp"
#include "cli/setup/old_tools.hpp"
#include "cli/setup/parts.hpp"
#include "config/paths.hpp"
#include "util/pattern.hpp"

namespace canary::cli {
namespace {

int percent_in(std::string_view answer) {
  if (answer.ends_with('%')) answer.remove_suffix(1);
  int percent = 0;
  const auto read = std::from_chars(answer.data(), answer.data() + answer.size(), percent);
  return read.ptr == answer.data() + answer.size() && percent >= 10 && percent <= 95 ? percent : 0;
}

std::string threshold_problem(const std::string& answer) {
  return answer == "keep" || answer == "default" || percent_in(answer) > 0
             ? ""
             : "give a percentage from 10 to 95, or \"default\"";
}

std::string choose(std::string_view question, const std::string& fallback, const Value& choices) {
  const auto problem = [&](const std::string& answer) {
    return choices.has(text::lower(answer)) ? "" : "answer one of: " + text::listed(choices);
  };
  return text::lower(ask(question, fallback, problem));
}

std::string current_mode(const Plan& plan) {
  return plan.record["mode"].is_text() ? plan.record["mode"].text() : "hooks";
}

void ask_the_rest(SetupOptions& options, Plan& plan) {
  if (options.mode.empty()) {
    print("Hooks speak inside the session. The daemon only notifies your desktop, but needs no hook.");
    options.mode =
        choose("Use hooks, daemon or both?", current_mode(plan), Value::list({"hooks", "daemon", "both"}));
  }
  if (options.pattern.empty()) {
    print(
        "A model that drops a trivial rule, such as to start each reply with ///, may have dropped others.");
    options.pattern = ask("Which regular expression must every reply match? Enter keeps",
                          current_pattern(plan), pattern_problem);
  }
  if (!options.instruction)
    options.instruction = confirm("Add the instruction for that to " + instruction_file(plan).path + "?",
                                  !plan.record["instruction"].null());
  if (plan.installer.extras() == nullptr) return;
  if (options.auto_compact.empty()) {
    options.auto_compact = ask("Auto-compact earlier, at what percent of the window (50 to 70 is usual)?",
                               "keep", threshold_problem);
  }
  const bool has_a_bird = has_bird(plan) || is_old_status_line(plan.client_settings().status_line);
  if (!options.statusline) options.statusline = confirm("Show the bird in the status line?", has_a_bird);
  if (!options.replace_old && has_old_tools(plan)) {
    options.replace_old = confirm("A tool that canary replaces is installed. Switch it off? Its files stay.");
  }
}

void plan_extras(Plan& plan, const SetupOptions& options) {
  const bool replace_old = options.replace_old.value_or(true);
  plan_slash_command(plan, current_mode(plan) != "daemon");
  if (replace_old) plan_old_tools_off(plan);
  if (!options.auto_compact.empty() && options.auto_compact != "keep")
    plan_auto_compact(plan, percent_in(options.auto_compact));
  // The old bird would sit idle for ever once its hooks are gone.
  const bool old_bird = replace_old && is_old_status_line(plan.client_settings().status_line);
  if (old_bird) plan.record.field("old_bird") = true;
  if (options.statusline || old_bird || has_bird(plan)) {
    plan_status_line(plan, options.statusline.value_or(true), plan.record["old_bird"].flag());
  }
}

void note_what_is_left_out(Plan& plan, const SetupOptions& options) {
  Value flags = Value::list();
  if (options.statusline == true) flags.push("--statusline");
  if (options.hide_token == true) flags.push("--hide-token");
  if (options.mod == true) flags.push("--mod");
  if (percent_in(options.auto_compact) > 0) flags.push("--auto-compact");
  if (flags.size() == 0) return;
  plan.notes.push_back(text::format("{} cannot do this: {}.", plan.installer.title(), text::listed(flags)));
}

void plan_all(Plan& plan, const SetupOptions& options) {
  const bool has_extras = plan.installer.extras() != nullptr;
  const std::string mode = options.mode.empty() ? current_mode(plan) : options.mode;
  plan.record.field("mode") = mode;
  if (has_extras && options.hide_token) plan.record.field("show_token") = !*options.hide_token;
  if (has_extras && options.mod) plan.record.field("no_mod") = !*options.mod;
  if (has_extras) plan_mod(plan, mode != "daemon" && !plan.record["no_mod"].flag());
  plan_hooks(plan, mode != "daemon");
  has_extras ? plan_extras(plan, options) : note_what_is_left_out(plan, options);
  if (!options.pattern.empty()) plan_pattern(plan, options.pattern);
  if (options.instruction || (!options.pattern.empty() && !plan.record["instruction"].null())) {
    plan_instruction(plan, options.instruction.value_or(true));
  }
  if (!options.mode.empty()) plan_daemon(plan, mode != "hooks");
  if (options.mode.empty()) plan_lost_daemon(plan);
}

bool has_local_file(const Installer& installer) {
  return installer.settings_files(os::real_path(".")).size() > static_cast<size_t>(Scope::local);
}

Scope ask_scope(const std::vector<const Client*>& clients) {
  print(
      "global is for all your projects. project is for this folder, in the settings file that teams commit.");
  std::string answer;
  if (std::ranges::all_of(clients,
                          [](const Client* client) { return has_local_file(client->installer()); })) {
    print("local is for this folder too, in the settings file that stays on this machine.");
    answer =
        choose("Install as global, project or local?", "global", Value::list({"global", "project", "local"}));
  } else {
    answer = choose("Install as global or project?", "global", Value::list({"global", "project"}));
  }
  return answer == "global" ? Scope::global : answer == "project" ? Scope::project : Scope::local;
}

void warn_of_shared_file(const Plan& plan) {
  if (current_mode(plan) == "daemon" && !has_bird(plan)) return;
  print(text::format(
      "Warning: {} is usually committed, but it will name {}, a path on this machine. On other "
      "machines those hooks fail. Do not commit it, or use {} in place of --project.",
      plan.settings.path(), plan.program, has_local_file(plan.installer) ? "--local" : "--global"));
}

void explain_the_token(const Plan& plan) {
  if (current_mode(plan) == "daemon") {
    return print(
        text::format("The daemon alone checks replies only once {} has the instruction (--instruction).",
                     os::name_of(plan.memory.path)));
  }
  if (plan.installer.extras() == nullptr) {
    print(
        text::format("Replies will end in your secret token, which {} cannot hide.", plan.installer.title()));
  } else if (plan.record["show_token"].flag()) {
    print("Replies will end in your secret token. --hide-token takes it off the screen.");
  } else if (!plan.record["mod"].null()) {
    print("Replies will end in your secret token, which the mod takes off the screen in each new session.");
  } else {
    print(
        "Replies will end in your secret token, which canary takes off the screen. For that, text appears by "
        "paragraph. The history (ctrl+o, --continue) still shows the token. With --show-token, text streams "
        "as before and the token shows.");
  }
  print(text::format("To do without the token, set enabled = false under [detectors.secret_token] in {}{}",
                     plan.config.path, plan.project.empty() ? "" : ", and then run `canary trust`"));
}

// The install is done by now, so a failure here is only told.
void tell_of_unchecked_lines() try {
  if (const std::string unchecked = unchecked_lines(ask_about_rules({})); !unchecked.empty())
    print(unchecked);
} catch (const std::runtime_error& error) {
  print_error(text::format("canary: your instructions could not be read: {}", error.what()));
}

// It gives false if the user has declined.
bool install_in(const Client& client, SetupOptions& options, bool asking) {
  Plan plan(client, options.scope.value_or(Scope::global));
  plan_program(plan, options.prefix);
  plan_backups_moved(plan);
  plan_import(plan);
  if (asking) ask_the_rest(options, plan);
  plan_all(plan, options);

  if (plan.empty()) {
    print("canary is already installed in " + plan.settings.path() + ".");
  } else {
    if (options.scope == Scope::project) warn_of_shared_file(plan);
    print("canary will:");
    if (!plan.carry_out(options)) return options.dry_run;
    print(text::format("Installed. Start {} as usual; canary is silent until something is wrong.",
                       plan.installer.title()));
    explain_the_token(plan);
    for (const auto& note : plan.notes) print(note);
  }
  if (current_mode(plan) == "daemon") return true;
  for (const auto& obstacle : plan.installer.obstacles(paths::project())) print("Left for you: " + obstacle);
  return true;
}

}  // namespace

int install(SetupOptions options) {
  if (const auto problem = paths::bundled_plugins_problem(); !problem.empty())
    throw std::runtime_error(problem);
  if (const auto problem = pattern_problem(options.pattern); !problem.empty())
    throw std::runtime_error("--pattern is not a valid pattern: " + problem);
  if (const auto problem = threshold_problem(options.auto_compact);
      !options.auto_compact.empty() && !problem.empty()) {
    throw std::runtime_error("--auto-compact: " + problem);
  }
  const bool asking = !options.yes && !options.dry_run;
  const std::vector<const Client*> clients = clients_to_install_in(options, asking);
  if (clients.empty()) {
    print("Nothing was changed.");
    return 1;
  }
  if (asking && !options.scope) options.scope = ask_scope(clients);
  // A file that one client cannot use is found before any other is changed.
  for (const Client* client : clients) const Plan trial(*client, options.scope.value_or(Scope::global));

  int status = 0;
  for (const Client* client : clients) {
    if (client != clients.front()) print("");
    SetupOptions own = options;
    if (!install_in(*client, own, asking)) status = 1;
    // These two answers hold for every client. The others are about one client's files.
    options.mode = own.mode;
    options.pattern = own.pattern;
  }
  if (status == 0 && !options.dry_run) tell_of_unchecked_lines();
  return status;
}

}  // namespace canary::cli
