// Handles to the host's values. Like the texts they give, they last for one call.
#pragma once

#include <canary/plugin.h>

#include <initializer_list>
#include <string_view>
#include <type_traits>

namespace canary {

namespace detail {
inline const canary_call_t* call = nullptr;  // the host makes one call at a time
inline const canary_host_t& host() {
  return *call->host;
}
}  // namespace detail

// A value to read. What is missing reads as null, 0 or "".
class View {
 public:
  struct Iterator {
    const canary_value_t* parent;
    size_t index;
    View operator*() const { return View(parent).at(index); }
    void operator++() { ++index; }
    bool operator!=(const Iterator& other) const { return index != other.index; }
  };

  View() = default;
  explicit View(const canary_value_t* value) : value_(value) {}

  bool null() const { return detail::host().type(value_) == CANARY_NULL; }
  bool is_list() const { return detail::host().type(value_) == CANARY_LIST; }
  bool flag() const { return integer() != 0; }
  int64_t integer() const { return detail::host().integer(value_); }
  double real() const { return detail::host().real(value_); }
  std::string_view text() const { return view(detail::host().text(value_)); }
  // For a text. A list has has().
  bool contains(std::string_view part) const {
    return detail::host().contains(value_, part.data(), part.size()) != 0;
  }
  bool operator==(std::string_view other) const { return text() == other; }

  View operator[](std::string_view key) const {
    return View(detail::host().get_sized(value_, key.data(), key.size()));
  }
  size_t size() const { return detail::host().count(value_); }
  View at(size_t index) const { return View(detail::host().at(value_, index)); }
  std::string_view key_at(size_t index) const { return view(detail::host().key_at(value_, index)); }
  bool has(std::string_view item) const {
    for (const View member : *this) {
      if (member == item) return true;
    }
    return false;
  }
  Iterator begin() const { return {value_, 0}; }
  Iterator end() const { return {value_, size()}; }

  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, View>) {
      return *this;
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(integer());
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real());
    } else {
      return T(text());
    }
  }

  const canary_value_t* raw() const { return value_; }

 private:
  static std::string_view view(canary_text_t text) { return {text.data, text.size}; }
  const canary_value_t* value_ = nullptr;
};

// A value to write.
class Ref : public View {
 public:
  explicit Ref(canary_value_t* value = detail::host().scratch()) : View(value), target_(value) {}

  template <class T>
  Ref assign(const T& value) const {
    const auto& host = detail::host();
    if constexpr (std::is_base_of_v<View, T>) {
      host.copy(target_, value.raw());
    } else if constexpr (std::is_same_v<T, bool>) {
      host.set_bool(target_, value ? 1 : 0);
    } else if constexpr (std::is_integral_v<T>) {
      host.set_integer(target_, static_cast<int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      host.set_real(target_, value);
    } else {
      const std::string_view text(value);
      host.set_text(target_, text.data(), text.size());
    }
    return *this;
  }

  template <class T>
  void set(std::string_view key, const T& value) const {
    field(key).assign(value);
  }

  template <class T>
  void push(const T& value) const {
    append().assign(value);
  }

  Ref append() const { return Ref(detail::host().append(target_)); }

  Ref field(std::string_view key) const {
    return Ref(detail::host().field_sized(target_, key.data(), key.size()));
  }
  void erase(size_t index) const { detail::host().erase(target_, index); }
  void clear(int type = CANARY_NULL) const { detail::host().set_empty(target_, type); }

 private:
  canary_value_t* target_;
};

struct Field {
  template <class T>
  Field(std::string_view name, const T& content) : key(name), value(Ref().assign(content)) {}
  std::string_view key;
  View value;
};

inline Ref table(std::initializer_list<Field> fields) {
  const Ref out;
  out.clear(CANARY_TABLE);
  for (const auto& field : fields) out.set(field.key, field.value);
  return out;
}

inline Ref list(std::initializer_list<std::string_view> texts) {
  const Ref out;
  out.clear(CANARY_LIST);
  for (const auto text : texts) out.push(text);
  return out;
}

// A bool, number or text that the host keeps for this instance, session and agent. It starts as T{}.
template <class T>
class State {
 public:
  explicit State(std::string_view key) : key_(key) {}
  operator T() const { return View(detail::call->state)[key_].as<T>(); }
  State& operator=(const T& value) {
    Ref(detail::call->state).set(key_, value);
    return *this;
  }

 private:
  std::string_view key_;
};

}  // namespace canary
