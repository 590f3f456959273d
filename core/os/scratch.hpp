// A private folder that is removed with this object.
#pragma once

#include <string>

#include "os/files.hpp"
#include "os/system.hpp"

namespace canary::os {

struct ScratchFolder {
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { try_remove_all(path); }

  // It gives the path of the new file.
  std::string with_file(const std::string& name, std::string_view bytes) const {
    write_file(path + "/" + name, bytes);
    return path + "/" + name;
  }

  const std::string path = make_scratch_folder();
};

}  // namespace canary::os
