// The files of canary's mod. The client loads each folder in skills/ as a plugin, with no entry in its
// settings.
#pragma once

#include "clients/installer.hpp"

namespace canary::claude {

// It asks the client for its version. One that cannot be asked is taken to be recent.
bool has_mods();

bool mod_may_answer(const Value& request);

ModPlaces mod_places();
std::map<std::string, std::string> mod_files(const std::string& program, const std::string& display_hook);

}  // namespace canary::claude
