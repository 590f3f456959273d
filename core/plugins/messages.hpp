// A plugin brings its own messages, and says what its codes mean. docs/plugin-abi.md has the format.
#pragma once

#include "config/catalogue.hpp"
#include "plugins/library.hpp"

namespace canary {

// It serves `phrase` for the plugin that is running. In an unattended run, KEY_unattended takes KEY's place.
std::string running_plugins_phrase(const Value& request, bool unattended = false,
                                   std::span<const Spelling> spellings = {});

// It gives null for a code that the plugin does not describe.
const Value& about_code(const Plugin& plugin, std::string_view code);

// It throws if the plugin's messages or codes cannot be read.
void check_messages(const Plugin& plugin);

}  // namespace canary
