#include "session/pins.hpp"

#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "config/stored.hpp"
#include "handoff/store.hpp"
#include "session/state.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int pins_version = 1;
constexpr size_t longest_pin = 2000;

std::string pins_path() {
  return paths::data() + "/pins.json";
}

// A pin's heirs are the sessions that took up the handoff of its own.
bool belongs_to(const Value& pin, const std::string& session_id) {
  return pin["session"].is(session_id) || pin["heirs"].has(session_id);
}

bool has_stored_session(const Value& pin) {
  for (const auto& [_, heir] : pin["heirs"]) {
    if (peek_session(heir.text()) || handoff::load(heir.text())) return true;
  }
  return peek_session(pin["session"].text()) || handoff::load(pin["session"].text());
}

os::Lock lock_pins() {
  auto lock = os::Lock::take(pins_path() + ".lock", 1000);
  if (!lock) throw std::runtime_error("another process is changing the pins; try again");
  return std::move(*lock);
}

Value load_pins() {
  Value stored = load_stored(pins_path(), pins_version);
  if (!stored["pins"].is_list() && os::file_info(pins_path()))
    throw std::runtime_error(pins_path() + ":1: this is not a file of pins; mend or delete it");
  // A session's pins go when its state and its handoff have been pruned.
  Value& pins = stored.field("pins");
  for (size_t i = pins.size(); i-- > 0;) {
    const Value& pin = pins.at(i);
    const bool settled = os::now() - pin["time"].integer() > 86'400'000;
    if (pin["session"].is_text() && settled && !has_stored_session(pin)) pins.erase(i);
  }
  return stored;
}

std::string scope_of(const Value& pin) {
  return pin["session"].is_text() ? text::format("session {}", text::short_id(pin["session"].text()))
                                  : pin["project"].text();
}

std::string list(const Value& pins) {
  std::string out;
  for (const auto& [_, pin] : pins)
    out += text::format("{}  ({})  {}\n", pin["id"].integer(), scope_of(pin), pin["text"].text());
  return out.empty() ? "There are no pins." : std::string(text::trim(out));
}

std::string remove(Value& pins, const std::string& number) {
  for (size_t i = 0; i < pins.size(); ++i) {
    if (std::to_string(pins.at(i)["id"].integer()) != number) continue;
    std::string told = "Removed the pin: " + pins.at(i)["text"].text();
    pins.erase(i);
    return told;
  }
  throw std::runtime_error("there is no such pin; `canary pin list` shows their numbers");
}

std::string add(Value& stored, std::string_view words, const std::string& session_id,
                const std::string& project) {
  if (text::length(words) > longest_pin)
    throw std::runtime_error("a pin may have up to 2,000 characters; shorten it");
  Value pin =
      Value::table({{"text", words},
                    {session_id.empty() ? "project" : "session", session_id.empty() ? project : session_id}});
  for (const auto& [_, old] : stored["pins"]) {
    if (old["text"] == pin["text"] && scope_of(old) == scope_of(pin)) return "That is pinned already.";
  }
  pin.add("id", stored.field("last_id") = stored["last_id"].integer() + 1);
  pin.add("time", os::now());
  stored.field("pins").push(pin);
  return text::format("Pinned for {} as number {}. The model hears it after every compaction.", scope_of(pin),
                      pin["id"].integer());
}

}  // namespace

std::string edit_pins(std::string_view words, std::string session_id, const std::string& project) {
  if (words.starts_with("--project ")) words.remove_prefix(10), session_id.clear();
  words = text::trim(words);
  if (words.empty() || words == "list") return list(load_pins()["pins"]);
  const os::Lock lock = lock_pins();
  Value stored = load_pins();
  const Value removal = first_match(R"(^(?:remove|rm|delete|drop)(?: (\d+))?$)", words);
  std::string told = removal.null() ? add(stored, words, session_id, project)
                                    : remove(stored.field("pins"), removal.at(1).text());
  save_stored(pins_path(), pins_version, stored);
  return told;
}

std::vector<std::string> pins_of(const std::string& session_id, const std::string& project,
                                 const std::string& repository) {
  std::vector<std::string> texts;
  const Value stored = load_pins();
  for (const auto& [_, pin] : stored["pins"]) {
    const std::string& folder = pin["project"].text();
    const bool holds_here =
        !folder.empty() && ((project + "/").starts_with(folder + "/") || repository_of(folder) == repository);
    if (holds_here || belongs_to(pin, session_id)) texts.push_back(pin["text"].text());
  }
  return texts;
}

void hand_down_pins(const std::string& from_session, const std::string& to_session) {
  if (!os::file_info(pins_path())) return;
  const os::Lock lock = lock_pins();
  Value stored = load_pins();
  Value& pins = stored.field("pins");
  for (size_t i = 0; i < pins.size(); ++i) {
    Value& pin = pins.member(i).value;
    if (belongs_to(pin, from_session) && !belongs_to(pin, to_session)) pin.field("heirs").push(to_session);
  }
  save_stored(pins_path(), pins_version, stored);
}

}  // namespace canary
