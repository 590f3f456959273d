#include "engine/wiring.hpp"

#include "config/keys.hpp"
#include "config/options.hpp"
#include "config/paths.hpp"
#include "config/toml.hpp"
#include "config/variables.hpp"
#include "os/files.hpp"
#include "plugins/messages.hpp"
#include "shell/shell.hpp"
#include "util/fields.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

bool is_off(const Value& table) {
  return table["enabled"].type() == Value::Type::boolean && !table["enabled"].flag();
}

bool only_switches_off(const Value& table) {
  return table.size() == 1 && is_off(table);
}

Value names_in_use(const std::string& section, const Config& config) {
  Value names = Value::list();
  for (const auto& [name, table] : config[section]) {
    if (!only_switches_off(table)) names.push(name);
  }
  for (const auto& [_, pipeline] : config["pipelines"]) {
    for (const auto& [unused, listed] : pipeline[section]) {
      if (!names.has(listed.text())) names.push(listed);
    }
  }
  return names;
}

// A table with only `enabled = false` is harmless, unless it was meant for a name that is nearly the same.
void check_switched_off(const std::string& section, Config& config) {
  Value names;
  for (const auto& [name, table] : config[section]) {
    if (!only_switches_off(table)) continue;
    if (names.null()) names = names_in_use(section, config);
    if (names.has(name) || !nearest(name, names)) continue;
    const std::string key = dotted(section, name);
    config.add_problem(key, text::format("{} switches nothing off; {}", key, suggest(name, names)));
  }
}

// It gives the plugin that a table asks for on this system, or "" for none.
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

Wiring::Wiring(Config& config, Scope scope, worker::Crashes crashes, Input input)
    : config_(config), crashes_(std::move(crashes)), input_(std::move(input)) {
  shell::use_own_wrappers(from_value<std::vector<std::string>>(config["wrappers"]));
  if (scope != Scope::detectors) strikes_.emplace();
  if (scope == Scope::hook) known_plugins_.emplace();
  const Value schema = pipeline_options();
  // A detector sees the findings of earlier ones, so those of a pack must not come before the user's.
  std::map<std::pair<bool, std::string>, const Value*> in_order;
  for (const auto& [name, table] : config["pipelines"]) {
    const std::string key = dotted("pipelines", name);
    in_order[{config.is_from_pack(key), key}] = &table;
  }

  for (const auto& [rank, table] : in_order) {
    if (is_off(*table)) continue;
    const std::string& key = rank.second;
    const Value lists = check_options(*table, schema, key, config);
    Pipeline& pipeline = pipelines_.emplace_back();
    pipeline.key = key;
    pipeline.detectors = resolve_list(Role::detector, lists["detectors"], key + ".detectors");
    if (scope != Scope::detectors) pipeline.sinks = resolve_list(Role::sink, lists["sinks"], key + ".sinks");
  }
  if (scope != Scope::detectors) subscribe_sinks();
  for (const char* section : {"pipelines", "detectors", "sinks"}) check_switched_off(section, config);
  if (known_plugins_) known_plugins_->save();
  // A table such as [detectors.rule.x] is in no pipeline, and would switch its guard off in silence.
  for (const auto& [name, table] : config["detectors"]) {
    if (scope == Scope::every_table || table["type"].null()) resolve({Role::detector, name, ""});
  }
  for (const auto& [name, _] : scope == Scope::every_table ? config["sinks"] : Value())
    resolve({Role::sink, name, ""});
  for (size_t i = 0; i < instances_.size(); ++i) instances_[i].number = i;
}

void Wiring::subscribe_sinks() {
  const auto use = [this](const Instance* sink) {
    if (std::ranges::count(sinks_in_use_, sink) == 0) sinks_in_use_.push_back(sink);
  };
  for (const Pipeline& pipeline : pipelines_) std::ranges::for_each(pipeline.sinks, use);
  for (const auto& [name, table] : config_["sinks"]) {
    const Value& inputs = table["inputs"];
    const Instance* sink = inputs.null() ? nullptr : resolve({Role::sink, name, dotted("sinks", name)});
    if (sink == nullptr || inputs.size() == 0) continue;
    use(sink);
    for (Instance& detector : instances_) {
      if (detector.role == Role::detector && (inputs.has("*") || inputs.has(detector.name)))
        detector.subscribers.push_back(sink);
    }
    const Value known = names_in_use("detectors", config_);
    for (const auto& [_, input] : inputs) {
      if (!input.is_text() || input.is("*") || known.has(input.text())) continue;
      config_.add_problem(
          dotted(dotted("sinks", name), "inputs"),
          text::format("there is no detector \"{}\"; {}", input.text(), suggest(input.text(), known)));
    }
  }
}

