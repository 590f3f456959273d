// A value with the shapes of JSON. Plugins, config files and stored files all deal in these.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

// Plugins know a Value only by this name.
struct canary_value {};

namespace canary {

// A table keeps the order of its keys. Reading never fails: a missing key or another type gives null, 0 or
// "".
class Value : public canary_value {
 public:
  enum class Type : uint8_t { null, boolean, integer, real, text, list, table };
  struct Member;
  struct Entry;

  Value() noexcept;
  template <std::integral T>
  Value(T number);
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  template <class T>
  Value(const std::optional<T>& maybe);

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(Value other) noexcept;
  ~Value();

  static Value list(std::initializer_list<Value> items = {});
  static Value table(std::initializer_list<Entry> members = {});

  Type type() const { return static_cast<Type>(data_.index()); }
  bool null() const { return type() == Type::null; }
  bool is_text() const { return type() == Type::text; }
  bool is_list() const { return type() == Type::list; }
  bool is_table() const { return type() == Type::table; }
  bool flag() const { return integer() != 0; }
  int64_t integer() const;
  double real() const;
  const std::string& text() const {
    const auto* text = std::get_if<std::string>(&data_);
    return text != nullptr ? *text : no_text;
  }
  bool is(std::string_view other) const { return is_text() && text() == other; }

  size_t size() const { return members().size(); }
  const Member& member(size_t index) const { return *members()[index]; }
  Member& member(size_t index) { return *members()[index]; }
  const Value& at(size_t index) const;
  std::string_view key_at(size_t index) const;
  const Value& operator[](std::string_view key) const;
  bool has(std::string_view item) const;      // Tells whether a list holds this text.
  bool operator==(const Value& other) const;  // The order of a table's keys does not count.

  // These three first turn the value into a table or a list, if it is none.
  Value& field(std::string_view key);             // A missing key is added as null.
  Value& add(std::string_view key, Value value);  // The caller knows that the key is new.
  Value& push(Value item);

  // With these, sdk/fields.hpp writes a Value as it writes a plugin's Ref.
  Value& append() { return push({}); }
  void assign(Value value) { *this = std::move(value); }
  void clear(int type);
  void set_text(std::string_view text);  // It keeps the memory of an earlier text.

  void erase(size_t index);
  void truncate(size_t count);
  void remove(std::string_view key);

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
  // Plugins hold pointers to members, so a member must keep its address while others come and go.
  using Members = std::vector<std::unique_ptr<Member>>;
  struct List : Members {};
  struct Table : Members {};

  static const std::string no_text;
  static const Members no_members;

  const Members& members() const {
    if (const Members* table = std::get_if<Table>(&data_)) return *table;
    const Members* list = std::get_if<List>(&data_);
    return list != nullptr ? *list : no_members;
  }
  Value* find(std::string_view key) const;

  // The alternatives are in the order of Type.
  std::variant<std::monostate, bool, int64_t, double, std::string, List, Table> data_;
};

struct Value::Member {
  std::string key;  // It is empty in a list.
  Value value;
};

// The constructors need to know what a Member is.
inline Value::Value() noexcept = default;
inline Value::Value(double number) : data_(number) {}
inline Value::Value(std::string text) : data_(std::move(text)) {}
inline Value::Value(std::string_view text) : Value(std::string(text)) {}
inline Value::Value(const char* text) : Value(std::string(text)) {}

template <std::integral T>
Value::Value(T number)
    : data_(static_cast<std::conditional_t<std::same_as<T, bool>, bool, int64_t>>(number)) {}

template <class T>
Value::Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

struct Value::Entry {
  std::string_view key;
  Value value;
};

// Use this for a figure where 0 means that nothing is known.
inline std::optional<int64_t> unless_zero(int64_t number) {
  return number == 0 ? std::nullopt : std::optional(number);
}

}  // namespace canary
