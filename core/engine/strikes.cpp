#include "engine/strikes.hpp"

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "os/system.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int strikes_version = 1;
constexpr int most_strikes = 3;
constexpr int64_t hour = 3'600'000;
constexpr size_t most_entries = 64;

std::string record_path() {
  return paths::data() + "/faults.json";
}

std::string scope_of(const InstanceVersion& instance, const std::string& session,
                     std::optional<int64_t> input = {}) {
  if (session.empty()) return instance.stamp;
  return text::format("{} {} {}", instance.stamp, session, input ? std::to_string(*input) : "");
}

bool is_recent(const Value& entry) {
  return os::now() - entry["time"].integer() < 24 * hour;
}

}  // namespace

InstanceVersion::InstanceVersion(std::string name, const std::string& file, const Value& table,
                                 const std::string& folder)
    : key(std::move(name)),
      is_bundled(os::parent_of(file) == paths::bundled_plugins() && table["command"].null()) {
  std::string parts = key + file + to_json(table);
  const auto add_file = [&](const std::string& path) {
    const auto info = os::file_info(pathname::from(folder, path));
    if (info) parts += text::format("{} {}", info->size, info->modified);
    return info.has_value();
  };
  add_file(file);
  // A program and its script count. Later arguments may be files that it writes.
  const Value& command = table["command"];
  for (size_t i = 0; i < command.size(); ++i) {
    if (add_file(command.at(i).text()) && i > 0) break;
  }
  stamp = std::to_string(text::fingerprint(parts));
}

Strikes::Strikes() : by_scope_(load_stored(record_path(), strikes_version)["faults"]) {}

// Nobody is going to mend one of canary's own, and a stalled machine can make any plugin seem to hang.
std::optional<std::string> Strikes::why_set_aside(const InstanceVersion& instance, const Input& input) const {
  if (instance.is_bundled || by_scope_.size() == 0) return std::nullopt;
  const std::array<std::pair<std::string, const char*>, 3> scopes{
      {{instance.stamp, ""},
       {scope_of(instance, input.session, input.print), " for this input"},
       {input.is_call ? "" : scope_of(instance, input.session), " in this session, but for tool calls,"}}};
  for (const auto& [scope, where] : scopes) {
    const Value& entry = by_scope_[scope];
    if (entry["count"].integer() < most_strikes) continue;
    return text::format("it keeps failing ({}), and is set aside{} until its file or options change",
                        entry["failure"].text(), where);
  }
  return std::nullopt;
}

std::optional<std::string> Strikes::warning_of(const InstanceVersion& instance) const {
  for (const auto& [scope, entry] : by_scope_) {
    if (!scope.starts_with(instance.stamp + " ") || entry["count"].integer() < most_strikes ||
        !is_recent(entry))
      continue;
    return text::format("it keeps failing ({}), and is set aside where it did. It still runs elsewhere",
                        entry["failure"].text());
  }
  return std::nullopt;
}

void Strikes::forget(const Value& keys) {
  const Value all = Strikes().by_scope_;
  Value kept;
  for (const auto& [scope, entry] : all) {
    if (!keys.has(entry["instance"].text())) kept.add(scope, entry);
  }
  if (kept.size() == all.size()) return;
  if (kept.size() > 0) return save_stored(record_path(), strikes_version, Value::table({{"faults", kept}}));
  os::remove_file(record_path());
}

void Strikes::add(const InstanceVersion& instance, const Input& input, const std::string& problem) noexcept
    try {
  if (instance.is_bundled) return;
  Value all = Strikes().by_scope_;
  const auto count_in = [&](const std::string& scope) {
    const int64_t count = (is_recent(all[scope]) ? all[scope]["count"].integer() : 0) + 1;
    all.remove(scope);
    if (all.size() >= most_entries) all.erase(0);
    all.add(scope, Value::table({{"instance", instance.key},
                                 {"count", count},
                                 {"time", os::now()},
                                 {"failure", text::clip(problem, 300)}}));
    return count;
  };
  // The session's count is of different inputs.
  const bool is_new_input = count_in(scope_of(instance, input.session, input.print)) == 1;
  if (is_new_input && !input.session.empty() && !input.is_call) count_in(scope_of(instance, input.session));
  save_stored(record_path(), strikes_version, Value::table({{"faults", all}}));
} catch (...) {
  return;
}

}  // namespace canary
