// A slip in a config must not switch its guards off. So canary keeps each file's last good text, which holds
// for as long as the file has a fault that this text did not have.
#pragma once

#include "config/config.hpp"

namespace canary {

// Call this once the config's plugins have checked their options. It gives the texts that should stand in.
// With `remember`, each other file's text becomes its last good one.
Config::Texts last_good_texts(const Config& config, bool remember);

}  // namespace canary
