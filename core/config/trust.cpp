#include "config/trust.hpp"

#include "config/paths.hpp"
#include "config/stored.hpp"

namespace canary {
namespace {

constexpr int format_version = 1;

std::string record_path() {
  return paths::data() + "/trusted.json";
}

}  // namespace

// The whole content is kept, so there is no hash to forge.
bool is_trusted(const std::string& path, std::string_view content) {
  return load_stored(record_path(), format_version)["files"][path].is(content);
}

void trust(const std::string& path, std::string_view content) {
  Value record = load_stored(record_path(), format_version);
  record.field("files").field(path) = content;
  save_stored(record_path(), format_version, record);
}

bool distrust(const std::string& path) {
  Value record = load_stored(record_path(), format_version);
  if (record["files"][path].null()) return false;
  record.field("files").remove(path);
  save_stored(record_path(), format_version, record);
  return true;
}

}  // namespace canary