std::vector<const Instance*> Wiring::resolve_list(Role role, const Value& names,
                                                  const std::string& list_key) {
  std::vector<const Instance*> found;
  for (size_t i = 0; i < names.size(); ++i) {
    const Instance* instance = resolve({role, names.at(i).text(), dotted(list_key, std::to_string(i))});
    if (instance != nullptr) found.push_back(instance);
  }
  return found;
}

// Each name is looked at once, however often it is mentioned.
const Instance* Wiring::resolve(const Mention& mention) {
  const auto [known, is_new] = by_key_.try_emplace(mention.key);
  if (!is_new) return known->second;
  const Value& table = table_of(mention);
  if (is_off(table)) return nullptr;

  Instance* made = nullptr;
  try {
    made = create(mention);
  } catch (const std::runtime_error& error) {
    if (mention.role == Role::detector && dynamic_cast<const MissingPlugin*>(&error) != nullptr)
      missing_detectors_.push_back(config_.place(mention.listed_at));
    const bool has_plugin = versions_.contains(mention.key);
    const Value& tables = config_[mention.section];
    // Each input that one of canary's own detectors has missed is news.
    const bool is_news = has_plugin && versions_.at(mention.key).is_bundled &&
                         crashes_.contains(Instance::on_input(mention.key));
    const bool misspelt = table.null() && !has_plugin && nearest(mention.name, tables);
    config_.add_problem(written_at(mention),
                        misspelt ? text::format("there is no {} \"{}\"; {}", name_of(mention.role),
                                                mention.name, suggest(mention.name, tables))
                                 : text::format("{}: {}", mention.key, error.what()),
                        is_news      ? text::format("{} {}", mention.key, input_.print)
                        : has_plugin ? mention.key
                                     : "");
  }

  const std::string& spare = table["fallback"].text();
  const Instance* fallback = mention.role == Role::sink && !spare.empty()
                                 ? resolve({Role::sink, spare, mention.key + ".fallback"})
                                 : nullptr;
  if (made != nullptr) {
    made->fallback = fallback;
  } else if (fallback != nullptr) {
    // The fallback takes this sink's place, and keeps out what this sink would have kept out.
    made = &instances_.emplace_back(*fallback);
    if (enum_named<Severity>(table["min_severity"].text()))
      made->options.field("min_severity") = table["min_severity"];
  }
  return known->second = made;
}

// It gives null if the table asks for no plugin on this system, or lacks a required option.
Instance* Wiring::create(const Mention& mention) {
  const std::string& key = mention.key;
  const Value& table = table_of(mention);
  const std::string type = type_of(table, mention.name, key, config_);
  if (type.empty()) return nullptr;
  const std::string file = find_file(mention, type);
  const InstanceVersion& version =
      versions_.try_emplace(key, key, file, table, config_.folder(key)).first->second;
  require_fit_to_run(version);
  if (const auto warning = strikes_ ? strikes_->warning_of(version) : std::nullopt)
    config_.add_problem(written_at(mention), text::format("{}: {}", key, *warning), key);

  const auto add = [&](const Value& about, Value options) {
    for (const auto& [_, name] : about["variables"])
      fill_in_variables(options.field(name.text()), dotted(key, name.text()));
    // A pack's runner could make a failed run count as a pass for the user's own detectors.
    const bool is_packs = config_.is_from_pack(key);
    for (const auto& [name, runner] : options[about["runners"].text()]) {
      if (!is_packs) own_runners_.field(name) = runner;
    }
    for (const auto& [name, value] : table) {
      if (value.is_table() && !is_packs && config_.is_projects(dotted(key, name)))
        options.field("project_tables").push(name);
    }
    options.field("config_folder") = config_.folder(key);
    return &instances_.emplace_back(
        Instance{mention.role, mention.name, key, config_.place(written_at(mention)), file,
                 Description(about, table), std::move(options), version.is_bundled});
  };
  if (const Value* known = known_plugins_ ? known_plugins_->find(version.stamp) : nullptr) {
    Value options = table;
    for (const auto& [option, value] : (*known)["defaults"]) options.field(option) = value;
    return add((*known)["about"], std::move(options));
  }

  const size_t problems_before = config_.problems().size();
  const worker::RunningPlugin running(key);
  const Value& about = describe(mention, file);
  Value options = check_table(mention, about);
  if (!has_required(options, about["options"])) return nullptr;
  if (known_plugins_ && config_.problems().size() == problems_before)
    known_plugins_->add(version.stamp, about, options, table);
  return add(about, std::move(options));
}

