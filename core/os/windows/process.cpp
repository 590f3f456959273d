#include "os/process.hpp"

#include <algorithm>
#include <stdexcept>

#include "os/files.hpp"
#include "os/streams.hpp"
#include "os/windows/pipe.hpp"
#include "os/windows/process.hpp"

// This needs windows.h before it.
#include <tlhelp32.h>

namespace canary::os {
namespace {

constexpr size_t output_limit = 16 * megabyte;

// The ending makes a file a program, and may be left out. npm puts a script for sh beside each .cmd file.
std::optional<std::string> program_at(const std::string& path) {
  for (const char* ending : {"", ".exe", ".com", ".cmd", ".bat"}) {
    std::string file = path + ending;
    if (pathname::without_program_ending(file) == file) continue;
    // This does not open the file, which would fail for a program from the Microsoft Store.
    const DWORD attributes = ::GetFileAttributesW(wide_path(file).c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) return file;
  }
  return std::nullopt;
}

// Windows would look in the current folder first, and so run whatever the project ships.
std::vector<std::string> path_folders() {
  const std::string path = text::replace(variable("PATH"), "\"", "");
  std::vector<std::string> folders;
  for (size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find(';', start), path.size());
    std::string folder = pathname::normal(path.substr(start, end - start));
    if (pathname::is_absolute(folder)) folders.push_back(std::move(folder));
  }
  return folders;
}

// The bash on the PATH is often WSL's. Git's lies one or two folders above git itself.
std::optional<std::string> git_bash() {
  if (auto chosen = program_at(path_variable("CLAUDE_CODE_GIT_BASH_PATH"))) return chosen;
  const auto git = find_program("git");
  if (!git) return std::nullopt;
  const std::string above = parent_of(parent_of(*git));
  const auto near_git = program_at(above + "/bin/bash");
  return near_git ? near_git : program_at(parent_of(above) + "/bin/bash");
}

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  const std::string given = pathname::normal(name);
  if (text::contains(given, "/")) return program_at(given);
  for (const std::string& folder : path_folders()) {
    if (auto found = program_at(pathname::from(folder, given))) return found;
  }
  return std::nullopt;
}

bool is_on_path(const std::string& folder) {
  return std::ranges::any_of(path_folders(), [&](const std::string& entry) {
    return pathname::same(real_path(entry), real_path(folder));
  });
}

std::vector<std::string> in_shell(const std::string& line) {
  if (const auto bash = git_bash()) return {*bash, "-c", line};
  return {find_program("pwsh") ? "pwsh" : "powershell", "-NoProfile", "-NonInteractive", "-Command", line};
}

bool is_running(int64_t process) {
  if (process <= 0 || !std::in_range<DWORD>(process)) return false;
  const Object found(::OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(process)));
  return found ? ::WaitForSingleObject(found.get(), 0) == WAIT_TIMEOUT
               : ::GetLastError() == ERROR_ACCESS_DENIED;
}

std::optional<ProcessInfo> process_info(int64_t process) {
  const Object all(::CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
  PROCESSENTRY32W entry{};
  entry.dwSize = sizeof entry;
  for (BOOL found = ::Process32FirstW(all.get(), &entry); found != 0;
       found = ::Process32NextW(all.get(), &entry)) {
    if (std::cmp_equal(entry.th32ProcessID, process))
      return ProcessInfo{entry.th32ParentProcessID, narrow(entry.szExeFile)};
  }
  return std::nullopt;
}

// A shell would show its prompt when this process ends. So with a console, it stays until the new one has
// ended.
void replace_process(std::vector<std::string> arguments) try {
  ::SetEnvironmentVariableW(wide(replaced_variable).c_str(), std::to_wstring(own_number()).c_str());
  const bool has_console = ::GetConsoleCP() != 0;
  const Streams ours{::GetStdHandle(STD_INPUT_HANDLE), ::GetStdHandle(STD_OUTPUT_HANDLE),
                     ::GetStdHandle(STD_ERROR_HANDLE)};
  const Child child({.arguments = std::move(arguments)}, ours, has_console ? 0 : DETACHED_PROCESS);
  give_up_daemon();
  child.resume();
  exit_with(has_console && child.has_ended(INFINITE) ? child.status() : 0);
} catch (const std::runtime_error&) {
  return;
}

PipedChild start_piped(const Command& command) {
  // All that canary pipes is UTF-8, which Python would take for the machine's old code page.
  ::SetEnvironmentVariableW(L"PYTHONIOENCODING", L"utf-8");
  Pipe in;
  Pipe out;
  Pipe err;
  Child child(command, {in.read.get(), out.write.get(), err.write.get()}, CREATE_NO_WINDOW);
  child.enclose();
  child.resume();
  return {std::move(child), std::move(in.write), std::move(out.read), std::move(err.read)};
}

Exit run(const Command& command) {
  PipedChild started = start_piped(command);
  const Child& child = started.child;
  write_in_background(std::move(started.input), command.input);
  PipeReader output(std::move(started.output), output_limit);
  PipeReader errors(std::move(started.errors), output_limit);

  Exit exit;
  const Deadline deadline(command.timeout);
  const auto within_limits = [&] {
    return !deadline.passed() && exit.output.size() + exit.errors.size() < output_limit;
  };
  while (within_limits() && output.take(exit.output, deadline.left())) continue;
  while (within_limits() && errors.take(exit.errors, deadline.left())) continue;
  if (child.has_ended(within_limits() ? static_cast<DWORD>(std::max(deadline.left(), 0)) : 0)) {
    exit.failure = child.describe_exit();
  } else {
    child.kill();
    exit.failure = deadline.passed() ? "did not finish in time" : "printed too much";
  }
  if (exit.output.starts_with("\uFEFF")) exit.output.erase(0, 3);
  return exit;
}

void start_detached(std::vector<std::string> arguments) {
  const Command command{.arguments = std::move(arguments)};
  Child(command, {}, DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP | CREATE_BREAKAWAY_FROM_JOB).resume();
}

}  // namespace canary::os
