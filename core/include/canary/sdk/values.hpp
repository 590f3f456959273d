// The host owns all values, and these classes are handles to them. A handle is valid until the plugin's
// function returns, and so is any text that is read through it.
#pragma once

#include <canary/plugin.h>

#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

namespace canary {

namespace detail {

// One variable is enough, because the host makes one call at a time.
inline const canary_call_t* call = nullptr;

inline const canary_host_t& host() {
  return *call->host;
}

}  // namespace detail

// A View reads a value. Reading never fails: whatever is missing reads as null, 0 or "".
class View {
 public:
  // This lets a range-based `for` visit the members of a list or table.
  struct Iterator {
    const canary_value_t* parent;
    size_t index;
    View operator*() const { return View(parent).at(index); }
    void operator++() { ++index; }
    bool operator!=(const Iterator& other) const { return index != other.index; }
  };

  View() = default;
  explicit View(const canary_value_t* value) : value_(value) {}

  // Tells whether the value is null or missing.
  bool null() const { return detail::host().type(value_) == CANARY_NULL; }
  bool is_table() const { return detail::host().type(value_) == CANARY_TABLE; }
  bool is_list() const { return detail::host().type(value_) == CANARY_LIST; }
  bool flag() const { return integer() != 0; }
  int64_t integer() const { return detail::host().integer(value_); }
  double real() const { return detail::host().real(value_); }
  std::string_view text() const { return view(detail::host().text(value_)); }
  // Tells whether a text contains `part`. For a list, use has().
  bool contains(std::string_view part) const {
    return detail::host().contains(value_, part.data(), part.size()) != 0;
  }
  // Tells whether the value reads as this text.
  bool operator==(std::string_view other) const { return text() == other; }

  // Returns the member of a table that has this key.
  View operator[](std::string_view key) const {
    return View(detail::host().get_sized(value_, key.data(), key.size()));
  }
  // Returns the number of members in a list or table.
  size_t size() const { return detail::host().count(value_); }
  // Returns the member of a list or table at this position.
  View at(size_t index) const { return View(detail::host().at(value_, index)); }
  // Returns the key of a table's member at this position.
  std::string_view key_at(size_t index) const { return view(detail::host().key_at(value_, index)); }
  // Tells whether this text is a member of a list.
  bool has(std::string_view item) const {
    for (const View member : *this) {
      if (member == item) return true;
    }
    return false;
  }
  Iterator begin() const { return {value_, 0}; }
  Iterator end() const { return {value_, size()}; }

  // Reads the value as a T, which is a bool, a number, a string type or View.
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

  // Returns the pointer that the C interface takes.
  const canary_value_t* raw() const { return value_; }

 private:
  static std::string_view view(canary_text_t text) { return {text.data, text.size}; }
  const canary_value_t* value_ = nullptr;
};

// A Ref can also write its value. Writing turns the value into the type that is needed.
class Ref : public View {
 public:
  // Wraps a value of the C interface. Without an argument, it makes a new null value.
  explicit Ref(canary_value_t* value = detail::host().scratch()) : View(value), target_(value) {}

  // Replaces the value with a copy of a bool, number, text or View.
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

  // Writes the number, or null if there is none.
  Ref assign(const std::optional<int64_t>& number) const { return number ? assign(*number) : assign(View()); }

  // Sets the member of a table that has this key.
  template <class T>
  void set(std::string_view key, const T& value) const {
    field(key).assign(value);
  }

  // Adds a member to the end of a list.
  template <class T>
  void push(const T& value) const {
    append().assign(value);
  }

  // Adds null to the end of a list, and returns that member.
  Ref append() const { return Ref(detail::host().append(target_)); }

  // Returns the member of a table that has this key. A missing member is added as null.
  Ref field(std::string_view key) const {
    return Ref(detail::host().field_sized(target_, key.data(), key.size()));
  }
  // Removes the member of a list or table at this position.
  void erase(size_t index) const { detail::host().erase(target_, index); }
  // Makes the value null. Given CANARY_LIST or CANARY_TABLE, it makes an empty list or table.
  void clear(int type = CANARY_NULL) const { detail::host().set_empty(target_, type); }

 private:
  canary_value_t* target_;
};

// A Field is one key with its value, as table() takes them.
struct Field {
  // Copies `content`, which can be anything that Ref::assign() takes.
  template <class T>
  Field(std::string_view name, const T& content) : key(name), value(Ref().assign(content)) {}
  std::string_view key;
  View value;
};

// Makes a new table, as in table({{"lines", 3}, {"file", "a.txt"}}).
inline Ref table(std::initializer_list<Field> fields) {
  const Ref out;
  out.clear(CANARY_TABLE);
  for (const auto& field : fields) out.set(field.key, field.value);
  return out;
}

// Makes a new list of texts.
template <class Texts = std::initializer_list<std::string_view>>
Ref list(const Texts& texts) {
  const Ref out;
  out.clear(CANARY_LIST);
  for (const auto& text : texts) out.push(text);
  return out;
}

namespace detail {

// The typed views derive from this, and read their keys through it.
class Keys : public View {
 public:
  explicit Keys(View table) : View(table) {}

 protected:
  View get(std::string_view key) const { return (*this)[key]; }
  std::string_view text_of(std::string_view key) const { return get(key).text(); }
  std::optional<int64_t> number(std::string_view key) const {
    return get(key).null() ? std::nullopt : std::optional(get(key).integer());
  }
};

template <class Wrapper>
std::vector<Wrapper> each(View items) {
  std::vector<Wrapper> all;
  all.reserve(items.size());
  for (const View item : items) all.emplace_back(item);
  return all;
}

}  // namespace detail

}  // namespace canary
