// The options that a user can give a plugin in its table of canary.toml.
#pragma once

#include <canary/sdk/values.hpp>
#include <canary/sdk/words.hpp>
#include <optional>

namespace canary {

// The host checks that an option has the type of its default. Limits adds further checks.
struct Limits {
  std::optional<double> min = {};
  std::string_view choices = {};  // A text must be one of these words, which have spaces between them.
  bool pattern = false;           // A text must be a valid PCRE2 pattern.
  View items = {};             // This describes each member of a list or table, as docs/plugin-abi.md says.
  bool required = false;       // Without the option, the instance does not run.
  std::string_view type = {};  // This names the type of an option that has no default, such as "number".
  bool variables = false;      // In its texts, ${NAME} stands for an environment variable.
};

// It converts to the option's value. As a member, it puts off reading that until it is called.
template <class T>
struct Option {
  std::string_view key;
  T fallback;

  T operator()() const {
    return detail::call->options != nullptr ? View(detail::call->options)[key].as<T>() : fallback;
  }
  operator T() const { return (*this)(); }
};

namespace detail {

// The host passes no options when it asks the plugin to describe itself.
inline bool is_describing() {
  return call->options == nullptr;
}

inline void declare(std::string_view key, View fallback, std::string_view help, Limits limits) {
  const Ref about = Ref(call->result).field("options").field(key);
  about.set("default", fallback);
  about.set("help", help);
  if (limits.min) about.set("min", *limits.min);
  if (!limits.choices.empty()) about.set("choices", list(text::split(limits.choices, " ,")));
  if (limits.required) about.set("required", true);
  if (!limits.type.empty()) about.set("type", limits.type);
  if (limits.pattern) about.set("type", "pattern");
  if (!limits.items.null()) about.set("items", limits.items);
  if (limits.variables) Ref(call->result).field("variables").push(key);
}

}  // namespace detail
}  // namespace canary
