// This header turns a plugin's class into the C entry table, and turns its exceptions into errors.
#pragma once

#include <canary/sdk/roles.hpp>

#include <exception>

namespace canary::detail {

template <class T, void (*Step)(T&)>
void enter(const canary_call_t* current) {
  call = current;
  try {
    T plugin;
    Step(plugin);
  } catch (const std::exception& error) {
    Ref(call->result).set("error", error.what());
  } catch (...) {
    Ref(call->result).set("error", "it threw something that is no std::exception");
  }
}

// Making the object has already declared its options.
template <class T>
void describe(T& /*plugin*/) {
  const Ref out(call->result);
  out.set("name", T::about.name);
  out.set("role", std::is_base_of_v<Sink, T> ? "sink" : "detector");
  out.set("help", T::about.help);
  out.set("events", list(text::split(T::about.events, " ,")));
  out.set("subagents", T::about.subagents);
  out.set("speaks", T::about.speaks);
  if (T::about.needs_table) out.set("needs_table", true);
  if (T::about.silent) out.set("silent", true);
  if (T::about.asks_model) out.set("asks_model", true);
  if (T::about.thrifty) out.set("thrifty", true);
  if (!T::about.runners.empty()) out.set("runners", T::about.runners);
#ifdef CANARY_PLUGIN_DATA  // canary_add_plugin has found messages or codes.
#include CANARY_PLUGIN_DATA
#endif
  out.set("audience", list(text::split(T::about.audience, " ,")));
}

template <class T>
concept Prepares = requires(T& plugin) { plugin.prepare(); };

template <class T>
void prepare(T& plugin) {
  if constexpr (Prepares<T>) plugin.prepare();
}

template <class T>
void handle(T& plugin) {
  if constexpr (std::is_base_of_v<Sink, T>) {
    if (call->finding != nullptr) return plugin.deliver(View(call->finding));
  }
  if constexpr (std::is_base_of_v<Detector, T> || !T::about.events.empty()) plugin.handle();
}

template <class T>
constexpr canary_plugin_t entry() noexcept {
  return {CANARY_ABI_VERSION, sizeof(canary_plugin_t), enter<T, describe<T>>,
          Prepares<T> ? enter<T, prepare<T>> : nullptr, enter<T, handle<T>>};
}

}  // namespace canary::detail

// Exports a class as the plugin of this shared object. Use it once, outside any namespace.
#define CANARY_PLUGIN(Class) const canary_plugin_t canary_plugin_entry = canary::detail::entry<Class>();
