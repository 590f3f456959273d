// This process only reads, waits and prints. Plugins run in a worker.
#include "drivers/hook.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/log.hpp"
#include "config/paths.hpp"
#include "drivers/display.hpp"
#include "drivers/payload.hpp"
#include "llm/model.hpp"
#include "os/files.hpp"
#include "os/streams.hpp"
#include "session/lapses.hpp"

namespace canary::cli {
namespace {

constexpr os::Milliseconds input_limit = 800;
constexpr os::Milliseconds work_limit = 1700;
constexpr os::Milliseconds hard_limit = 1850;

HookInput read_arguments(const std::vector<std::string_view>& words) {
  constexpr std::string_view joined = "--client=";
  HookInput input;
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "--plugin") input.from_plugin = true;
    if (words[i - 1] == "--client") input.client = words[i];
    if (words[i].starts_with(joined)) input.client = words[i].substr(joined.size());
  }
  return input;
}

}  // namespace

void hook(const std::vector<std::string_view>& words) noexcept try {
  os::exit_cleanly_within(hard_limit);
  const os::Deadline deadline(work_limit);
  if (os::is_terminal(os::Stream::input)) {
    print_error(
        "canary hook: your agent program runs this with a JSON payload on standard input; see `canary "
        "install`");
    return;
  }
  // The client is answering a question of canary's own.
  if (!os::variable(llm::asking_variable).empty())
    return static_cast<void>(os::read_input(payload_limit, os::Deadline(input_limit)));
  HookMark mark;
  try {
    HookInput input = read_arguments(words);
    const os::Deadline for_input(input_limit);
    input.payload = os::read_input(payload_limit, for_input);
    mark.note_payload(input.payload);
    // A client may take it amiss if the rest is never read.
    while (input.payload.size() > payload_limit && !os::read_input(os::megabyte, for_input).empty()) continue;
    const auto display = answer_display(input);
    print_raw(display ? *display : answer_hook(input, deadline));
    mark.clear();
  } catch (const std::exception& error) {
    mark.fail(error.what());
    // The text is the host's own or names an instance, so it holds no secret.
    print_error(std::string("canary hook: ") + error.what());
    write_log(paths::log(), {std::string("hook gave no answer: ") + error.what()});
  }
} catch (...) {
  return;
}

}  // namespace canary::cli
