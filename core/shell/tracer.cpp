#include "shell/tracer.hpp"

#include <canary/sdk/text.hpp>
#include <utility>

#include "shell/fallback.hpp"
#include "shell/files.hpp"
#include "shell/git.hpp"
#include "shell/grammar.hpp"
#include "shell/programs.hpp"
#include "shell/scripts.hpp"
#include "util/pathname.hpp"

namespace canary::shell {
namespace {

constexpr size_t most_variables = 64;
constexpr size_t longest_value = 512;
// No system has a longer path, so a longer word is not taken for one.
constexpr size_t longest_path = 4096;
// A wrapper repeats the words of what it wraps, so a long chain of them would fill memory.
constexpr int cost_of_wrapper = 3;

std::string joined(std::span<const Word> words, std::string_view separator = " ") {
  std::string all;
  for (const Word& word : words) all.append(all.empty() ? "" : separator).append(word.text);
  return all;
}

// It makes the command that a wrapper runs. Assignments may come first, as after `env`.
Simple inner_command(const Simple& outer, std::span<const Word> words) {
  Simple inner{
      .words = {}, .assignments = outer.assignments, .outputs = {}, .input = outer.input, .source = {}};
  for (const Word& word : words) {
    // As in `time { a; }` and `env - a`, these are not the program yet.
    if (inner.words.empty() && is_among(word.text, "{ ! -")) continue;
    const bool assigns = inner.words.empty() && is_assignment(word.text);
    (assigns ? inner.assignments : inner.words).push_back(word);
  }
  for (const Word& word : inner.words) {
    inner.source.append(inner.source.empty() ? "" : " ")
        .append(text::contains(word.text, " ") ? text::shell_quote(word.text) : word.text);
  }
  return inner;
}

// It gives the position of the word at which a wrapper's command starts, or 0 if it has none.
size_t start_of_wrapped(const Arguments& arguments) {
  const std::string_view marker = arguments.row().effect_option;
  if (marker == "--" && arguments.end_of_options != std::string::npos) return arguments.end_of_options + 1;
  if (marker.size() > 2) {
    const auto found = std::ranges::find(arguments.options, marker, &Option::name);
    return found == arguments.options.end() ? 0 : found->position + 1;
  }
  const std::vector<Operand> operands = arguments.own_operands();
  for (size_t i = arguments.row().own_operands; i < operands.size(); ++i) {
    // `mise exec node@22 -- npm test` names tools first.
    if (arguments.program == "mise" && text::contains(operands[i].word.text, "@")) continue;
    const size_t start = operands[i].position;
    const bool only_looks_up = arguments.program == "command" && (arguments.option("-v", start) != nullptr ||
                                                                  arguments.option("-V", start) != nullptr);
    return only_looks_up ? 0 : start;
  }
  return 0;
}

// It does the same for `python -m`. A later -m belongs to the script or the module.
size_t start_of_module(std::span<const Word> words, const Arguments& arguments) {
  const size_t script = arguments.operands.empty() ? words.size() : arguments.operands.front().position;
  for (size_t i = 1; i < script; ++i) {
    if (words[i].text == "-m") return i + 1;
  }
  return 0;
}

std::string printed_by(const Simple& simple, const Arguments& arguments) {
  if (!simple.outputs.empty()) return "";
  if (arguments.program == "cat" && arguments.operands.empty()) return simple.input;
  // Its name is not known, but it is outside the project.
  if (arguments.program == "mktemp" && simple.words.size() <= 2 && arguments.operands.empty())
    return "/tmp/tmp.new";
  if (!is_among(arguments.program, "echo printf") || arguments.operands.empty()) return "";
  const auto words = std::span(simple.words).subspan(arguments.operands.front().position);
  if (arguments.program == "echo") return joined(words);
  // The format is either the whole text, or prints each further word as a line.
  if (words.size() == 1) return text::replace(words.front().text, "\\n", "\n");
  return is_among(words.front().text, "%s %s\\n") ? joined(words.subspan(1), "\n") : "";
}

}  // namespace

void Tracer::run_script(std::string_view script, Flow flow) {
  if (!follow_grammar(script, flow, *this)) guess_script(script, flow);
}

void Tracer::guess_script(std::string_view script, Flow flow) {
  line.guessed = true;
  ++flow.hidings;
  std::string printed;
  split_script(script, [&](Simple& simple, Joint separator) {
    if (simple.input.empty()) simple.input = printed;
    printed = run(simple, {flow.piped || separator == Joint::pipe,
                           flow.background || separator == Joint::background, flow.hidings});
    if (separator != Joint::pipe) printed.clear();
    return !line.too_large;
  });
}

std::string Tracer::run(const Simple& simple, Flow flow) {
  allowance.copies -= std::ssize(simple.input);
  if (--allowance.commands < 0 || allowance.copies < 0 || depth > 2 * deepest) {
    line.too_large = true;
    return "";
  }
  Arguments arguments = sort_arguments(simple.words);
  std::vector<Word> variables = simple.words.empty() ? std::vector<Word>() : scope.exported;
  variables.insert(variables.end(), simple.assignments.begin(), simple.assignments.end());
  add_implied_options(arguments, variables);
  flow.silenced =
      flow.silenced || (std::ranges::count(simple.outputs, "/dev/null", &Word::text) > 0 && !flow.piped);
  Command& command = line.commands.emplace_back();
  command.program = simple.words.empty() ? "" : program_name(simple.words.front().text);
  command.after_passing = scope.passed;
  command.sorted = arguments;
  for (size_t i = 1; i < simple.words.size(); ++i) command.arguments.push_back(simple.words[i].text);
  for (const Word& assignment : simple.assignments) command.variables.push_back(assignment.text);
  command.source = simple.source;
  command.input = simple.input;
  command.launcher = scope.launcher;
  command.flow = flow;
  command.folder = scope.folder;
  if (const Option* folder = arguments.option("--directory");
      folder != nullptr && is_among(arguments.program, "make patch"))
    command.folder = path_of(folder->value, command.folder);
  if (arguments.program == "git" && !arguments.operands.empty()) {
    for (const Option& option : arguments.options) {
      if (option.name == "-C" && option.position < arguments.operands.front().position)
        command.folder = path_of(option.value, command.folder);
    }
  }

  const auto add_paths = [&](const std::vector<Word>& words, const std::string& folder, auto& paths) {
    for (const Word& word : words) {
      std::string path = path_of(word, folder);
      allowance.copies -= std::ssize(path);
      if (allowance.copies < 0) {
        line.too_large = true;
        return;
      }
      if (!path.empty() && !path.starts_with("/dev/")) paths.push_back(std::move(path));
    }
  };
  const Changes changes = changes_of(simple.words, arguments);
  line.too_large = line.too_large || changes.too_many;
  add_paths(simple.outputs, scope.folder, command.written);
  add_paths(changes.written, command.folder, command.written);
  add_paths(written_by_script(inline_script(command)), command.folder, command.written);
  add_paths(changes.removed, command.folder, command.removed);
  add_paths(simple.inputs, scope.folder, command.read);
  add_paths(read_by(arguments), command.folder, command.read);

  const size_t position = line.commands.size() - 1;
  run_builtin(simple, arguments);
  depth += cost_of_wrapper;
  run_wrapped(simple, arguments, flow);
  depth -= cost_of_wrapper;
  line.commands[position].wrapper = line.commands.size() > position + 1;
  return printed_by(simple, arguments);
}

std::optional<std::string> Tracer::value_of(std::string_view variable) const {
  if (const auto found = scope.variables.find(variable); found != scope.variables.end()) return found->second;
  if (variable == "HOME") return "~";
  if (variable == "PWD" && !scope.folder.empty()) return scope.folder;
  return std::nullopt;
}

// It gives "" if the line does not tell where the path leads.
std::string Tracer::path_of(const Word& word, const std::string& folder) const {
  if (!word.known || word.text.empty() || folder.size() + word.text.size() > longest_path) return "";
  // This is the placeholder of `find` or `xargs`, as in `sh -c 'rm {}'`.
  if (text::contains(word.text, "{}")) return "";
  if (pathname::is_absolute(word.text)) return word.text;
  if (word.text.starts_with('~'))
    return is_among(word.text.substr(0, word.text.find('/')), "~ ~+") ? word.text : "";
  return folder.empty() ? "" : folder + "/" + word.text;
}

void Tracer::assign(const Word& assignment) {
  const std::string name = assignment.text.substr(0, assignment.text.find_first_of("+[="));
  scope.variables.erase(name);
  if (assignment.known && is_assignment(assignment.text) && assignment.text.size() <= longest_value &&
      scope.variables.size() < most_variables) {
    scope.variables[name] = assignment.text.substr(name.size() + 1);
  }
}

// These commands change what later ones mean.
void Tracer::run_builtin(const Simple& simple, const Arguments& arguments) {
  const std::string& program = arguments.program;
  if (simple.words.empty()) {
    for (const Word& assignment : simple.assignments) assign(assignment);
  } else if (is_among(program, "export declare typeset local readonly unset read")) {
    for (const Operand& operand : arguments.operands) {
      if (is_assignment(operand.word.text) || is_among(program, "unset read")) assign(operand.word);
      if (program == "unset")
        std::erase_if(scope.exported,
                      [&](const Word& one) { return one.text.starts_with(operand.word.text + "="); });
      if (program == "export" && operand.word.text.size() <= longest_value &&
          scope.exported.size() < most_variables)
        scope.exported.push_back(operand.word);
    }
  } else if (program == "cd" || program == "pushd") {
    const Word target = arguments.operands.empty() ? Word{"~"} : arguments.operands.front().word;
    if (program == "pushd") scope.pushed_folder = scope.folder;
    const std::string previous = std::exchange(scope.previous_folder, scope.folder);
    scope.folder = target.text == "-" ? previous : path_of(target, scope.folder);
  } else if (program == "exit") {
    may_exit_quietly = may_exit_quietly || (simple.words.size() > 1 && simple.words[1].text == "0");
  } else if (program == "popd") {
    scope.previous_folder = std::exchange(scope.folder, std::exchange(scope.pushed_folder, ""));
  } else if (program == "set") {
    for (size_t i = 1; i < simple.words.size(); ++i) {
      const std::string& word = simple.words[i].text;
      const bool on = simple.words[i - 1].text.starts_with('-');
      if (word == "pipefail") scope.pipefail = on;
      if (word == "errexit") scope.errexit = on;
      if (word.find_first_of("+-") == 0 && text::contains(word, "e")) scope.errexit = word[0] == '-';
    }
  }
}

void Tracer::run_wrapped(const Simple& simple, const Arguments& arguments, Flow flow) {
  const std::span<const Word> words = simple.words;
  const std::string& program = arguments.program;
  if (is_among(program, role("shell"))) return run_shell(simple, arguments, flow);
  if (const Option* script = arguments.option(program_named(program).script_option);
      script != nullptr && (arguments.row().effect.empty() || start_of_wrapped(arguments) == 0)) {
    const Scope outer = scope;
    run_script(script->value.text, flow);
    scope = outer;
    return;
  }
  if (const auto script = script_of(arguments, words); !script.empty()) {
    const Scope outer = scope;
    run_script(joined(script), flow);
    scope = outer;
    return;
  }
  if (program == "parallel") return run_parallel(simple, arguments, flow);
  if (program == "find") return run_find(simple, flow);
  if (program == "trap" && arguments.operands.size() > 1 && words[1].text != "-")
    return run_script(arguments.operands.front().word.text, {.hidings = flow.hidings + 1});
  const bool env_splits = program == "env" && words.size() > 1 && words[1].text == "-S";
  if (program == "eval" || program == "watch" || env_splits) {
    if (!arguments.operands.empty())
      run_script(joined(words.subspan(arguments.operands.front().position)), flow);
    return;
  }

  size_t start = 0;
  std::string launcher = scope.launcher;
  if (const std::string_view effect = arguments.row().effect; effect == "wraps" || effect == "launches") {
    start = start_of_wrapped(arguments);
    if (effect == "launches") launcher = program_named(program).effect.empty() ? arguments.command : program;
  } else if (program.starts_with("python")) {
    start = start_of_module(words, arguments);
    // In `uv run python -m pytest`, it is uv that matters.
    if (launcher.empty()) launcher = "python -m";
  }
  if (start == 0 || start >= words.size()) return;

  Simple inner = inner_command(simple, words.subspan(start));
  if (inner.words.empty()) return;
  // `npx prisma@6` runs prisma.
  std::string& name = inner.words.front().text;
  if (!launcher.empty()) name.resize(std::min(name.find('@', 1), name.size()));
  if (program == "xargs") return run_xargs(std::move(inner), arguments, start, flow);
  // `rtk read` is rtk's own word for cat.
  if (program == "rtk" && name == "read") name = "cat";

  const Scope outer = scope;
  scope.launcher = launcher;
  if (const Option* folder = arguments.option("--chdir", start))
    scope.folder = path_of(folder->value, scope.folder);
  run(inner, flow);
  if (!is_among(program, "builtin command time")) scope = outer;
}

void Tracer::run_shell(const Simple& simple, const Arguments& arguments, Flow flow) {
  const std::vector<Operand> operands = arguments.own_operands();
  const size_t own_words = operands.empty() ? simple.words.size() : operands.front().position;
  const auto has = [&](std::string_view name) { return arguments.option(name, own_words) != nullptr; };
  // With -n, a shell only checks the syntax.
  if (has("-n")) return;

  const Scope outer = scope;
  const Option* setting = arguments.option("-o", own_words);
  scope.pipefail = setting != nullptr && setting->value.text == "pipefail";
  scope.errexit = has("-e");
  if (has("-c")) {
    if (!operands.empty()) run_script(operands.front().word.text, flow);
  } else if (operands.empty() || has("-s") || operands.front().word.text == "-") {
    run_script(simple.input, flow);
  } else {
    run(inner_command(simple, std::span(simple.words).subspan(own_words)), flow);
  }
  scope = outer;
}

void Tracer::run_xargs(Simple inner, const Arguments& arguments, size_t start, Flow flow) {
  const Scope outer = scope;
  const std::string input(text::trim(std::exchange(inner.input, "")));
  const bool is_known = !input.empty() && input.size() <= longest_value && !text::contains(input, "$");
  const Option* placeholder = arguments.option("-I", start);
  if (placeholder != nullptr) {
    for (const std::string_view line :
         is_known ? text::split(input, "\n") : std::vector<std::string_view>{""}) {
      Simple one = inner;
      for (Word& word : one.words) {
        if (text::contains(word.text, placeholder->value.text))
          word = is_known ? Word{text::replace(word.text, placeholder->value.text, line), word.known}
                          : Word{word.text, false};
      }
      run(one, flow);
    }
  } else if (is_known && inner.words.back().text == "-c") {
    const bool is_quoted =
        input.size() > 1 && input.find_first_of("'\"") == 0 && input.back() == input.front();
    inner.words.push_back({is_quoted ? input.substr(1, input.size() - 2) : input});
    run(inner, flow);
  } else {
    for (const std::string_view word : text::split(is_known ? input : ""))
      inner.words.push_back({std::string(word)});
    // It adds operands that the line does not tell, so the last one here is no target of a copy.
    if (!is_known && is_among(inner.words.front().text, "cp mv ln")) inner.words.push_back({"{}", false});
    run(inner, flow);
  }
  scope = outer;
}

// Its command is a script, which gets each word after ":::" or each line of its input.
void Tracer::run_parallel(const Simple& simple, const Arguments& arguments, Flow flow) {
  const auto divider = std::ranges::find(simple.words, ":::", &Word::text);
  const auto start = arguments.operands.empty()
                         ? divider
                         : simple.words.begin() + static_cast<ptrdiff_t>(arguments.operands.front().position);
  const std::string script = joined({start, divider});
  std::vector<std::string_view> items = text::split(simple.input, "\n");
  for (const Word& word : std::span(divider, simple.words.end())) {
    if (word.text != ":::") items.emplace_back(word.text);
  }
  items.resize(std::clamp<size_t>(items.size(), 1, most_rounds), "{}");
  const Scope outer = scope;
  for (const std::string_view item : items) {
    run_script(
        text::contains(script, "{}") ? text::replace(script, "{}", item) : script + " " + std::string(item),
        flow);
    scope = outer;
  }
}

void Tracer::run_find(const Simple& simple, Flow flow) {
  const std::vector<Word> found = found_by(simple.words);
  ++flow.hidings;
  std::optional<std::vector<Word>> action;
  for (const Word& word : simple.words) {
    if (!action) {
      if (is_among(word.text, "-exec -execdir -ok -okdir")) action.emplace();
    } else if (word.text == ";" || word.text == "+") {
      run(inner_command({}, *action), flow);
      action.reset();
    } else if (word.text == "{}" && found.size() == 1 && found.front().text.size() <= longest_value) {
      action->push_back(found.front());
    } else {
      action->push_back({word.text, word.known && !text::contains(word.text, "{}")});
    }
  }
}

}  // namespace canary::shell
