// Finds and loads plugins.
#pragma once

#include <canary/plugin.h>

#include <stdexcept>

#include "util/value.hpp"

namespace canary {

struct Plugin {
  std::string path;
  const canary_plugin_t* entry;
  Value about;  // what it said of itself
};

// A plugin's file is not there, or cannot be loaded. That may pass, as it does during an upgrade.
struct MissingPlugin : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The file for a `type`: a path (relative to `base_folder`), or a name in the user's folder or canary's.
// A sink that shares its name with a detector is <name>.sink.so. Throws an error that says how to mend it.
std::string find_plugin(const std::string& type, const std::string& base_folder, bool sink = false);

// Throws if the program has been parted from its plugins.
void require_bundled_plugins();

// The files that can be asked for by name, and that name.
std::vector<std::string> installed_plugins();
std::string type_name(const std::string& path);

// A plugin stays loaded until the process ends. Throws an error that says how to mend it.
const Plugin& load_plugin(const std::string& path);

struct CallInputs {
  const Value* options = nullptr;
  const Value* session = nullptr;
  const Value* prepared = nullptr;
  const Value* event = nullptr;
  const Value* earlier = nullptr;
  const Value* finding = nullptr;
};

// Calls one of a plugin's functions and gives its result. Throws if the plugin reports an error.
Value call_plugin(void (*function)(const canary_call_t*), const CallInputs& inputs, Value& state);

}  // namespace canary
