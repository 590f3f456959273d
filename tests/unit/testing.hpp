#pragma once

#ifdef CATCH2_IS_COMPILED
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>

#include "os/files.hpp"
#include "os/system.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {

class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  std::string write(const std::string& name, std::string_view text) const {
    os::write_file(path(name), text);
    return path(name);
  }

 private:
  std::string folder_ = os::make_scratch_folder();
};

inline Value json(std::string_view text) {
  const auto value = parse_json(text);
  REQUIRE(value.has_value());
  return value.value_or(Value());
}

inline std::string contents(const std::string& path) {
  return os::read_file(path, 64 * os::megabyte).value_or("(absent)");
}

}  // namespace canary
