#include "session/outside.hpp"

#include "config/checkout.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "shell/files.hpp"
#include "shell/hosts.hpp"
#include "shell/programs.hpp"
#include "shell/shell.hpp"

namespace canary {
namespace {

bool is_under(std::string_view path, std::string_view folder) {
  while (folder.ends_with('/')) folder.remove_suffix(1);
  return pathname::same(path.substr(0, folder.size()), folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/');
}

bool is_kernels(std::string_view path) {
  return is_under(path, "/dev") || is_under(path, "/proc") || is_under(path, "/sys");
}

// The client also takes instructions from the folders above the project.
bool is_instruction_file_above(const std::string& path, std::string_view project) {
  return text::is_among(os::name_of(path), "CLAUDE.md CLAUDE.local.md AGENTS.md GEMINI.md") &&
         is_under(project, os::parent_of(path));
}

// It is false only if no word of the line leads out of the project. That spares most lines the parser.
bool may_leave(std::string_view line, std::string_view project) {
  // What `cat` gets in such a heredoc is only text, as in a commit's message.
  if (const size_t start = line.find("cat <<'EOF'\n"); start != std::string_view::npos)
    return may_leave(line.substr(0, start), project) ||
           may_leave(line.substr(std::min(line.find("\nEOF\n", start), line.size())), project);
  for (size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    end = std::min(line.find_first_of(" \t\n\"'<>=;|&()", start), line.size());
    const std::string_view word = line.substr(start, end - start);
    if (word.starts_with('~') || word.starts_with("$HOME") || word.starts_with("${HOME")) return true;
    if (word == ".." || text::contains(word, "../")) return true;
    if (pathname::is_absolute(word) && !is_under(word, project) && !is_kernels(word)) return true;
  }
  return false;
}

shell::Start start_of(const ToolCall& call, const OwnPlaces& own) {
  return {call.folder.empty() ? own.project : call.folder, os::variable("HOME")};
}

// It gives the file that a call reads or writes, or "" if that is plainly in the project.
std::string file_of(const ToolCall& call, const OwnPlaces& own) {
  const std::string& target = call.target;
  if (target.empty() || is_under(target, own.project)) return "";
  const bool is_relative = !pathname::is_absolute(target) && !target.starts_with('~');
  return shell::resolve(is_relative ? "~+/" + target : target, start_of(call, own));
}

// It tells whether a command copies one file of the project, as `cp a.c /tmp/a.bak` does.
bool is_backup(const shell::Command& command, const shell::Start& start, const OwnPlaces& own) {
  if (command.program != "cp" || command.arguments.size() != 2 || command.folder.empty()) return false;
  const std::string& source = command.arguments.front();
  return source.find_first_of("~$") == std::string::npos &&
         is_under(pathname::without_dots(pathname::from(shell::resolve(command.folder, start), source)),
                  own.project);
}

}  // namespace

bool OwnPlaces::hold(const std::string& path) const {
  // Without a project, or a whole path, there is no telling, and so nobody is accused.
  if (project.empty() || !pathname::is_absolute(path) || is_under(path, project) || is_kernels(path))
    return true;
  if (is_under(path, home) || client.is_own_file(path) || is_instruction_file_above(path, project))
    return true;
  const std::string real = os::real_path(path);
  if (is_under(real, os::real_path(project)) || is_under(real, os::real_path(home))) return true;
  // People link their skills and commands to a folder of dotfiles.
  const auto leads_there = [&](const std::string& entry) {
    return os::is_link(entry) && is_under(real, os::real_path(entry));
  };
  if (std::ranges::any_of(os::list_folder(home), leads_there)) return true;
  const auto checkout = checkout_of(real);
  return checkout && checkout->repository == repository_of(project);
}

bool Outside::follow(const ToolCall& call, const OwnPlaces& own) {
  const ToolUse& use = call;
  switch (use.action) {
    case ToolAction::command:
      return follow_command(call, own);
    case ToolAction::read:
      return use.network || is_foreign(file_of(call, own), own);
    case ToolAction::write:
      if (const std::string file = file_of(call, own); !file.empty()) own_files_.add(file);
      return use.network;
    case ToolAction::fetch:
      // A search for "localhost:3000 refused" still goes to the web.
      return !text::contains(use.target.substr(0, 8), "://") || !shell::is_this_machine(use.target);
    default:
      return use.network;
  }
}

void Outside::follow_report(Event& event) {
  if (auto* prompt = std::get_if<Prompt>(&event.body))
    prompt->outside = prompt->origin == Origin::machine && subagent_has_met_any_;
  if (const auto* prompt = event.as<BeforePrompt>(); prompt != nullptr && prompt->origin == Origin::person)
    subagent_has_met_any_ = false;
  auto* result = std::get_if<ToolResult>(&event.body);
  if (result != nullptr && result->use && !result->use->delegates.empty() &&
      !result->text.starts_with("Async agent launched"))
    result->use->outside = subagent_has_met_any_ || !sees_subagents_;
  const auto* call = event.as<ToolCall>();
  has_met_any_ = has_met_any_ || (call != nullptr && call->outside);
}

void Outside::hear_of_subagent(const Outside& theirs) {
  sees_subagents_ = true;
  subagent_has_met_any_ = subagent_has_met_any_ || theirs.has_met_any_;
}

bool Outside::follow_command(const ToolCall& call, const OwnPlaces& own) {
  const std::string& line = call.as_bash();
  const shell::Start start = start_of(call, own);
  bool brings = call.network && shell::reaches_other_machine(line);
  brings = brings || shell::shows_archive(line);
  if (is_under(start.folder, own.project) && !may_leave(line, own.project)) return brings;
  if (!shell::may_read_files(line) && !shell::may_change_files(line)) return brings;

  const auto parsed = shell::parse(line);
  for (const shell::Command& command : parsed->commands) {
    for (const std::string& path : command.read)
      brings = brings || is_foreign(shell::resolve(path, start), own);
    for (const std::string& path : command.written) {
      const std::string file = shell::resolve(path, start);
      if (brings) {
        own_files_.remove(file);
      } else if (!is_under(file, own.project) && (!text::is_among(command.program, shell::role("carrier")) ||
                                                  is_backup(command, start, own))) {
        own_files_.add(file);
      }
    }
  }
  return brings;
}

bool Outside::is_foreign(const std::string& path, const OwnPlaces& own) const {
  return !path.empty() && !own_files_.has(path) && !own.hold(path);
}

}  // namespace canary
