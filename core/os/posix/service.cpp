#include "os/service.hpp"

#include "os/process.hpp"
#include "util/strings.hpp"

namespace canary::os {
namespace {

std::string attempt(const std::vector<std::string>& arguments) {
  if (!find_program(arguments[0])) return "there is no " + arguments[0] + " here";
  const Exit exit = run({.arguments = arguments, .timeout = 30'000});
  return exit.failure.empty()
             ? ""
             : text::format("{} {}: {}", arguments[0], exit.failure, text::trim(exit.errors));
}

std::string unit_word(std::string word) {
  for (const auto& [from, to] : {std::pair{"\\", "\\\\"}, {"\"", "\\\""}, {"%", "%%"}, {"\n", "\\n"}}) {
    word = text::replace(word, from, to);
  }
  return text::format("\"{}\"", word);
}

std::string element(const char* name, const std::string& content) {
  return text::format("\n    <{}>{}</{}>", name, text::escape_markup(content), name);
}

}  // namespace

Manager own_manager() {
  return name() == "macos" ? Manager::launchd : Manager::systemd;
}

std::string Service::file() const {
  if (own_manager() == Manager::launchd)
    return text::format("{}/Library/LaunchAgents/{}.plist", home_folder(), label);
  const std::string config = variable("XDG_CONFIG_HOME");
  return text::format("{}/systemd/user/{}", config.empty() ? home_folder() + "/.config" : config, unit);
}

std::string Service::enable() const {
  if (own_manager() == Manager::launchd) {
    attempt({"launchctl", "unload", file()});  // Loading what is loaded would do nothing.
    return attempt({"launchctl", "load", "-w", file()});
  }
  const std::string failure = attempt({"systemctl", "--user", "daemon-reload"});
  return failure.empty() ? attempt({"systemctl", "--user", "enable", "--now", unit}) : failure;
}

std::string Service::disable() const {
  return own_manager() == Manager::launchd ? attempt({"launchctl", "unload", "-w", file()})
                                           : attempt({"systemctl", "--user", "disable", "--now", unit});
}

std::string service_arguments(Manager manager, const std::vector<std::string>& arguments) {
  std::string out;
  for (const auto& word : arguments) {
    out += manager == Manager::launchd ? element("string", word)
                                       : " " + text::replace(unit_word(word), "$", "$$");
  }
  return out;
}

std::string service_variable(Manager manager, const std::string& name, const std::string& value) {
  return manager == Manager::launchd ? element("key", name) + element("string", value)
                                     : " " + unit_word(text::format("{}={}", name, value));
}

}  // namespace canary::os
