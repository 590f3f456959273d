#include <charconv>

#include "cli/commands.hpp"
#include "cli/console.hpp"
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
    options.instruction = confirm("Add the instruction for that to " + instruction_file(plan).path + "?");
  if (options.auto_compact.empty()) {
    options.auto_compact = ask("Auto-compact earlier, at what percent of the window (50 to 70 is usual)?",
                               "keep", threshold_problem);
  }
  if (!options.statusline) options.statusline = confirm("Show the bird in the status line?");
  if (!options.replace_old && has_old_tools(plan)) {
    options.replace_old = confirm("A tool that canary replaces is installed. Switch it off? Its files stay.");
  }
}

void plan_all(Plan& plan, const SetupOptions& options) {
  const bool replace_old = options.replace_old.value_or(true);
  const std::string mode = options.mode.empty() ? current_mode(plan) : options.mode;
  plan.record.field("mode") = mode;
  if (options.hide_token) plan.record.field("show_token") = !*options.hide_token;
  plan_hooks(plan, mode != "daemon");
  plan_slash_command(plan, mode != "daemon");
  if (replace_old) plan_old_tools_off(plan);
  if (!options.pattern.empty()) plan_pattern(plan, options.pattern);
  if (options.instruction || (!options.pattern.empty() && !plan.record["instruction"].null())) {
    plan_instruction(plan, options.instruction.value_or(true));
  }
  if (!options.auto_compact.empty() && options.auto_compact != "keep")
    plan_auto_compact(plan, percent_in(options.auto_compact));
  // The old bird would sit idle for ever once its hooks are gone.
  const bool old_bird = replace_old && is_old_status_line(plan.client_settings().status_line);
  if (old_bird) plan.record.field("old_bird") = true;
  if (options.statusline || old_bird || has_bird(plan)) {
    plan_status_line(plan, options.statusline.value_or(true), plan.record["old_bird"].flag());
  }
  if (!options.mode.empty()) plan_daemon(plan, mode != "hooks");
  if (options.mode.empty()) plan_lost_daemon(plan);
}

Scope ask_scope() {
  print(
      "global is for all your projects. project is for this folder, in the settings file that teams commit.");
  print("local is for this folder too, in the settings file that stays on this machine.");
  const std::string answer =
      choose("Install as global, project or local?", "global", Value::list({"global", "project", "local"}));
  return answer == "global" ? Scope::global : answer == "project" ? Scope::project : Scope::local;
}

void warn_of_shared_file(const Plan& plan) {
  if (current_mode(plan) == "daemon" && !has_bird(plan)) return;
  print(
      text::format("Warning: {} is usually committed, but it will name {}, a path on this machine. On other "
                   "machines those hooks fail. Do not commit it, or use --local in place of --project.",
                   plan.settings.path(), plan.program));
}

void explain_the_token(const Plan& plan) {
  if (current_mode(plan) == "daemon")
    return print("The daemon alone checks replies only once CLAUDE.md has the instruction (--instruction).");
  print(plan.record["show_token"].flag()
            ? "Replies will end in your secret token. --hide-token takes it off the screen."
            : "Replies will end in your secret token, which canary takes off the screen. For that, text "
              "streams line "
              "by line, and not word by word. The history (ctrl+o, --continue) still shows the token. With "
              "--show-token, text streams as before and the token shows.");
  print(text::format("To do without the token, set enabled = false under [detectors.secret_token] in {}{}",
                     plan.config.path, plan.project.empty() ? "" : ", and then run `canary trust`"));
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
  if (asking && !options.scope) options.scope = ask_scope();
  Plan plan(options.scope.value_or(Scope::global));
  plan_program(plan, options.prefix);
  plan_import(plan);
  if (asking) ask_the_rest(options, plan);
  plan_all(plan, options);

  if (plan.client_settings().hooks_disabled) {
    print_error(text::format("Note: disableAllHooks is set in {}, so no hook runs until you remove it.",
                             plan.settings.path()));
  }
  if (plan.empty()) {
    print("canary is already installed in " + plan.settings.path() + ".");
    return 0;
  }
  if (options.scope == Scope::project) warn_of_shared_file(plan);
  print("canary will:");
  if (!plan.carry_out(options)) return options.dry_run ? 0 : 1;
  print("Installed. Start Claude Code as usual; canary is silent until something is wrong.");
  explain_the_token(plan);
  for (const auto& note : plan.notes) print(note);
  return 0;
}

}  // namespace canary::cli
