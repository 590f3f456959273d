#include "engine/wiring.hpp"

#include "config/options.hpp"
#include "config/toml.hpp"
#include "engine/finding.hpp"
#include "engine/keys.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

using text::join;

bool is_off(const Value& table) {
  return table["enabled"].type() == Value::Type::boolean && !table["enabled"].flag();
}

// A table with only `enabled = false` is harmless, unless it was meant for a name that is nearly the same.
void check_switched_off(const std::string& section, Config& config) {
  for (const auto& [name, table] : config[section]) {
    if (!is_off(table) || table.size() > 1) continue;
    Value names = Value::list();
    for (const auto& [other, _] : config[section]) {
      if (other != name) names.push(other);
    }
    for (const auto& [_, pipeline] : config["pipelines"]) {
      for (const auto& [unused, listed] : pipeline[section]) names.push(listed);
    }
    const std::string hint = names.has(name) ? "" : suggest(name, names);
    if (hint.ends_with('?'))
      config.complain(dotted(section, name), join(section, ".", name, " switches nothing off; ", hint));
  }
}

// The plugin that a table asks for on this system; "" for none.
std::string type_of(const Value& table, const std::string& name, const std::string& key, Config& config) {
  const Value& type = table["type"];
  if (type.null()) return name;
  if (!type.text().empty()) return type.text();
  if (!type.is_table())
    throw std::runtime_error("type must be a plugin's name, a path, or a table by system");
  const Value text = Value::table({{"type", "text"}});
  const Value systems = Value::table({{"linux", text}, {"macos", text}, {"windows", text}});
  const Value by_system = check_options(type, systems, dotted(key, "type"), config);
  return by_system[by_system["windows"].is_text() && os::is_wsl() ? "windows" : os::name()].text();
}

}  // namespace

Wiring::Wiring(Config& config, Scope scope, Casualties casualties)
    : config_(config), casualties_(std::move(casualties)) {
  if (scope != Scope::detectors) faults_.emplace();
  if (scope == Scope::hook) known_sinks_.emplace();
  const Value schema = pipeline_options();
  std::map<std::string, const Value*> by_name;
  for (const auto& [name, table] : config["pipelines"]) by_name[name] = &table;

  for (const auto& [name, table] : by_name) {
    if (is_off(*table)) continue;
    const std::string key = dotted("pipelines", name);
    const Value lists = check_options(*table, schema, key, config);
    Pipeline& pipeline = pipelines_.emplace_back();
    pipeline.detectors = resolve("detector", lists["detectors"], key + ".detectors");
    if (scope != Scope::detectors) pipeline.sinks = resolve("sink", lists["sinks"], key + ".sinks");
  }
  for (const char* section : {"pipelines", "detectors", "sinks"}) check_switched_off(section, config);
  if (known_sinks_) known_sinks_->save();
  if (scope != Scope::every_table) return;
  for (const std::string role : {"detector", "sink"}) {
    for (const auto& [name, _] : config[role + "s"]) instance(role, name, "");
  }
}

std::vector<const Instance*> Wiring::resolve(const std::string& role, const Value& names,
                                             const std::string& list_key) {
  std::vector<const Instance*> out;
  for (size_t i = 0; i < names.size(); ++i) {
    const Instance* found = instance(role, names.at(i).text(), dotted(list_key, std::to_string(i)));
    if (found != nullptr) out.push_back(found);
  }
  return out;
}

const Instance* Wiring::instance(const std::string& role, const std::string& name,
                                 const std::string& listed_at) {
  const std::string key = join(role, "s.", name);
  const auto [known, is_new] = by_key_.try_emplace(key);
  if (!is_new) return known->second;
  const Value& tables = config_[role + "s"];
  const std::string written_at = tables[name].null() ? listed_at : key + ".type";
  Instance* made = nullptr;
  try {
    made = create(role, name, written_at);
  } catch (const std::runtime_error& error) {
    if (role == "detector" && dynamic_cast<const MissingPlugin*>(&error) != nullptr)
      missing_detectors_.push_back(listed_at);
    const std::string hint = tables[name].null() && !files_.contains(key) ? suggest(name, tables) : "";
    config_.complain(written_at,
                     hint.ends_with('?') ? join("there is no ", role, " \"", name, "\"; ", hint)
                                         : join(key, ": ", error.what()),
                     files_.contains(key) ? key : "");
  }
  const Instance* fallback = role == "sink" ? fallback_of(tables[name], key) : nullptr;
  if (made != nullptr) made->fallback = fallback;
  if (made == nullptr && fallback != nullptr) {
    made = &instances_.emplace_back(*fallback);
    made->number = instances_.size() - 1;
    if (severity_rank(tables[name]["min_severity"]) >= 0)
      made->options.field("min_severity") = tables[name]["min_severity"];
  }
  return known->second = made;
}

