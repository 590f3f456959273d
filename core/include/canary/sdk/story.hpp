// The host reads a whole session back for a plugin that carries work over, and keeps the user's pins.
// Only detectors and sinks that speak can call these. Each function throws std::runtime_error if it fails.
#pragma once

#include <canary/sdk/services.hpp>

#include <vector>

namespace canary::typed {

// What a fresh session needs to know of this one. It holds no secret.
class Story : public detail::Keys {
 public:
  using Keys::Keys;

  // Each of these is the latest of its kind.
  std::string_view summary() const { return text_of("summary"); }
  std::string_view plan() const { return text_of("plan"); }
  std::string_view last_reply() const { return text_of("last_reply"); }

  // This command failed last and has not passed since. The output is only its end.
  std::string_view failed_command() const { return text_of("failed_command"); }
  std::string_view failed_output() const { return text_of("failed_output"); }
  int64_t commands_since() const { return get("commands_since").integer(); }

  std::string_view branch() const { return text_of("branch"); }
  View todos() const { return get("todos"); }
  // The latest comes first. One inside the project is named relative to it.
  View changed_files() const { return get("changed_files"); }

  // If the user has just rewound the conversation, the transcript shows that only once it goes on.
  bool rewinds_unseen() const { return get("rewinds_unseen").flag(); }
};

// Reads the whole transcript, which takes a few milliseconds for each megabyte. Do not call it on every
// event.
inline Story story() {
  return Story(service("story", {}));
}

// Returns the user's own words in at most `room` characters, in order and dated. It reads as story() does.
inline std::string_view quote_prompts(size_t room) {
  return service("quote_prompts", table({{"room", room}})).text();
}

// Returns the text with "[secret]" in the place of the token, and of each password or key. The host does this
// to every finding. Call it yourself before you store a text, or clip one that you will quote later.
inline std::string_view mask(std::string_view text) {
  return service("mask", table({{"text", text}})).text();
}

// Returns a list of up to three tool results that take most of the context, largest first. Each is a few
// words, such as "Read parser.go (24,100)", where the number counts tokens. It reads no file.
inline View largest_results() {
  return service("largest_results", {});
}

// Returns a list of the firm lines in the instructions that no detector checks. Call it for a final reply, in
// a detector that asks the model.
inline View unchecked_rules() {
  return service("unchecked_rules", {});
}

// Returns a list of the pins that hold in this session.
inline View pins() {
  return service("pins", {});
}

// Makes the pins of another session hold in this one too.
inline void adopt_pins(std::string_view session_id) {
  service("adopt_pins", table({{"from", session_id}}));
}

// Tells whether a process is running, such as that of another session's client.
inline bool is_running(int64_t process) {
  return service("is_running", table({{"process", process}})).flag();
}

// Returns the texts of a list.
inline std::vector<std::string> texts_of(View list) {
  std::vector<std::string> texts;
  for (const View item : list) texts.emplace_back(item.text());
  return texts;
}

}  // namespace canary::typed
