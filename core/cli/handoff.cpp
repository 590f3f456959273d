// Reads the handoff sink's files, and asks the sink for a new one.
#include "cli/handoff.hpp"

#include <map>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/sessions.hpp"
#include "clients/registry.hpp"
#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "drivers/send_event.hpp"
#include "handoff/store.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "session/peek.hpp"
#include "session/state.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

handoff::Record record_of(const std::string& id) {
  return handoff::load(id).value_or(handoff::Record());
}

std::string damage_to(const std::string& id) {
  return text::format(
      "{0}:1: this is damaged, so its handoff is not offered. Read it with `canary handoff show {1}`, "
      "then delete it with `canary handoff drop {1}`",
      handoff::record_path(id), id);
}

std::runtime_error no_sink() {
  return std::runtime_error("no pipeline has the handoff sink; add \"handoff\" to the sinks of one in " +
                            paths::config());
}

// Without an id, it takes the newest of this project. One for which `is_preferred` holds comes before the
// others.
std::string choose_handoff(const std::string& given, const std::string& project, const std::string& unwanted,
                           const std::function<bool(const std::string&)>& is_preferred) {
  auto ids = handoff::all();
  if (!given.empty()) return complete_id(given, ids, "handoff");
  std::erase(ids, unwanted);
  if (const auto found = std::ranges::find_if(ids, is_preferred); found != ids.end()) return *found;
  for (const auto& id : ids) {
    if (record_of(id).project == project) return id;
  }
  for (const auto& id : ids) {
    if (record_of(id).repository == repository_of(project)) return id;
  }
  std::string none = "this project has no handoff; `canary handoff list` shows those of all projects";
  for (const auto& damage : handoff_damage()) none += "\n" + damage;
  throw std::runtime_error(none);
}

std::string choose_handoff(const std::string& given) {
  return choose_handoff(given, paths::project(), "",
                        [](const std::string& id) { return id == current_session(); });
}

void load(const std::string& given, const std::string& receiver) {
  const SessionState state = peek_session(receiver).value_or(SessionState());
  const std::string id = choose_handoff(given, state.project, receiver, [&](const std::string& other) {
    return state.process != 0 && record_of(other).process == state.process;
  });
  if (!handoff::load(id)) throw std::runtime_error(damage_to(id));
  const std::string said = send_event(receiver, {Load{id}});
  if (said.empty()) throw no_sink();
  print(said);
}

void list() {
  const auto ids = handoff::all();
  print(ids.empty()
            ? "There are no handoffs."
            : "SESSION                               SAVED             OFFERED  REASON         PROJECT");
  for (const auto& id : ids) {
    const handoff::Record record = record_of(id);
    const char* offer = record.is_on_offer()                         ? "on offer"
                        : record.waits() || record.reason == "clear" ? "to load"
                                                                     : "no more";
    print(record.time == 0
              ? id
              : text::format("{}  {}  {:8} {:13}  {}", id, os::local_time(record.time, "%Y-%m-%d %H:%M"),
                             offer, record.reason == "request" ? "by hand" : record.reason, record.project));
  }
  for (const auto& damage : handoff_damage()) print(damage);
}

void write(const std::string& id) {
  const SessionState state = peek_session(id).value_or(SessionState());
  const auto file = os::File::open(state.transcript);
  const std::string output = file ? last_output(client_named(state.client), *file) : "";
  const int64_t began = os::now();
  const std::string said = send_event(id, {Save{output}});
  if (record_of(id).time >= began)
    return print(said + (state.hooked || state.overview.ended
                             ? ""
                             : "\nThat takes canary's hooks. With the daemon alone, give that file to the "
                               "session yourself."));
  throw said.empty() ? no_sink() : std::runtime_error(said);
}

}  // namespace

std::vector<std::string> handoff_damage() {
  std::vector<std::string> found;
  for (const auto& id : handoff::all()) {
    if (os::file_info(handoff::record_path(id)) && !handoff::load(id)) found.push_back(damage_to(id));
  }
  return found;
}

int handoff(const std::string& action, const std::string& session_id, const std::string& receiver) {
  if (action == "write") {
    write(choose_session(session_id));
  } else if (action == "load") {
    load(session_id, choose_session(receiver));
  } else if (action == "show") {
    const std::string path = handoff::note_path(choose_handoff(session_id));
    const auto note = os::read_file(path, os::megabyte);
    if (!note) throw std::runtime_error(path + " is gone; write it again with `canary handoff write`");
    print(text::trim(*note));
  } else if (action == "drop") {
    const std::string id = choose_handoff(session_id);
    handoff::drop(id);
    print(text::format("Deleted the handoff of session {}.", id));
  } else {
    list();
  }
  return 0;
}

}  // namespace canary::cli