void Wiring::require_fit_to_run(const InstanceVersion& version) const {
  for (const auto& crash : {crashes_.find(version.key), crashes_.find(Instance::on_input(version.key))}) {
    if (crash == crashes_.end()) continue;
    throw std::runtime_error(
        text::format("it {} and was left out. Mend the plugin, or set enabled = false under [{}]",
                     crash->second, version.key));
  }
  if (const auto why = strikes_ ? strikes_->why_set_aside(version, input_) : std::nullopt)
    throw std::runtime_error(*why);
}

// A project's config could send any of the user's variables to a server of its choice.
void Wiring::fill_in_variables(Value& option, const std::string& key) {
  for (size_t i = 0; i < option.size(); ++i)
    fill_in_variables(option.member(i).value, dotted(key, option.key_at(i)));
  if (!text::contains(option.text(), "${") || variables_in(option.text()).empty()) return;
  if (config_.is_projects(key) ||
      config_.is_projects(key.substr(0, key.find('.', key.find('.') + 1)) + ".url")) {
    throw std::runtime_error(
        text::format("a project's config cannot read {}, nor can a pack; set this sink up in {}",
                     variables_in(option.text()).front().in(option.text()), config_.path()));
  }
  option = with_variables(option.text(), key);
}

// It loads the plugin, and checks what the plugin says of itself.
const Value& Wiring::describe(const Mention& mention, const std::string& file) {
  const Value& about = load_plugin(file).about;
  if (!about["role"].is(name_of(mention.role))) {
    throw std::runtime_error(text::format("{} is not a {}; move it to the pipeline's other list",
                                          type_name(file), name_of(mention.role)));
  }
  if (os::parent_of(file) != paths::bundled_plugins()) check_messages(load_plugin(file));
  for (const auto& [_, kind] : about["events"]) {
    if (std::ranges::find(event_kinds, kind.text()) != event_kinds.end()) continue;
    config_.add_problem(written_at(mention),
                        text::format("{} asks for the event \"{}\", which never comes; {}", mention.key,
                                     kind.text(), suggest(kind.text(), to_value(event_kinds))));
  }
  return about;
}

// It gives the instance's options, with their defaults filled in.
Value Wiring::check_table(const Mention& mention, const Value& about) {
  const Value& table = table_of(mention);
  const Value& common = common_options(mention.role == Role::sink);
  if (table.null()) {  // Most instances have no table, and so only defaults.
    Value defaults = check_options(table, common, mention.key, config_);
    for (const auto& [name, value] : check_options(table, about["options"], mention.key, config_))
      defaults.field(name) = value;
    return defaults;
  }

  Value schema = common;
  for (const auto& [name, spec] : about["options"]) schema.field(name) = spec;

  // One table serves every system, so a key of another system's plugin is no mistake.
  const auto belongs_elsewhere = [&](const std::string& name) {
    for (const auto& [_, type] : table["type"]) {
      try {
        if (!load_plugin(find_file(mention, type.text())).about["options"][name].null()) return true;
      } catch (const std::runtime_error&) {
        continue;  // That plugin need not be installed here.
      }
    }
    return false;
  };
  for (const auto& [name, _] : table) {
    if (schema[name].null() && belongs_elsewhere(name)) schema.add(name, Value::table());
  }
  return check_options(table, schema, mention.key, config_);
}

std::string Wiring::find_file(const Mention& mention, const std::string& type) const {
  return find_plugin(type, config_.folder(mention.key + ".type"), mention.role == Role::sink);
}

// It gives the dotted key that the user should look at.
std::string Wiring::written_at(const Mention& mention) const {
  return table_of(mention).null() ? mention.listed_at : mention.key + ".type";
}

Problem Wiring::problem_in(const Instance& instance, std::string_view what) const {
  return {instance.place.built_in ? "" : instance.place.file, instance.place.line,
          text::format("{0}: {1}. To switch it off, set enabled = false under [{0}] in {2}", instance.key,
                       what, config_.path()),
          instance.key};
}

void Wiring::add_strike(const std::string& key, const std::string& what) const {
  if (const auto version = versions_.find(key); version != versions_.end() && !input_.session.empty())
    Strikes::add(version->second, input_, what);
}

void Wiring::add_strikes_for_crashes() const {
  for (const auto& [key, version] : versions_) {
    if (crashes_.contains(key)) Strikes::add(version, {}, "it " + crashes_.at(key));
    if (crashes_.contains(Instance::on_input(key)))
      add_strike(key, "it " + crashes_.at(Instance::on_input(key)));
  }
}

}  // namespace canary
