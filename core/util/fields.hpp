// Turns structs into Values and back, for stored files and for messages between processes.
//
// A struct names its members once:
//     static void fields(auto& self, auto&& field) { field("id", self.id); }
// A type with a format of its own has `Value save() const` and `void load(const Value&)` instead.
// An enum is stored by name, and has a function `names_of(Enum)` that lists the names in order.
#pragma once

#include <algorithm>

#include "util/value.hpp"

namespace canary {

template <class Enum>
std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<size_t>(value));
}

template <class Enum>
std::optional<Enum> enum_named(std::string_view name) {
  constexpr auto names = names_of(Enum{});
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

// A map, or a vector of pairs, whose keys are texts.
template <class T>
concept Keyed = std::same_as<std::remove_const_t<typename T::value_type::first_type>, std::string>;

template <class T>
Value to_value(const T& thing) {
  if constexpr (Optional<T>) {
    return thing ? to_value(*thing) : Value();
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(thing);
  } else if constexpr (std::is_convertible_v<T, Value>) {
    return thing;
  } else if constexpr (requires { thing.save(); }) {
    return thing.save();
  } else if constexpr (Keyed<T>) {
    Value table = Value::table();
    for (const auto& [key, member] : thing) table.add(key, to_value(member));
    return table;
  } else if constexpr (std::ranges::range<T>) {
    Value list = Value::list();
    for (const auto& item : thing) list.push(to_value(item));
    return list;
  } else {
    Value table = Value::table();
    T::fields(thing, [&](std::string_view key, const auto& member) {
      if (Value value = to_value(member); !value.null()) table.add(key, std::move(value));
    });
    return table;
  }
}

// A missing key leaves the member's default, which is how older state opens in a newer release.
template <class T>
void load_into(T& thing, const Value& value) {
  if (value.null()) return;
  if constexpr (Optional<T>) {
    load_into(thing.emplace(), value);
  } else if constexpr (std::is_enum_v<T>) {
    thing = enum_named<T>(value.text()).value_or(thing);
  } else if constexpr (std::same_as<T, Value>) {
    thing = value;
  } else if constexpr (std::same_as<T, std::string>) {
    thing = value.text();
  } else if constexpr (std::integral<T>) {
    thing = static_cast<T>(value.integer());
  } else if constexpr (requires { thing.load(value); }) {
    thing.load(value);
  } else if constexpr (Keyed<T>) {
    for (const auto& [key, member] : value) load_into(thing.insert(thing.end(), {key, {}})->second, member);
  } else if constexpr (std::ranges::range<T>) {
    for (const auto& [_, item] : value) load_into(thing.emplace_back(), item);
  } else {
    T::fields(thing, [&](std::string_view key, auto& member) { load_into(member, value[key]); });
  }
}

template <class T>
T from_value(const Value& value) {
  T thing{};
  load_into(thing, value);
  return thing;
}

}  // namespace canary
