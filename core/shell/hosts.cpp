#include "shell/hosts.hpp"

#include <canary/sdk/text.hpp>

#include "shell/arguments.hpp"
#include "shell/programs.hpp"
#include "shell/scripts.hpp"
#include "shell/shell.hpp"
#include "util/pattern.hpp"

namespace canary::shell {
namespace {

constexpr std::string_view registry_questions = "view v info show search index";

std::string host_of(std::string_view address) {
  // HTTPie takes ":3000/api" for a port of this machine.
  if (address.size() > 1 && address[0] == ':' && address[1] != ':') return "localhost";
  if (const size_t scheme = address.find("://"); scheme < address.find_first_of("/?#"))
    address.remove_prefix(scheme + 3);
  address = address.substr(0, address.find_first_of("/?#"));
  address.remove_prefix(address.rfind('@') + 1);
  if (address.starts_with('[')) return std::string(address.substr(1, address.find(']') - 1));
  return text::lower(address == "::1" ? address : address.substr(0, address.find(':')));
}

// Other operands are ports, or the values of options that canary does not know.
bool may_name_host(const Operand& operand) {
  const std::string& word = operand.word.text;
  if (text::contains(word, "://")) return true;
  if (operand.attached || word.starts_with('@')) return false;
  const bool is_number = word.find_first_not_of("0123456789.") == std::string::npos;
  return is_number ? std::ranges::count(word, '.') == 3
                   : host_of(word).find_first_of(".$") != std::string::npos;
}

bool stays_on_this_machine(const Command& command) {
  if (const std::string script = inline_script(command); !script.empty())
    return is_this_machine(first_match(R"(https?://[^\s"'`)]+)", script).at(0).text());
  if (command.arguments.size() == 1 && is_among(command.arguments.front(), "--version --help")) return true;
  if (std::ranges::count(command.arguments, "--unix-socket") > 0) return true;
  if (is_among(command.program, role("own_server"))) return false;

  bool names_this_machine = false;
  for (const Operand& operand : command.sorted.operands) {
    if (is_this_machine(operand.word.text)) {
      names_this_machine = true;
    } else if (may_name_host(operand) || (command.program == "ssh" && !names_this_machine)) {
      return false;
    }
  }
  return names_this_machine;
}

}  // namespace

bool is_this_machine(std::string_view address) {
  const std::string host = host_of(address);
  const bool is_loopback =
      host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos;
  return is_loopback || is_among(host, "localhost 0.0.0.0 ::1") || host.ends_with(".localhost");
}

bool may_use_network(std::string_view line) {
  return mentions(line, role("network")) ||
         (mentions(line, registry_questions) && mentions(line, role("registry_client"))) ||
         (mentions(line, role("interpreter")) && (fetches(line) || text::contains(line, "://")));
}

bool talks_to_network(const Command& command) {
  const std::vector<Operand>& operands = command.sorted.operands;
  // `pip show` and `docker info` tell only of this machine.
  const bool asks_registry = is_among(command.program, role("registry_client")) && !operands.empty() &&
                             is_among(operands.front().word.text, registry_questions) &&
                             !command.sorted.command.ends_with("pip show") &&
                             command.sorted.command != "pip3 show" && command.sorted.command != "docker info";
  const bool is_given_address = is_among(command.program, role("interpreter")) && !command.wrapper &&
                                std::ranges::any_of(command.arguments, [](const std::string& word) {
                                  return word.starts_with("https://") || word.starts_with("http://");
                                });
  return is_among(command.program, role("network")) || asks_registry || is_given_address ||
         fetches(inline_script(command));
}

bool reaches_other_machine(std::string_view line) {
  // Most lines end here, with nothing parsed.
  if (!mentions(text::lower(line), "localhost 127 0.0.0.0 ::1 --unix-socket --version --help") &&
      !text::contains(line, " :"))
    return true;
  const auto parsed = parse(line);
  return std::ranges::any_of(parsed->commands, [](const Command& command) {
    return talks_to_network(command) && !stays_on_this_machine(command);
  });
}

}  // namespace canary::shell
