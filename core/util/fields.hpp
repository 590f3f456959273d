// Turns structs into Values and back, for stored files and for messages between processes.
// canary/sdk/fields.hpp says what a struct needs for that.
#pragma once

#include <array>
#include <canary/sdk/fields.hpp>

#include "util/value.hpp"

namespace canary {

using stored::enum_named;
using stored::name_of;

template <class T>
Value to_value(const T& thing) {
  Value value;
  stored::save(value, thing);
  return value;
}

template <class T>
T from_value(const Value& value) {
  T thing{};
  stored::load(thing, value);
  return thing;
}

}  // namespace canary
