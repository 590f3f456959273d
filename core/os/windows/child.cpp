// Starts and ends processes.
#include <algorithm>
#include <atomic>
#include <cwchar>
#include <memory>
#include <stdexcept>
#include <thread>

#include "os/files.hpp"
#include "os/windows/process.hpp"
#include "util/strings.hpp"

namespace canary::os {
namespace {

// A program splits its own command line. There, backslashes mean something only before a quote.
std::string quoted_argument(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) return word;
  std::string out = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') out.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    out += c;
  }
  return out.append(backslashes, '\\') + "\"";
}

// cmd.exe acts on these characters even within quotes, so no text can be kept from becoming a command.
std::string quoted_for_cmd(const std::string& word) {
  if (word.find_first_of("\"%!\r\n") != std::string::npos)
    throw std::runtime_error("a .cmd or .bat file cannot be given an argument with \", %, ! or a line break");
  const auto is_plain = [](char c) { return text::is_word(c) || text::contains("-_./:", {&c, 1}); };
  return !word.empty() && std::ranges::all_of(word, is_plain) ? word : "\"" + word + "\"";
}

struct Launch {
  std::wstring program;
  std::wstring line;
};

Launch launch_of(const Command& command) {
  const std::string name = command.arguments.empty() ? "" : pathname::normal(command.arguments[0]);
  const auto found = find_program(text::contains(name, "/") ? pathname::from(command.folder, name) : name);
  if (!found) throw std::runtime_error("cannot find the program " + name);
  const std::wstring program = wide_path(*found);
  const bool is_batch =
      pathname::folded(*found).ends_with(".cmd") || pathname::folded(*found).ends_with(".bat");
  const auto quote = is_batch ? quoted_for_cmd : quoted_argument;
  std::string line = quote(narrow(program));
  for (size_t i = 1; i < command.arguments.size(); ++i) line += " " + quote(command.arguments[i]);
  if (!is_batch) return {program, wide(line)};
  const std::wstring system =
      filled_by([](wchar_t* buffer, DWORD size) { return ::GetSystemDirectoryW(buffer, size); });
  return {system + L"\\cmd.exe", wide("cmd.exe /d /s /c \"" + line + "\"")};
}

// Each variable ends in a null character. Windows' own libraries do not work without SystemRoot.
std::wstring environment_block(const Command& command) {
  if (!command.environment) {
    std::wstring block;
    for (const std::string& one : command.more_variables) block += wide(one) + L'\0';
    const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> ours(::GetEnvironmentStringsW(),
                                                                              ::FreeEnvironmentStringsW);
    for (const wchar_t* one = ours.get(); *one != 0; one += std::wcslen(one) + 1)
      block.append(one).push_back(0);
    return block;
  }
  std::string block = "SystemRoot=" + variable("SystemRoot") + '\0';
  for (const std::string& one : *command.environment)
    block += (one.starts_with("HOME=") ? "USERPROFILE" + one.substr(4) : one) + '\0';
  return wide(block);
}

// Without this list, a child would get every handle that we have inherited, such as the client's pipes.
class Heritage {
 public:
  explicit Heritage(const Streams& streams) {
    for (size_t i = 0; i < streams.size(); ++i) {
      if (streams[i] != nullptr) copies_[i] = Object(handle_for(::GetCurrentProcess(), streams[i], true));
      if (copies_[i]) handles_.push_back(copies_[i].get());
    }
    start.StartupInfo.cb = sizeof start;
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    start.StartupInfo.hStdInput = copies_[0].get();
    start.StartupInfo.hStdOutput = copies_[1].get();
    start.StartupInfo.hStdError = copies_[2].get();
    if (is_empty()) return;

    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    list_.resize(size);
    start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list_.data());
    if (::InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) == 0 ||
        ::UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                    static_cast<void*>(handles_.data()), handles_.size() * sizeof(HANDLE),
                                    nullptr, nullptr) == 0) {
      fail("start", "a program");
    }
  }
  Heritage(const Heritage&) = delete;
  Heritage& operator=(const Heritage&) = delete;
  ~Heritage() {
    if (!is_empty()) ::DeleteProcThreadAttributeList(start.lpAttributeList);
  }

  bool is_empty() const { return handles_.empty(); }

  STARTUPINFOEXW start{};

 private:
  std::array<Object, 3> copies_;
  std::vector<HANDLE> handles_;
  std::vector<char> list_;
};

}  // namespace

Child::Child(const Command& command, const Streams& streams, DWORD flags) {
  auto [program, line] = launch_of(command);
  std::wstring variables = environment_block(command);
  const std::wstring folder = wide_path(command.folder);
  Heritage heritage(streams);
  PROCESS_INFORMATION made{};
  flags |= CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT |
           (heritage.is_empty() ? 0 : EXTENDED_STARTUPINFO_PRESENT);
  // The job that we are in may not let a process leave it.
  for (const DWORD tried : {flags, flags & ~DWORD{CREATE_BREAKAWAY_FROM_JOB}}) {
    if (::CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, heritage.is_empty() ? FALSE : TRUE,
                         tried, variables.data(), command.folder.empty() ? nullptr : folder.c_str(),
                         &heritage.start.StartupInfo, &made) != 0) {
      process_ = Object(made.hProcess);
      thread_ = Object(made.hThread);
      return;
    }
  }
  fail("run", command.arguments[0]);
}

void Child::enclose() {
  job_ = Object(::CreateJobObjectW(nullptr, nullptr));
  // A crash must open no dialog. The job outlives its handle, since a worker may go on after its answer.
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  ::SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  ::AssignProcessToJobObject(job_.get(), handle());
}

void Child::resume() const {
  ::ResumeThread(thread_.get());
}

void Child::kill() const {
  ::TerminateJobObject(job_.get(), 1);
  ::TerminateProcess(handle(), 1);
}

DWORD Child::status() const {
  DWORD status = 0;
  ::GetExitCodeProcess(handle(), &status);
  return status;
}

std::string Child::describe_exit() const {
  const DWORD code = status();
  if (code == EXCEPTION_ACCESS_VIOLATION) return "crashed (access violation)";
  if (code == STATUS_FATAL_APP_EXIT) return "crashed (aborted)";
  if (code >= 0x8000'0000 && code < 0xF000'0000) return text::format("crashed (exception {:#x})", code);
  return code == 0 ? "" : text::format("exited with status {}", static_cast<int>(code));
}

HANDLE handle_for(HANDLE process, HANDLE ours, bool inheritable) {
  HANDLE copy = nullptr;
  ::DuplicateHandle(::GetCurrentProcess(), ours, process, &copy, 0, inheritable ? TRUE : FALSE,
                    DUPLICATE_SAME_ACCESS);
  return copy;
}

void exit_with(DWORD status) {
  ::TerminateProcess(::GetCurrentProcess(), status);
  std::_Exit(static_cast<int>(status));
}

void set_alarm(Milliseconds time, DWORD status) {
  static std::atomic<int> latest;
  const int own = ++latest;
  if (time == 0) return;
  std::thread([=] {
    sleep(time);
    if (latest == own) exit_with(status);
  }).detach();
}

}  // namespace canary::os
