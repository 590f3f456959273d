// Gets a pack's files from a folder or from git. Nothing of the pack runs here.
#pragma once

#include "config/pack_store.hpp"

namespace canary::cli {

// It copies the files into `scratch`/new, and gives the pack without its name. With a `commit`, the source is
// a repository. "URL#FOLDER" means a folder within one.
Pack fetch_pack(const std::string& source, const std::string& commit, const std::string& scratch);

// It leaves out what may differ between two spellings of one source, such as "file://" and ".git".
std::string bare_source(const std::string& source);

}  // namespace canary::cli
