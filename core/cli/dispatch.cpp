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
    app_.failure_message(CLI::FailureMessage::help);
    add_setup();
    add_sessions();
    add_configuration();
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
    auto* wire = add("install", "Wire canary into Claude Code", [this] { return install(setup_); });
    auto* unwire = add("uninstall", "Undo all that install did", [this] { return uninstall(setup_); });
    const auto yes_or_no = [](CLI::App* command, const char* names, std::optional<bool>& answer,
                              const char* help) {
      command->add_flag_function(names, [&answer](int64_t count) { answer = count > 0; }, help);
    };
    for (auto* either : {wire, unwire}) {
      either->add_flag("-y,--yes", setup_.yes, "Ask nothing");
      const auto scope = [&](const char* name, Scope chosen, const char* help) {
        return either->add_flag_callback(name, [this, chosen] { setup_.scope = chosen; }, help);
      };
      auto* project = scope("--project", Scope::project, "For this folder's project, in its settings.json");
      auto* local = scope("--local", Scope::local, "For this folder's project, in its settings.local.json");
      scope("--global", Scope::global, "For all projects")->excludes(project, local);
      local->excludes(project);
      either->add_flag("--dry-run", setup_.dry_run, "Show what would change, and change nothing");
    }
    wire->add_option("--mode", setup_.mode,
                     "What watches: hooks in the session, the daemon with autostart, or both")
        ->check(CLI::IsMember({"hooks", "daemon", "both"}));
    const auto filled = [](const std::string& value) { return value.empty() ? "give it a value" : ""; };
    wire->add_option("--prefix", setup_.prefix,
                     "Copy the program under this folder, such as ~/.local, and wire the copy")
        ->check(filled);
    wire->add_option("--pattern", setup_.pattern, "What every reply must match, such as ^///")->check(filled);
    wire->add_option("--auto-compact", setup_.auto_compact,
                     "Compact at this percent of the window, or \"default\"")
        ->check(filled);
    yes_or_no(wire, "--instruction,!--no-instruction", setup_.instruction,
              "Add the pattern's rule to CLAUDE.md");
    yes_or_no(wire, "--statusline,!--no-statusline", setup_.statusline,
              "Show the bird, below any status line you have");
    yes_or_no(wire, "--replace-old,!--keep-old", setup_.replace_old,
              "Switch off the tools that canary replaces");
    unwire->add_flag("--purge", setup_.purge,
                     "Also delete the token, state, logs, pins, handoffs and the copy of the program");

    add("manual", "Print the man page, or the completions for a shell",
        [this] { return print_manual(app_, word_); })
        ->add_option("format", word_)
        ->required()
        ->check(CLI::IsMember({"man", "bash", "zsh", "fish"}));
    add("doctor", "Check wiring, config, plugins and notifications, and give each fix", doctor);
    add("demo", "Play a short session in a scratch folder and show each alarm", demo);
  }

  void add_sessions() {
    group_ = "Sessions";
    const char* which = "Its id or the start of it; else the current one, or this project's latest";
    add("status", "Show the live sessions and the daemon", [this] {
      return status(flag_);
    })->add_flag("--json", flag_, "As one JSON object");

    auto* saver =
        add("handoff", "List, show, write or drop saved work", [this] { return handoff(action_, word_); });
    saver->add_option("action", action_, "list if none is given")
        ->check(CLI::IsMember({"list", "show", "write", "drop"}));
    saver->add_option("session", word_, which);

    add("reset", "Forget a session's misses, which lifts a block", [this] {
      return reset(word_);
    })->add_option("session", word_, which);

    auto* pinner =
        add("pin", "Have a fact restated after every compaction", [this] { return pin(words_, flag_); });
    pinner->add_option("text", words_, "Or: list, remove NUMBER");
    pinner->add_flag("--project", flag_, "For every session of this project, as it is outside a session");

    add("token", "Replace the secret token", rotate_token)
        ->add_option("action", action_)
        ->required()
        ->check(CLI::IsMember({"rotate"}));

    auto* scanner = add("scan", "Run the detectors over old transcripts", [this] { return scan(scan_); });
    scanner->add_option("paths", scan_.paths, "Files or folders; all projects if none is given");
    scanner->add_flag("--json", scan_.json, "One JSON object per transcript");
    scanner->add_option("--html", scan_.html, "Also write a report to this file");

    add("watch", "Watch every live transcript, and print what is found", watch);
    add("daemon", "Do so in the background", [this] { return daemon(action_); })
        ->add_option("action", action_, "The last three are for a service manager")
        ->required()
        ->check(
            CLI::IsMember({"start", "stop", "restart", "status", "run", "systemd-unit", "launchd-plist"}));
  }

  void add_configuration() {
    group_ = "Configuration and plugins";
    add("validate", "Check a configuration and its plugins", [this] {
      return validate(word_);
    })->add_option("file", word_, "The one in use if none is given");
    add("test", "Run the [[tests]] of a configuration", [this] {
      return test(word_);
    })->add_option("file", word_, "The one in use if none is given");
    add("notify", "Send a test through each sink, and say how it went", [this] {
      return notify(word_);
    })->add_option("sink", word_, "Only this one");

    auto* lister = add("plugins", "List each plugin with its path, events and options",
                       [this] { return plugins(word_); });
    for (const auto& [flag, help] : {std::pair{"json", "As the plugins describe themselves"},
                                     {"schema", "As a JSON Schema for canary.toml"},
                                     {"markdown", "As a reference page"}}) {
      lister->add_flag_callback(std::string("--") + flag, [this, format = flag] { word_ = format; }, help);
    }

    auto* maker =
        add("new", "Write a project for a plugin of your own", [this] { return create(action_, word_); });
    maker->add_option("role", action_)->required()->check(CLI::IsMember({"detector", "sink"}));
    maker->add_option("name", word_, "Also the name of its folder")->required();

    add("trust", "Let this project's .claude/canary.toml count, as it now is", [this] {
      return trust_project(flag_);
    })->add_flag("--revoke", flag_, "Take that back");
  }

  // main() runs these. They are here for --help.
  void add_for_the_client() {
    group_ = "Run by Claude Code";
    add("hook", "Answer one hook payload from standard input", [] {
      return 0;
    })->add_flag("--plugin", flag_, "Stay silent if settings.json runs canary too");
    auto* line = add("statusline", "Print the bird for one status line payload", [] { return 0; });
    line->add_option("--wrap", "A shell command whose status line goes above the bird");
    line->add_option("--every", "Seconds after which that command runs again though nothing has changed");
  }

  CLI::App app_{"Tells you when a Claude Code session starts to fail, why, and what to do.", "canary"};
  std::string group_;
  int status_ = 0;
  SetupOptions setup_;
  ScanOptions scan_;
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
