#include "engine/known_plugins.hpp"

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int cache_version = 1;

std::string file() {
  return paths::data() + "/plugins.json";
}

// Damage here could switch every plugin off, and another release may check options in another way.
int64_t seal_of(const Value& plugins) {
  return text::fingerprint(CANARY_VERSION + to_json(plugins));
}

}  // namespace

KnownPlugins::KnownPlugins() : stored_(load_stored(file(), cache_version)) {
  if (stored_["seal"].integer() != seal_of(stored_["plugins"])) stored_ = {};
}

const Value* KnownPlugins::find(const std::string& stamp) {
  const Value& plugin = stored_["plugins"][stamp];
  if (plugin.null()) return nullptr;
  stamps_.push_back(stamp);
  return &plugin;
}

void KnownPlugins::add(const std::string& stamp, const Value& about, const Value& options,
                       const Value& table) {
  // What the user wrote may be a password, and stays in the config.
  Value defaults;
  for (const auto& [key, value] : options) {
    if (value.null() || value == table[key]) continue;
    if (!table[key].null()) return;  // It is the user's value, with defaults inside it.
    defaults.add(key, value);
  }
  Value& plugin = stored_.field("plugins").field(stamp) = Value::table({{"defaults", defaults}});
  for (const auto& [key, value] : about) {
    if (!text::is_among(key, "options help messages codes") && value != Value(false))
      plugin.field("about").add(key, value);
  }
  stamps_.push_back(stamp);
  changed_ = true;
}

void KnownPlugins::forget_all() {
  os::remove_file(file());
}

void KnownPlugins::save() const noexcept try {
  if (!changed_) return;
  Value plugins;
  for (const auto& stamp : stamps_) plugins.add(stamp, stored_["plugins"][stamp]);
  save_stored(file(), cache_version, Value::table({{"seal", seal_of(plugins)}, {"plugins", plugins}}));
} catch (...) {
  return;
}

}  // namespace canary
