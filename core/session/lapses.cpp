#include "session/lapses.hpp"

#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "util/format.hpp"
#include "util/strings.hpp"

// A mark is named after its process and the time since boot. It has a line each for the session, the hook and
// the failure.
namespace canary {
namespace {

constexpr os::Milliseconds longest_hook = 2000;

// The clients' ids and names have no escapes, so no parser is needed.
std::string_view text_after(std::string_view key, std::string_view payload) {
  const size_t at = payload.find(key);
  const size_t quote = at == std::string_view::npos ? at : payload.find('"', at + key.size());
  if (quote == std::string_view::npos) return "?";
  const std::string_view value = payload.substr(quote + 1, 100);
  return value.find('"') == 0 ? "?" : text::first_line(value.substr(0, value.find('"')));
}

// A mark that cannot be written is no reason to fail a hook.
void attempt(const auto& step) noexcept try { step(); } catch (...) {
  return;
}

}  // namespace

// Another program's hook must leave no folder behind, so the first session makes it.
HookMark::HookMark() {
  attempt([&] {
    path_ = text::format("{}/{}-{}.hook", paths::running_hooks(), os::own_number(), os::uptime());
    is_made_ = os::file_info(paths::running_hooks()).has_value();
    if (is_made_) os::append_file(path_, "");
  });
}

void HookMark::note_payload(std::string_view payload) {
  attempt([&] {
    heading_ = text::format("{}\n{}\n", text_after("\"session_id\"", payload),
                            text_after("\"hook_event_name\"", payload));
    if (is_made_) os::append_file(path_, heading_);
  });
}

void HookMark::fail(std::string_view why) const {
  attempt(
      [&] { os::swap_in_file(path_, (heading_.empty() ? "?\n?\n" : heading_) + text::one_line(why, 200)); });
}

void HookMark::clear() const {
  attempt([&] { os::remove_file(path_); });
}

std::vector<Lapse> find_lapses(const std::string& session_id) try {
  std::vector<Lapse> lapses;
  if (!os::file_info(paths::running_hooks())) os::make_folder(paths::running_hooks());
  for (const std::string& path : os::list_folder(paths::running_hooks())) {
    if (!path.ends_with(".hook")) continue;
    char* rest = nullptr;
    const std::string name = os::name_of(path);
    const int64_t process = std::strtoll(name.c_str(), &rest, 10);
    const int64_t began = *rest == '-' ? std::strtoll(rest + 1, nullptr, 10) : 0;
    if (name != text::format("{}-{}.hook", process, began)) continue;
    if (std::abs(os::uptime() - began) < longest_hook && os::is_running(process)) continue;
    const auto read = os::read_file(path, os::megabyte);
    if (!read) continue;
    const std::string& mark = *read;
    std::vector<std::string_view> lines = text::split(mark, "\n");
    lines.resize(std::max<size_t>(lines.size(), 2), "?");
    if (lines[0] == session_id || lines[0] == "?")
      lapses.push_back({path, std::string(lines[1]), std::string(lines.size() > 2 ? lines[2] : "")});
  }
  return lapses;
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace canary
