// Turns structs into values and back. A State does this for a plugin, and the host for its own files.
//
// A struct names its members once, with CANARY_FIELDS(id, count). If its keys are to be other words, it has
//     void fields(auto&& field) { field("id", id_); }
// A member is a bool, a number, a string, such a struct, or an optional, vector or map of those.
// An enum is stored by name, and needs a function `names_of(Enum)` that lists the names in order.
// A type with a format of its own has `save()` and `load(value)` instead.
#pragma once

#include <canary/plugin.h>

#include <algorithm>
#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

namespace canary::stored {

template <class Enum>
  requires std::is_enum_v<Enum>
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
concept AnyValue = requires(const T& value) { value.null(); };

// `names` has a comma and a space after each but the last. A private member's underscore is no part of its
// key.
void visit_each(std::string_view names, auto&& field, auto&... members) {
  const auto take_name = [&] {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    return name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0));
  };
  (field(take_name(), members), ...);
}

template <class T>
bool is_absent(const T& thing) {
  if constexpr (Optional<T>) return !thing;
  if constexpr (AnyValue<T>) return thing.null();
  return false;
}

template <class T>
void save(auto&& out, const T& thing) {
  if constexpr (Optional<T>) {
    thing ? save(out, *thing) : out.clear(CANARY_NULL);
  } else if constexpr (std::is_enum_v<T>) {
    out.assign(stored::name_of(thing));
  } else if constexpr (std::is_arithmetic_v<T> || std::convertible_to<T, std::string_view> || AnyValue<T>) {
    out.assign(thing);
  } else if constexpr (requires { thing.save(); }) {
    out.assign(thing.save());
  } else if constexpr (Keyed<T>) {
    out.clear(CANARY_TABLE);
    for (const auto& [key, member] : thing) save(out.field(key), member);
  } else if constexpr (std::ranges::range<T>) {
    out.clear(CANARY_LIST);
    for (const auto& item : thing) save(out.append(), item);
  } else {
    out.clear(CANARY_TABLE);
    // It is only read, so a struct needs no second fields() for that.
    const_cast<T&>(thing).fields([&](std::string_view key, const auto& member) {
      if (!is_absent(member)) save(out.field(key), member);
    });
  }
}

// A missing key leaves the member's default, which is how older state opens in a newer release.
template <class T>
void load(T& thing, const auto& value) {
  if (value.null()) return;
  if constexpr (Optional<T>) {
    load(thing.emplace(), value);
  } else if constexpr (std::is_enum_v<T>) {
    thing = enum_named<T>(value.text()).value_or(thing);
  } else if constexpr (AnyValue<T>) {
    thing = value;
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    thing = value.text();
  } else if constexpr (std::integral<T>) {
    thing = static_cast<T>(value.integer());
  } else if constexpr (std::floating_point<T>) {
    thing = value.real();
  } else if constexpr (requires { thing.load(value); }) {
    thing.load(value);
  } else if constexpr (Keyed<T>) {
    for (size_t i = 0; i < value.size(); ++i)
      load(thing.insert(thing.end(), {std::string(value.key_at(i)), {}})->second, value.at(i));
  } else if constexpr (std::ranges::range<T>) {
    for (size_t i = 0; i < value.size(); ++i) load(thing.emplace_back(), value.at(i));
  } else {
    thing.fields([&](std::string_view key, auto& member) { load(member, value[key]); });
  }
}

}  // namespace canary::stored

#define CANARY_FIELDS(...)                                        \
  void fields(auto&& field) {                                     \
    canary::stored::visit_each(#__VA_ARGS__, field, __VA_ARGS__); \
  }
