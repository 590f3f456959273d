// What the host keeps for a plugin between calls. Each instance has its own in each session and subagent.
#pragma once

#include <canary/sdk/fields.hpp>
#include <canary/sdk/values.hpp>
#include <string_view>

namespace canary {

// A State is a bool, a number, a text, or any other type that sdk/fields.hpp can store. It starts as T{}.
// Read it and assign to it like a T.
template <class T>
class State {
 public:
  // It is stored under this key of the plugin's `state`. Without a key, it is all of that.
  explicit State(std::string_view key = {}) : key_(key) {}

  operator T() const {
    T value{};
    stored::load(value, key_.empty() ? View(detail::call->state) : View(detail::call->state)[key_]);
    return value;
  }

  State& operator=(const T& value) {
    stored::save(key_.empty() ? Ref(detail::call->state) : Ref(detail::call->state).field(key_), value);
    return *this;
  }

  void clear() { *this = T{}; }

  // Calls `change` with the value, and stores what it makes of it.
  void update(const auto& change) {
    T value = *this;
    change(value);
    *this = value;
  }

  // Adds to a vector without reading it, which is quicker. It keeps only the latest `most` items.
  void push(const auto& item, size_t most) {
    const Ref items = Ref(detail::call->state).field(key_);
    stored::save(items.append(), item);
    while (items.size() > most) items.erase(0);
  }

 private:
  std::string_view key_;
};

}  // namespace canary
