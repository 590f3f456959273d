// The host stores handoffs for a sink that speaks. Each is named by the id of the session that it was saved
// from. Each function throws std::runtime_error if it fails.
#pragma once

#include <canary/sdk/services.hpp>
#include <vector>

namespace canary::typed {

// It is null if there is no such handoff.
class SavedHandoff : public detail::Keys {
 public:
  using Keys::Keys;

  std::string_view id() const { return text_of("id"); }
  std::string_view path() const { return text_of("path"); }  // Its note is in this file.
  std::string_view reason() const {
    return text_of("reason");
  }  // It is "request", "clear" or a finding's code.
  std::string_view project() const { return text_of("project"); }
  std::string_view saved_on() const { return text_of("saved_on"); }  // It is a local date and time.
  int64_t time() const { return get("time").integer(); }
  bool offered() const { return get("offered").flag(); }    // No session has taken it up yet.
  bool on_offer() const { return get("on_offer").flag(); }  // It is also less than a day old.
  bool cut() const { return get("cut").flag(); }
  bool suspect() const { return get("suspect").flag(); }

  std::string_view note() const { return service("read_handoff", table({{"id", id()}})).text(); }
};

inline SavedHandoff find_handoff(std::string_view id) {
  return SavedHandoff(service("find_handoff", table({{"id", id}})));
}

struct OfferedHandoffs {
  SavedHandoff to_give;  // It is of the same working tree and client, so the model may get it unasked.
  std::vector<SavedHandoff> to_mention;
};

inline OfferedHandoffs offered_handoffs(bool after_clear) {
  const View offers = service("offered_handoffs", table({{"after_clear", after_clear}}));
  return {SavedHandoff(offers["to_give"]), detail::each<SavedHandoff>(offers["to_mention"])};
}

// Saves this session's handoff. The table has `note`, `reason`, `offered`, `prompts`, `cut` and `suspect`.
inline void save_handoff(View content) {
  service("save_handoff", content);
}

// Changes `offered`, `process` or `cleared` in a handoff, if there is one.
inline void amend_handoff(std::string_view id, View changes) {
  service("amend_handoff", table({{"id", id}, {"changes", changes}}));
}

// Brings a handoff's copy of its transcript up to date, and returns the copy's path.
inline std::string_view copy_for_handoff(std::string_view id) {
  return service("copy_for_handoff", table({{"id", id}})).text();
}

// From now on, that session's pins hold in this one, and quote_prompts() starts with its user's words.
inline void take_up_handoff(std::string_view id) {
  service("take_up_handoff", table({{"id", id}}));
}

}  // namespace canary::typed
