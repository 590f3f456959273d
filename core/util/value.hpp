// The one data type of events, options, findings and state: the shapes of JSON.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "util/key.hpp"

struct canary_value {};  // what plugins know a Value as

namespace canary {

// Tables keep their order, and a member keeps its address while others come and go: plugins hold pointers.
// Reading never fails: a missing key or another type gives null, 0 or "".
class Value : public canary_value {
 public:
  enum class Type : uint8_t { null, boolean, integer, real, text, list, table };
  struct Member;
  struct Entry;

  Value() = default;
  template <std::integral T>
  Value(T number)
      : type_(std::same_as<T, bool> ? Type::boolean : Type::integer), number_(static_cast<int64_t>(number)) {}
  Value(double number) : type_(Type::real), number_(std::bit_cast<int64_t>(number)) {}
  Value(std::string text) : type_(Type::text), text_(std::move(text)) {}
  Value(std::string_view text) : type_(Type::text), text_(text) {}
  Value(const char* text) : Value(std::string_view(text)) {}

  Value(const Value& other);
  Value(Value&& other) noexcept
      : type_(other.type_),
        escaped_size_(other.escaped_size_),
        escaped_(other.escaped_),
        number_(other.number_),
        members_(std::move(other.members_)) {
    if (is_text()) text_ = std::move(other.text_);
  }
  Value& operator=(Value other) noexcept;
  template <std::integral T>
  Value& operator=(T number);
  ~Value() = default;

  void set_text(std::string_view text);  // uses the memory of its old text again

  // A text as JSON writes it, without its quotes. It is borrowed until the value is first read or copied.
  static Value escaped(std::string_view text);
  static Value list(std::initializer_list<Value> items = {});
  static Value table(std::initializer_list<Entry> members = {});

  Type type() const { return type_; }
  bool null() const { return type_ == Type::null; }
  bool is_text() const { return type_ == Type::text; }
  bool is_list() const { return type_ == Type::list; }
  bool is_table() const { return type_ == Type::table; }
  bool flag() const { return integer() != 0; }
  int64_t integer() const { return type_ == Type::real ? whole(real()) : number_; }
  double real() const {
    return type_ == Type::real ? std::bit_cast<double>(number_) : static_cast<double>(number_);
  }
  const std::string& text() const {
    if (escaped_size_ != 0) unescape();
    return text_;
  }
  [[gnu::always_inline]] bool is(std::string_view other) const { return is_text() && same(text(), other); }
  bool contains(std::string_view part) const;

  size_t size() const;
  const Member& member(size_t index) const;
  const Value& at(size_t index) const;
  [[gnu::always_inline]] const Value& operator[](const Key& key) const {
    const Value* found = find(key);
    return found != nullptr ? *found : nothing;
  }
  bool operator==(const Value& other) const;  // whatever the order of a table's keys
  bool has(std::string_view text) const;      // as an item of a list

  Value& field(const Key& key);  // added as null if missing
  template <class T = Value>
  Value& add(const Key& key, T&& value);                // for a key that is known to be new
  template <size_t bytes, class T = Value>              // likewise, and quicker with its size known
  Value& add(const char (&literal)[bytes], T&& value);  // NOLINT(*-c-arrays)
  template <class T = Value>
  Value& push(T&& item);
  Value& push();
  void take_members(Value table);  // whose keys are known to be new
  void erase(size_t index);
  void remove(std::string_view key);
  Value take(const Key& key);  // removes the member, and gives its value

  struct Iterator {
    const Value* parent;
    size_t index;
    const Member& operator*() const { return parent->member(index); }
    void operator++() { ++index; }
    bool operator!=(const Iterator& other) const { return index != other.index; }
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

 private:
  struct Link;
  struct Members;
  struct Release {
    [[gnu::noinline]] void operator()(Members* members) const noexcept;
  };

  static const Value nothing;

  static int64_t whole(double number);
  [[gnu::cold]] void unescape() const;
  Value* find(const Key& key) const;
  Value& add_null(const Key& key);
  Value& adopt(Type container, size_t bucket, Link* link);
  [[gnu::noinline]] Value& make_room(Type container, size_t bucket, Link* link);

  Type type_ = Type::null;
  mutable uint32_t escaped_size_ = 0;  // 0 once text_ holds it
  const char* escaped_ = nullptr;
  int64_t number_ = 0;  // a real's bits
  mutable std::string text_;
  std::unique_ptr<Members, Release> members_;  // null until there are any
};

struct Value::Member {
  std::string key;  // empty in a list
  Value value;
};

struct Value::Link : Member {
  template <class... T>
  explicit Link(std::string_view name, T&&... content)
      : Member{std::string(name), Value(std::forward<T>(content)...)} {}

  size_t bucket = 0;
  Link* earlier = nullptr;  // in the same bucket

  // Members come and go by the million in a scan, so those that have gone are used again.
  static void* operator new(size_t size);
  static void operator delete(void* link) noexcept;
};

struct Value::Entry {
  Key key;
  mutable Value value;  // so that it can be moved out of an initializer_list
};

struct Value::Members {
  std::vector<Link*> all;                    // which it owns
  std::array<Link*, Key::buckets> latest{};  // of a table, by the bucket of its key
  Members* next_spare = nullptr;
};

inline size_t Value::size() const {
  return members_ ? members_->all.size() : 0;
}

inline const Value::Member& Value::member(size_t index) const {
  return *members_->all[index];
}

inline const Value& Value::at(size_t index) const {
  return index < size() ? member(index).value : nothing;
}

// Latest first: of two equal keys in JSON, the last counts.
[[gnu::always_inline]] inline Value* Value::find(const Key& key) const {
  if (!members_) return nullptr;
  for (Link* link = members_->latest[key.bucket]; link != nullptr; link = link->earlier) {
    if (same(link->key, key.text)) return &link->value;
  }
  return nullptr;
}

[[gnu::always_inline]] inline Value& Value::field(const Key& key) {
  Value* found = find(key);
  return found != nullptr ? *found : add_null(key);
}

template <std::integral T>
Value& Value::operator=(T number) {
  if (type_ > Type::real) *this = Value();
  type_ = std::same_as<T, bool> ? Type::boolean : Type::integer;
  number_ = static_cast<int64_t>(number);
  return *this;
}

template <class T>
Value& Value::add(const Key& key, T&& value) {
  return adopt(Type::table, key.bucket, new Link(key.text, std::forward<T>(value)));
}

template <size_t bytes, class T>
[[gnu::flatten]] Value& Value::add(const char (&literal)[bytes], T&& value) {  // NOLINT(*-c-arrays)
  return add(Key(std::string_view(literal, bytes - 1)), std::forward<T>(value));
}

template <class T>
Value& Value::push(T&& item) {
  return adopt(Type::list, 0, new Link({}, std::forward<T>(item)));
}

// For a figure where 0 means that nothing is known.
inline Value unless_zero(int64_t number) {
  return number == 0 ? Value() : Value(number);
}

}  // namespace canary
