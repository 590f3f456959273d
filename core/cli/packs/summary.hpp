// What the user is shown before a pack runs.
#pragma once

#include "config/pack_file.hpp"
#include "config/pack_store.hpp"

namespace canary::cli {

// It gives the pack's name, source and commit.
std::string heading_of(const Pack& pack);

// It says what the pack would run, and what that can see.
std::string powers_of(const Pack& pack, const PackFile& file);

std::string note_on_asking(const std::string& detector);

// It gives "" if both have the same files. The later pack lies in `scratch`/new.
std::string difference(const Pack& earlier, const Pack& later, const std::string& scratch);

}  // namespace canary::cli
