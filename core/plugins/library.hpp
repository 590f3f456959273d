// Finds and loads plugins.
#pragma once

#include <canary/plugin.h>

#include <stdexcept>

#include "util/value.hpp"

namespace canary {

struct Plugin {
  std::string path;
  const canary_plugin_t* entry;
  Value about;  // This is what the plugin said of itself.
};

// A plugin's file is not there, or cannot be loaded. That may pass, as it does during an upgrade.
struct MissingPlugin : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// It finds the file for a `type`, which is a name or a path from `base_folder`. A sink that shares its name
// with a detector is NAME.sink.so. It throws an error that says what to do.
std::string find_plugin(const std::string& type, const std::string& base_folder, bool sink = false);

// These give the files that can be asked for by name, and the name of such a file.
std::vector<std::string> installed_plugins();
std::string type_name(const std::string& path);

// A plugin stays loaded until the process ends. It throws an error that says what to do.
const Plugin& load_plugin(const std::string& path);

struct CallInputs {
  const Value* options = nullptr;
  const Value* session = nullptr;
  const Value* prepared = nullptr;
  const Value* event = nullptr;
  const Value* earlier = nullptr;
  const Value* finding = nullptr;
};

// It calls one of a plugin's functions and gives the result. It throws if the plugin reports an error.
using PluginFunction = void (*canary_plugin_t::*)(const canary_call_t*);
Value call_plugin(const Plugin& plugin, PluginFunction function, const CallInputs& inputs, Value& state);

// A service can ask who has called it.
const Plugin& running_plugin();

}  // namespace canary
