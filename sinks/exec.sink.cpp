// This plugin lets you write a sink in any language.
#include "record.hpp"

namespace {

using namespace canary;

// The host ends a sink after 30 seconds, and this leaves time to report the timeout.
constexpr double longest_timeout = 25;

struct Exec : Sink {
  static constexpr About about{
      .name = "exec",
      .help = "Runs a program for each finding. The program reads the finding as a line of JSON."};

  View command =
      option("command", list({}),
             "List the program and its arguments. It runs in the config's folder, without a shell.",
             {.items = table({{"type", "text"}}), .required = true});
  double timeout = option("timeout", 10.0, "The program may take this many seconds, but never more than 25.",
                          {.min = 0.01});

  // The host applies this option.
  bool include_text = option("include_text", false,
                             "Quote a command with its values, and not only its program and subcommand.");

  void prepare() const { require_program(command.at(0).text(), config_folder()); }

  void deliver(typed::Finding finding) const {
    const std::string line = std::string(to_json(record_of(finding, session))) + "\n";
    run(command, line, static_cast<int64_t>(std::min(timeout, longest_timeout) * 1000), config_folder());
  }
};

}  // namespace

CANARY_PLUGIN(Exec)
