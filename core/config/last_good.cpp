#include "config/last_good.hpp"

#include <algorithm>

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "util/format.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int last_good_version = 1;

std::string record_of(const std::string& config_file) {
  return text::format("{}/{}.json", paths::last_good_configs(), text::fingerprint(config_file));
}

}  // namespace

Config::Texts last_good_texts(const Config& config, bool remember) {
  Config::Texts stand_ins;
  try {
    // A config that the user has deleted must not come back with a slip in its successor.
    if (remember && !config.texts().contains(config.path())) os::remove_file(record_of(config.path()));
    for (const auto& [path, text] : config.texts()) {
      Value faults = Value::list();
      for (const Problem& fault : config.faults_in(path)) faults.push(fault.what);
      const Value good = load_stored(record_of(path), last_good_version);
      const bool is_same = good["text"].is(text);
      bool is_worse = !config.has_parsed(path);
      for (const auto& [_, fault] : faults) is_worse = is_worse || !good["faults"].has(fault.text());
      if ((!is_same || !config.has_parsed(path)) && !good.null() && is_worse) {
        stand_ins[path] = good["text"].text();
      } else if (remember && config.has_parsed(path) && (!is_same || faults != good["faults"])) {
        save_stored(record_of(path), last_good_version,
                    Value::table({{"path", path}, {"faults", faults}, {"text", text}}));
      }
    }
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): unwritable state is told elsewhere.
  }
  return stand_ins;
}

}  // namespace canary
