#include "os/streams.hpp"

#include <array>

#include "os/windows/pipe.hpp"
#include "os/windows/process.hpp"

namespace canary::os {
namespace {

HANDLE standard(Stream stream) {
  constexpr std::array numbers{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  return ::GetStdHandle(numbers.at(static_cast<size_t>(stream)));
}

// A console would take bytes for its own code page, and colours for text.
bool write_to(Stream stream, std::string_view bytes) {
  HANDLE out = standard(stream);
  DWORD mode = 0;
  if (::GetConsoleMode(out, &mode) == 0) return write_all(out, bytes);
  ::SetConsoleMode(out, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  const std::wstring text = wide(bytes);
  DWORD written = 0;
  const BOOL done = ::WriteConsoleW(out, text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
  ::SetConsoleMode(out, mode);
  return done != 0;
}

}  // namespace

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(standard(stream), &mode) != 0;
}

ScreenSize screen_size() {
  if (CONSOLE_SCREEN_BUFFER_INFO info{}; ::GetConsoleScreenBufferInfo(standard(Stream::output), &info) != 0) {
    const SMALL_RECT& window = info.srWindow;
    return {static_cast<size_t>(window.Right - window.Left + 1),
            static_cast<size_t>(window.Bottom - window.Top + 1)};
  }
  const size_t columns = std::strtoul(variable("COLUMNS").c_str(), nullptr, 10);
  return columns > 0 ? ScreenSize{columns} : ScreenSize();
}

void write_output(std::string_view bytes) {
  if (!write_to(Stream::output, bytes)) fail("write", "the output");
}

void write_errors(std::string_view bytes) {
  write_to(Stream::errors, bytes);
}

std::string read_input(size_t limit, const Deadline& deadline) {
  PipeReader reader(Object(handle_for(::GetCurrentProcess(), standard(Stream::input))), limit);
  std::string input;
  while (input.size() <= limit && !deadline.passed() && reader.take(input, deadline.left())) continue;
  // PowerShell 5 puts this before what it pipes.
  if (input.starts_with("\uFEFF")) input.erase(0, 3);
  return input;
}

void exit_cleanly_within(Milliseconds limit) {
  set_alarm(limit, 0);
}

}  // namespace canary::os
