#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/manual.hpp"
#include "config/options.hpp"

namespace canary::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "canary " CANARY_VERSION);
    app_.require_subcommand(0, 1);
    app_.allow_windows_style_options(false);  // In Git Bash, a path starts with a slash.
    app_.failure_message(CLI::FailureMessage::help);
    add_setup();
    add_sessions();
    add_configuration();
    add_packs();
    add_rules();
    add_for_the_client();
  }

  int run(int argc, char** argv) {
    Value names = Value::list();
    for (const CLI::App* command : app_.get_subcommands({})) names.push(command->get_name());
    if (argc > 1 && argv[1][0] != '-' && !names.has(argv[1])) {
      const bool wants_help = std::string_view(argv[1]) == "help";
      wants_help ? print_raw(app_.help())
                 : print_error(std::string("canary: there is no command ") + argv[1] + "; " +
                               suggest(argv[1], names));
      return wants_help ? 0 : 2;
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    if (app_.get_subcommands().empty()) std::fputs(app_.help().c_str(), stdout);
    return status_;
  }

 private:
  CLI::App* add(const char* name, const char* help, const std::function<int()>& command) {
    return app_.add_subcommand(name, help)->group(group_)->callback([this, command] { status_ = command(); });
  }

  void add_setup() {
    group_ = "Setting up";
    auto* wire = add("install", "Set canary up in Claude Code, Codex CLI or Gemini CLI",
                     [this] { return install(setup_); });
    auto* unwire = add("uninstall", "Undo everything that install did", [this] { return uninstall(setup_); });
    const auto yes_or_no = [](CLI::App* command, const char* names, std::optional<bool>& answer,
                              const char* help) {
      command->add_flag_function(names, [&answer](int64_t count) { answer = count > 0; }, help);
    };
    for (auto* either : {wire, unwire}) {
      either->add_flag("-y,--yes", setup_.yes, "Do not ask any questions");
      const auto scope = [&](const char* name, Scope chosen, const char* help) {
        return either->add_flag_callback(name, [this, chosen] { setup_.scope = chosen; }, help);
      };
      auto* project =
          scope("--project", Scope::project, "Change only this project, in its shared settings.json");
      auto* local =
          scope("--local", Scope::local, "Change only this project, in your own settings.local.json");
      scope("--global", Scope::global, "Change the settings for all your projects")->excludes(project, local);
      local->excludes(project);
      either
          ->add_option("--client", setup_.clients,
                       "Choose claude, codex or gemini. You can give it several times")
          ->allow_extra_args(false);
      either->add_flag("--dry-run", setup_.dry_run, "Show what would change, without changing it");
    }
    wire->add_option("--mode", setup_.mode,
                     "Choose whether canary runs as hooks inside each session, as a background daemon that "
                     "starts by itself, or as both")
        ->check(CLI::IsMember({"hooks", "daemon", "both"}));
    const auto filled = [](const std::string& value) { return value.empty() ? "give it a value" : ""; };
    wire->add_option("--prefix", setup_.prefix,
                     "Copy canary into this folder, such as ~/.local, and have the hooks run that copy")
        ->check(filled);
    wire->add_option("--pattern", setup_.pattern, "Check that every reply matches this pattern, such as ^///")
        ->check(filled);
    wire->add_option("--auto-compact", setup_.auto_compact,
                     "Have Claude Code compact at this percent of the context window, or give \"default\" to "
                     "let it decide")
        ->check(filled);
    yes_or_no(wire, "--instruction,!--no-instruction", setup_.instruction,
              "Add a line to CLAUDE.md, AGENTS.md or GEMINI.md that tells the model to follow the pattern");
    yes_or_no(wire, "--statusline,!--no-statusline", setup_.statusline,
              "Show the session's health and context size below the prompt, under any status line that you "
              "already have");
    yes_or_no(wire, "--hide-token,!--show-token", setup_.hide_token,
              "Take the secret token off the screen, which is the default. Without the mod, replies then "
              "appear by paragraph");
    yes_or_no(wire, "--mod,!--no-mod", setup_.mod,
              "Add the mod that lets canary compact or start afresh in Claude Code, which is the default");
    yes_or_no(wire, "--replace-old,!--keep-old", setup_.replace_old,
              "Switch off the older tools that canary replaces, or leave them on");
    unwire->add_flag("--purge", setup_.purge,
                     "Also delete the token, state, logs, pins, handoffs, packs and the copy of the program");

    add("manual", "Print the man page, or the completions for a shell",
        [this] { return print_manual(app_, word_); })
        ->add_option("format", word_)
        ->required()
        ->check(CLI::IsMember({"man", "bash", "zsh", "fish"}));
    add("doctor",
        "Check the installation, config, plugins and notifications, and say how to fix each problem", doctor);
    add("demo", "Play a short made-up session to show what the alarms look like", demo);
  }

  void add_sessions() {
    group_ = "Sessions";
    const char* which =
        "Give a session's id or the start of it. The default is the current session, or else this project's "
        "latest";
    auto* shower = add("status", "Show which of your sessions needs you, most urgent first",
                       [this] { return status(shown_); });
    shower->add_flag("--json", shown_.json, "Print the status as one JSON object");
    auto* one = shower
                    ->add_option_function<std::string>(
                        "--session", [this](const std::string& id) { shown_.session_id = id; },
                        std::string("Show the details of one session. ") + which)
                    ->expected(0, 1);
    shower
        ->add_option(
            "--since", shown_.since,
            "Sum up each session that was active within this time, such as 12h, even if it has ended")
        ->excludes(one);
    shower->add_flag("--watch", shown_.watch, "Keep the table up to date, until you press Ctrl-C");

    auto* muter = add("mute", "Silence the alarms of one session", [this] { return mute(mute_); });
    muter->add_option("detector", mute_.detectors,
                      "Silence only these detectors, such as secret_token or loops");
    muter->add_option_function<std::string>(
        "--for", [this](const std::string& time) { mute_.time = time; },
        "End the silence after this time, such as 30m or 2h");
    muter->add_option("--session", mute_.session_id, which);
    auto* unmuter = add("unmute", "Let a session's alarms speak again", [this] { return unmute(mute_); });
    unmuter->add_option("detector", mute_.detectors, "End only the mutes of these detectors");
    unmuter->add_option("--session", mute_.session_id, which);

    auto* saver = add("handoff", "Manage the notes that carry a session's work over to a fresh session",
                      [this] { return handoff(action_, word_, session_); });
    saver->add_option("action", action_, "Choose what to do. The default is list")
        ->check(CLI::IsMember({"list", "show", "write", "load", "drop"}));
    saver->add_option("session", word_, which);
    saver->add_option("--into", session_,
                      "With load, give the handoff to this session, and not to the current one");

    add("reset", "Forget the checks that a session has failed, so that its prompts are no longer blocked",
        [this] { return reset(word_); })
        ->add_option("session", word_, which);

    auto* pinner = add("pin", "Remind the model of a fact after every compaction",
                       [this] { return pin(words_, flag_); });
    pinner->add_option(
        "text", words_,
        "Give the fact to pin. Use \"list\" to see the pins, or \"remove NUMBER\" to delete one");
    pinner->add_flag("--project", flag_,
                     "Pin the fact for every session of this project. This is the default outside a session");

    add("token", "Replace the secret token that the model ends its replies with", rotate_token)
        ->add_option("action", action_)
        ->required()
        ->check(CLI::IsMember({"rotate"}));

    auto* scanner = add("scan", "Report what went wrong in past sessions, and what filled their context",
                        [this] { return scan(scan_); });
    scanner->add_option("paths", scan_.paths,
                        "Scan these files, folders or session ids. The default is all your projects");
    scanner->add_flag("--json", scan_.json, "Print one JSON object for each transcript");
    scanner->add_option("--html", scan_.html, "Also write an HTML report to this file");
    scanner->add_option("--since", scan_.since,
                        "Take only sessions that were active within this time, such as 7d");
    scanner->add_flag("--findings", scan_.findings, "Take only sessions with a finding, and list them all");

    scanner->add_flag("--review", scan_.review,
                      "Also have a model review each turn. It first says how many requests that takes");
    scanner->add_flag("-y,--yes", scan_.yes, "With --review, send those requests without a question");
    scanner->add_option("--config", scan_.config, "Put this config on top of your own")
        ->check(CLI::ExistingFile);
    scanner
        ->add_option("--detector", scan_.detectors,
                     "Show only the findings of this detector. You can give it several times")
        ->allow_extra_args(false);
    scanner
        ->add_option("--fail-on", scan_.fail_on,
                     "Print each finding that is at least this severe, and exit with 3 if there is one")
        ->check(CLI::IsMember({"info", "warning", "critical"}));
    add("watch", "Watch all live sessions, and print each finding in this terminal", watch);
    add("daemon", "Watch all live sessions in the background", [this] { return daemon(action_); })
        ->add_option("action", action_,
                     "Choose what to do. Only a service manager needs run, systemd-unit and launchd-plist")
        ->required()
        ->check(
            CLI::IsMember({"start", "stop", "restart", "status", "run", "systemd-unit", "launchd-plist"}));
  }

  void add_configuration() {
    group_ = "Configuration and plugins";
    add("validate", "Check a config file and its plugins for mistakes", [this] {
      return validate(word_);
    })->add_option("file", word_, "Check this file. The default is the config in use");
    add("test", "Run the [[tests]] in a config file", [this] {
      return test(word_);
    })->add_option("file", word_, "Test this file. The default is the config in use");
    add("notify", "Send a test alarm through each sink, and say whether it worked", [this] {
      return notify(word_);
    })->add_option("sink", word_, "Test only this sink");

    auto* lister =
        add("plugins", "List each plugin with its events and options, and each pack with its source",
            [this] { return plugins(word_); });
    for (const auto& [flag, help] :
         {std::pair{"json", "Print each plugin's own description as JSON"},
          {"schema", "Print a JSON Schema for canary.toml"},
          {"markdown", "Print a reference page in Markdown"},
          {"messages", "Print every English message as TOML, for a translation"}}) {
      lister->add_flag_callback(std::string("--") + flag, [this, format = flag] { word_ = format; }, help);
    }

    auto* maker = add("new", "Create a working detector or sink that you can change into your own",
                      [this] { return create(action_, word_, flag_); });
    maker->add_option("role", action_, "A detector finds problems, and a sink delivers what was found")
        ->required()
        ->check(CLI::IsMember({"detector", "sink"}));
    maker->add_option("name", word_, "Name the plugin and its new folder")->required();
    maker->add_flag("--python", flag_, "Write the detector as a Python script, which needs no compiler");

    add("trust", "Allow canary to use this project's .claude/canary.toml as it is now", [this] {
      return trust_project(flag_);
    })->add_flag("--revoke", flag_, "Stop trusting that file");
  }

  void add_packs() {
    auto* adder = add("add", "Add a pack of detectors from a git URL or a folder, or update one",
                      [this] { return add_pack(pack_); });
    adder->add_option("source", pack_.word, "Give a git URL or a folder, or the name of a pack to update")
        ->required();
    adder->add_flag("-y,--yes", pack_.yes, "Build, test and add it without a question");
    adder->add_flag("--with-sinks", pack_.with_sinks, "Also switch on the sinks that come with it");
    auto* remover = add("remove", "Remove a pack", [this] { return remove_packs(pack_); });
    remover->add_option("name", pack_.word, "Name the pack, as `canary plugins` lists it")->required();
    remover->add_flag("-y,--yes", pack_.yes, "Remove it without a question");
  }

  void add_rules() {
    auto* lister = add(
        "rules", "List the rules in force here, try them on a command, or learn more from your instructions",
        [this] {
          if (learner_->parsed()) return learn_rules(learn_);
          return tried_->parsed() ? try_rules(tried_->remaining(), flag_) : list_rules(words_, word_);
        });
    lister->add_option("files", words_, "List only the rules that canary reads from these Markdown files");
    auto* json = lister->add_flag_callback(
        "--json", [this] { word_ = "json"; }, "Print one JSON object for each rule");
    lister
        ->add_flag_callback(
            "--toml", [this] { word_ = "toml"; }, "Print the rules as tables for canary.toml")
        ->excludes(json);
    learner_ = lister->add_subcommand(
        "learn",
        "Have a model turn this project's instructions into rules, which you then accept one by one");
    learner_->add_option("files", learn_.files,
                         "Read these files. The default is the project's CLAUDE.md and its like");
    learner_->add_flag("-y,--yes", learn_.yes,
                       "Accept every rule that passes its examples, without questions");
    learner_->add_flag("--dry-run", learn_.dry_run, "Ask the model and show the rules, but write nothing");
    tried_ = lister->add_subcommand(
        "try", "Say what would happen to the command that follows, and why. It runs nothing");
    tried_->add_flag("--powershell", flag_, "Read the command as PowerShell, and not as Bash");
    tried_->prefix_command()->excludes(json)->excludes(lister->get_option("--toml"));
  }

  // main() runs `hook` and `statusline` itself. They are listed here only so that --help shows them.
  void add_for_the_client() {
    group_ = "Run by your agent program";
    auto* hook =
        add("hook", "Read one hook event from standard input, and print the answer", [] { return 0; });
    hook->add_flag("--plugin", flag_, "Do nothing if settings.json also runs canary");
    hook->add_option("--client", "Name the agent program that runs this hook: claude, codex or gemini")
        ->type_name("NAME");
    add("mod", "Read one request of Claude Code's mod from standard input, and print the answer", mod);
    auto* line = add("statusline", "Read the session's status from standard input, and print the status line",
                     [] { return 0; });
    line->add_option("--wrap", "Run this shell command too, and show its output above canary's line")
        ->type_name("COMMAND");
    line->add_option("--every",
                     "Run the --wrap command again after this many seconds, even if nothing has changed")
        ->type_name("SECONDS");
  }

  CLI::App app_{"Tells you when a coding agent's session starts to fail, why, and what to do.", "canary"};
  CLI::App* tried_ = nullptr;
  CLI::App* learner_ = nullptr;
  LearnOptions learn_;
  std::string group_;
  int status_ = 0;
  SetupOptions setup_;
  ScanOptions scan_;
  StatusOptions shown_;
  MuteOptions mute_;
  PackOptions pack_;
  std::string session_;
  std::string action_;
  std::string word_;
  std::vector<std::string> words_;
  bool flag_ = false;
};

}  // namespace

int dispatch(int argc, char** argv) {
  return CommandLine().run(argc, argv);
}

}  // namespace canary::cli
