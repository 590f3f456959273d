#include "drivers/scripts.hpp"

#include "os/files.hpp"
#include "os/process.hpp"
#include "plugins/library.hpp"
#include "shell/programs.hpp"
#include "shell/words.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr std::string_view script_endings = "py js mjs cjs ts sh bash rb pl php lua R ps1";
// After these options, a word is code or a module, or is looked for in another folder.
constexpr std::string_view leading_elsewhere = "-c -ec -lc -m -C -Command --chdir --cwd --directory --eval";

bool has_script_ending(std::string_view word) {
  const size_t dot = word.rfind('.');
  return dot != std::string_view::npos && text::is_among(word.substr(dot + 1), script_endings);
}

// It gives the argument that is plainly a script, or "".
std::string script_in(const Value& command) {
  std::string program = shell::program_name(command.at(0).text());
  program.erase(program.find_last_not_of("0123456789.") + 1);
  // The first argument of an interpreter is a script, whatever its name. A launcher has other words before
  // it.
  const bool is_launcher = text::is_among(program, shell::role("script_launcher"));
  if (!is_launcher && !text::is_among(program, shell::role("interpreter")) &&
      !text::is_among(program, shell::role("shell")))
    return "";
  for (size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command.at(i).text();
    if (text::is_among(word, leading_elsewhere)) break;
    if (word.starts_with('-')) continue;
    if (i == 1 && !is_launcher) return word;
    if (word.find_first_of("();=:\n") != std::string::npos) continue;
    if (has_script_ending(word)) return word;
  }
  return "";
}

// It gives the program that a script's first line names, if that is not there.
std::optional<std::string> missing_interpreter(const std::string& script) {
  const auto file = os::File::open(script);
  const Value found =
      first_match(R"(^#!\h*(?:\S*/env\h+(?:-S\h+)?)?+([\w/]\S*))", file ? file->read_at(0, 200) : "");
  const std::string& program = found.at(1).text();
  if (program.empty() || text::contains(program, "=") || os::find_program(program)) return std::nullopt;
  return text::format("{} needs {}, which is not there; install it, or correct the script's first line",
                      script, program);
}

}  // namespace

std::optional<std::string> why_script_cannot_run(const Instance& instance) {
  if (type_name(instance.file) != "exec") return std::nullopt;
  const Value& command = instance.options["command"];
  const auto in_folder = [&](const std::string& path) {
    return pathname::from(instance.options["config_folder"].text(), path);
  };
  const std::string program = pathname::normal(command.at(0).text());
  const bool is_path = text::contains(program, "/");
  for (const std::string& file : {is_path ? program : "", script_in(command)}) {
    if (file.empty() || os::file_info(in_folder(file)) || os::find_program(in_folder(file))) continue;
    if (file.starts_with('~') || file.starts_with('$'))
      return text::format("there is no file {}; write the path in full, since no shell reads it", file);
    return text::format("there is no file {}; correct the path in its command", in_folder(file));
  }
  if (os::find_program(is_path ? in_folder(program) : program))
    return is_path ? missing_interpreter(in_folder(program)) : std::nullopt;
  if (is_path && pathname::on_windows)
    return text::format("Windows cannot run {} by itself; put its interpreter first", in_folder(program));
  return is_path
             ? text::format("{0} is not executable; run chmod +x {0}", text::shell_quote(in_folder(program)))
             : text::format("cannot find the program {}; install it, or give its path", program);
}

}  // namespace canary
