#include "drivers/slash_command.hpp"

#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "handoff/store.hpp"
#include "os/process.hpp"
#include "session/pins.hpp"
#include "shell/words.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds command_time = 1400;
constexpr std::string_view usage = R"(canary: These commands work here:
  /canary status                          shows this session's health and its latest alarms in full
  /canary mute [DETECTOR…] [--for 30m]    silences this session; /canary unmute ends that
  /canary handoff                         saves this session's work for a fresh one
  /canary handoff load|show|list|drop     takes up saved work, or manages it
  /canary pin TEXT                        has the model hear a fact again after every compaction
  /canary reset                           forgets this session's misses)";

// A session without a handoff may look at another's, but must name one to delete it.
bool is_about_own_handoff(const std::string& action, const std::string& session_id) {
  return action == "write" || action == "drop" || (action == "show" && handoff::load(session_id));
}

// It gives the arguments for the program, with this session in them. It gives none for an unknown command.
std::vector<std::string> arguments_for(std::string_view words, const std::string& session_id) {
  const auto typed = text::split(words.empty() ? "status" : words);
  std::vector<std::string> all(typed.begin(), typed.end());
  const std::string command = all.front();
  const auto add_option = [&](const char* option) {
    if (!text::contains(words, option)) all.insert(all.end(), {option, session_id});
  };

  if (command == "handoff" && all.size() == 1) all.emplace_back("write");
  if (command == "status" || command == "mute" || command == "unmute") {
    add_option("--session");
  } else if (command == "handoff" && all[1] == "load") {
    add_option("--into");
  } else if (all.back() == "reset" ||
             (command == "handoff" && is_about_own_handoff(all.back(), session_id))) {
    all.push_back(session_id);
  }
  return text::is_among(command, "status mute unmute handoff reset") ? all : std::vector<std::string>();
}

}  // namespace

std::string carry_out_command(std::string_view words, const std::string& session_id, const std::string& cwd) {
  if (words.substr(0, words.find_first_of(" \n")) == "pin")
    return carry_out_pin(text::trim(words.substr(3)), session_id, cwd);
  std::vector<std::string> arguments = arguments_for(words, session_id);
  if (arguments.empty()) return std::string(usage);
  arguments.insert(arguments.begin(), os::own_program());
  const os::Exit exit =
      os::run({.arguments = arguments, .timeout = command_time, .folder = paths::project(cwd)});
  const std::string said(text::trim(exit.output + exit.errors));
  return said.empty() ? "canary: the command " + exit.failure + "; run it in a terminal" : said;
}

std::string carry_out_pin(std::string_view words, const std::string& session_id, const std::string& cwd) try {
  return "canary: " + edit_pins(words, session_id, repository_of(paths::project(cwd)));
} catch (const std::runtime_error& error) {
  return std::string("canary: ") + error.what();
}

}  // namespace canary