const Instance* Wiring::fallback_of(const Value& table, const std::string& key) {
  const std::string& name = table["fallback"].text();
  return name.empty() || is_off(table) ? nullptr : instance("sink", name, key + ".fallback");
}

Instance* Wiring::create(const std::string& role, const std::string& name, const std::string& written_at) {
  const std::string key = join(role, "s.", name);
  const Value& table = config_[role + "s"][name];
  if (is_off(table)) return nullptr;
  const std::string type = type_of(table, name, key, config_);
  if (type.empty()) return nullptr;
  const std::string& file = files_.emplace(key, find(type, key)).first->second;
  if (const auto casualty = casualties_.find(key); casualty != casualties_.end()) {
    throw std::runtime_error(join("it ", casualty->second, " and was left out. Mend the plugin, or set ",
                                  "enabled = false under [", key, "]"));
  }
  if (const auto failure = faults_ ? faults_->set_aside(suspect(key)) : std::nullopt) {
    throw std::runtime_error(
        join("it keeps failing (", *failure, "), and is set aside until its file or options change"));
  }

  Instance made{name, key, config_.place(written_at), file, nullptr, {}};
  KnownSinks* memo = known_sinks_ && role == "sink" ? &*known_sinks_ : nullptr;
  const std::string stamp = memo != nullptr ? stamp_of(suspect(key)) : "";
  if (const Value* known = memo != nullptr ? memo->find(stamp) : nullptr) {
    made.description = &(*known)["about"];
    made.options = table;
    for (const auto& [option, value] : (*known)["defaults"]) made.options.field(option) = value;
  } else {
    const size_t complaints = config_.problems().size();
    load(made, role, written_at);
    if (!has_required(made.options, made.about()["options"])) return nullptr;
    if (memo != nullptr && config_.problems().size() == complaints)
      memo->add(stamp, made.about(), made.options, table);
  }
  made.options.field("config_folder") = config_.folder(key);
  made.number = instances_.size();
  return &instances_.emplace_back(std::move(made));
}

void Wiring::load(Instance& instance, const std::string& role, const std::string& written_at) {
  const os::Step step(instance.key);
  const Plugin& plugin = load_plugin(instance.file);
  if (!plugin.about["role"].is(role)) {
    throw std::runtime_error(
        join(type_name(instance.file), " is not a ", role, "; move it to the pipeline's other list"));
  }
  for (const auto& [_, kind] : plugin.about["events"]) {
    if (event_kinds().has(kind.text())) continue;
    config_.complain(written_at, join(instance.key, " asks for the event \"", kind.text(),
                                      "\", which never comes; ", suggest(kind.text(), event_kinds())));
  }
  instance.description = &plugin.about;
  instance.options = options_of(config_[role + "s"][instance.name], plugin, instance.key);
}

std::string Wiring::find(const std::string& type, const std::string& key) const {
  return find_plugin(type, config_.folder(key + ".type"), key.starts_with("sinks."));
}

Suspect Wiring::suspect(const std::string& key) const {
  const size_t dot = key.find('.');
  return {key, files_.at(key), config_[key.substr(0, dot)][key.substr(dot + 1)], config_.folder(key)};
}

void Wiring::record_casualties() const {
  for (const auto& [key, fate] : casualties_) record_failure(key, "it " + fate);
}

void Wiring::record_failure(const std::string& key, const std::string& failure) const {
  if (files_.contains(key)) FaultRecord::add(suspect(key), failure);
}

Value Wiring::options_of(const Value& table, const Plugin& plugin, const std::string& key) {
  const Value& common = common_options(plugin.about["role"].is("sink"));
  if (table.null()) {  // as for most instances, and every hook would copy their descriptions in vain
    Value defaults = check_options(table, common, key, config_);
    for (const auto& [name, value] : check_options(table, plugin.about["options"], key, config_))
      defaults.field(name) = value;
    return defaults;
  }

  Value schema = common;
  for (const auto& [name, spec] : plugin.about["options"]) schema.field(name) = spec;

  // One table serves every system, so a key of another system's plugin is no mistake.
  const auto belongs_elsewhere = [&](const std::string& name) {
    for (const auto& [_, type] : table["type"]) {
      try {
        if (!load_plugin(find(type.text(), key)).about["options"][name].null()) return true;
      } catch (const std::runtime_error&) {
        continue;  // it need not be installed here
      }
    }
    return false;
  };
  for (const auto& [name, _] : table) {
    if (schema[name].null() && belongs_elsewhere(name)) schema.add(name, Value::table());
  }
  return check_options(table, schema, key, config_);
}

std::string Wiring::describe_failure(const Instance& instance, std::string_view what) const {
  const std::string place = instance.place.starts_with('<') ? "" : instance.place + ": ";
  return join(place, instance.key, ": ", what, ". To switch it off, set enabled = false under [",
              instance.key, "] in ", config_.path());
}

}  // namespace canary
