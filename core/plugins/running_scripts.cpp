#include "plugins/running_scripts.hpp"

#include <map>

#include "os/coprocess.hpp"
#include "os/files.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t answer_limit = 16 * os::megabyte;
constexpr os::Milliseconds time_to_end = 200;

class Script {
 public:
  explicit Script(const os::Command& command)
      : name_(command.arguments.at(0)), process_(unbuffered(command)) {}

  // It gives nothing if the script has ended with status 0 in place of an answer.
  std::optional<Value> ask(const os::Command& command) {
    // A second answer would be taken for that of the next event, which may be another session's.
    if (take_answer())
      throw std::runtime_error(name_ + " answered twice; print one JSON object for each line");
    printed_.errors.clear();
    process_.send(command.input);
    for (const os::Deadline deadline(command.timeout); process_.receive(printed_, deadline.left());) {
      if (auto answer = take_answer()) return answer;
      if (deadline.passed()) throw std::runtime_error(name_ + " did not answer in time");
      if (printed_.output.size() + printed_.errors.size() > answer_limit)
        throw std::runtime_error(name_ + " printed too much");
    }
    printed_.failure = end();
    if (!printed_.failure.empty()) throw std::runtime_error(name_ + " " + printed_.explained());
    printed_.output += '\n';
    return take_answer();
  }

  std::string end() { return process_.end(time_to_end); }

 private:
  // Python would hold its answer back until it had printed much more.
  static os::Command unbuffered(os::Command command) {
    command.more_variables.emplace_back("PYTHONUNBUFFERED=1");
    return command;
  }

  // Any other line is the script's own chatter.
  std::optional<Value> take_answer() {
    std::string& output = printed_.output;
    std::optional<Value> answer;
    size_t start = 0;
    for (size_t end = 0; !answer && (end = output.find('\n', start)) != std::string::npos; start = end + 1) {
      std::string_view line = std::string_view(output).substr(start, end - start);
      if (line.starts_with("\uFEFF")) line.remove_prefix(3);
      if (line.starts_with('{')) answer = parse_json(line);
    }
    output.erase(0, start);
    return answer;
  }

  std::string name_;
  os::Coprocess process_;
  os::Exit printed_;
};

std::map<std::string, Script>& running_scripts() {
  static std::map<std::string, Script> scripts;
  return scripts;
}

}  // namespace

Value ask_script(const std::string& key, const os::Command& command) try {
  // A script may end after any answer, so one that has ended gets a second start.
  while (true) {
    const auto [script, is_new] = running_scripts().try_emplace(key, command);
    if (auto answer = script->second.ask(command)) return std::move(*answer);
    if (is_new) throw std::runtime_error(command.arguments[0] + " ended with no answer; print {} for none");
    running_scripts().erase(script);
  }
} catch (const std::runtime_error&) {
  running_scripts().erase(key);
  throw;
}

RunningScripts::~RunningScripts() {
  for (auto& [_, script] : running_scripts()) script.end();
  running_scripts().clear();
}

}  // namespace canary
