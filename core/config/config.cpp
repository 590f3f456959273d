#include "config/config.hpp"

#include "config/built_in.hpp"
#include "config/catalogue.hpp"
#include "config/options.hpp"
#include "config/pack_store.hpp"
#include "config/paths.hpp"
#include "config/read_text.hpp"
#include "config/toml.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr std::string_view preset_folder = "config/presets/";

}  // namespace

void Config::merge(Value& base, Value over) {
  if (!base.is_table() || !over.is_table()) {
    base = std::move(over);
    return;
  }
  for (const auto& [key, _] : over) merge(base.field(key), std::move(over.field(key)));
}

Value base_names() {
  Value names = Value::list({"default", "none"});
  for (auto [path, _] : built_in_files()) {
    if (!path.starts_with(preset_folder)) continue;
    path.remove_prefix(preset_folder.size());
    names.push(path.substr(0, path.rfind('.')));
  }
  return names;
}

const Value& top_level_options() {
  static const Value options = parse_json(built_in("config/top_level.json")).value_or(Value());
  return options;
}

Config Config::load() {
  return for_project("");
}

Config Config::load(const std::string& path) {
  Config config;
  config.add_user_file(path, true);
  // Any other file stands alone, with only the packs that it names.
  const bool is_users = os::real_path(path) == os::real_path(paths::config());
  std::vector<Pack> packs = stored_packs(false);
  for (Pack& pack : packs) pack.is_pinned = pack.is_pinned || !is_users;
  config.add_packs(packs);
  config.check_top_level();
  return config;
}

Config Config::for_project(const std::string& project) {
  Config config;
  config.load_all(project);
  config.check_top_level();
  return config;
}

Config Config::for_scan(const std::string& project, const std::string& file, bool with_review) {
  Config config;
  config.add_files(project);
  if (!file.empty())
    config.attempt(file, [&] { config.add_layer(config.read(file), file, false, "none"); }, "it is ignored");
  // An author tries a pack's next version in place of the one that they have added.
  config.add_packs_but(config["pack"]["name"].text());
  if (with_review) {
    config.add_layer(
        "detectors.review.enabled = true\npipelines.review = {enabled = true, detectors = ['review']}",
        "<built-in default>", true, "none");
  }
  config.check_top_level();
  return config;
}

Config Config::with_pack(const std::string& project, Pack pack) {
  Config config;
  config.add_files(project);
  config.add_packs_but(pack.name);
  config.root_.remove("packs");
  pack.is_pinned = false;
  config.add_packs({std::move(pack)});
  return config;
}

Config Config::with_stand_ins(const std::string& project, Texts stand_ins) const {
  Config config;
  config.stand_ins_ = std::move(stand_ins);
  for (const auto& [path, _] : config.stand_ins_) {
    for (Problem& fault : faults_in(path)) {
      fault.meanwhile = "; until that is mended, the last good version of this file holds";
      config.problems_.push_back(std::move(fault));
    }
  }
  config.load_all(project);
  config.check_top_level();
  return config;
}

void Config::load_all(const std::string& project) {
  add_files(project);
  add_packs(stored_packs(false));
}

void Config::add_files(const std::string& project) {
  add_user_file(paths::config(), !os::variable("CANARY_CONFIG").empty());
  if (!project.empty()) add_project(project);
}

std::string Config::read(const std::string& path) {
  std::string& text = texts_[path];
  const auto found = stand_ins_.contains(path) ? stand_ins_.at(path) : read_text(path, os::megabyte);
  if (!found)
    throw std::runtime_error(os::is_link(path) ? "this link leads to no file" : "there is no such file");
  return text = *found;
}

std::vector<Problem> Config::faults_in(const std::string& path) const {
  std::vector<Problem> faults;
  std::ranges::copy_if(problems_, std::back_inserter(faults),
                       [&](const Problem& problem) { return problem.file == path && problem.key.empty(); });
  return faults;
}

void Config::add_user_file(const std::string& path, bool required) {
  path_ = path;
  const auto add = [&] { add_layer(read(path), path, false); };
  const bool present = required || os::file_info(path) || os::is_link(path);
  if (!present || !attempt(path, add, "the built-in default is used")) add_base("default", {path});
}

bool Config::attempt(const std::string& path, const std::function<void()>& step, std::string_view meanwhile) {
  const std::string until = text::format("; until then {}", meanwhile);
  try {
    step();
    return true;
  } catch (const TomlError& error) {
    problems_.push_back({path, error.line, text::format("{}. Fix the TOML there", error.what()), "", until});
  } catch (const std::runtime_error& error) {
    problems_.push_back({path, 1, text::format("{}. Fix the file or its path", error.what()), "", until});
  }
  unparsed_.insert(path);
  return false;
}

void Config::add_layer(std::string_view text, const std::string& file, bool built_in, const char* implied) {
  KeyLines lines;
  Value layer = parse_toml(text, &lines);
  const Value extends = layer["extends"].null() ? Value(implied) : layer["extends"];
  const Place asked_at{file, lines["extends"]};
  for (const auto& [_, base] : extends.is_list() ? extends : Value::list({extends})) {
    add_base(base.text(), asked_at);
  }
  layer.remove("extends");
  if (file != path_ && !layer["model"].null()) {
    problems_.push_back({file, lines["model"],
                         "only your own config can choose the model; move [model] to " + path_, "model"});
    layer.remove("model");
  }
  if (layer["tests"].is_list()) {
    add_tests(layer["tests"], file, lines);
    layer.remove("tests");
  }
  for (const auto& [key, line] : lines) {
    if (!key.starts_with("tests.") || !layer["tests"].null()) places_[key] = {file, line, built_in};
  }
  merge(root_, std::move(layer));
}

// The tests of all files add up.
void Config::add_tests(const Value& tests, const std::string& file, const KeyLines& lines) {
  for (size_t i = 0; i < tests.size(); ++i) {
    const std::string written = text::format("tests.{}", i);
    const std::string key = text::format("tests.{}", root_["tests"].size());
    for (auto each = lines.lower_bound(written);
         each != lines.end() && (each->first + ".").starts_with(written + "."); ++each)
      places_[key + each->first.substr(written.size())] = {file, each->second};
    root_.field("tests").push(tests.at(i));
  }
}

void Config::add_base(const std::string& name, const Place& asked_at) {
  // A base comes in once, or the second of two presets would bring the default back over the first.
  if (name == "none" || std::ranges::find(bases_, name) != bases_.end()) return;
  const auto text =
      built_in(name == "default" ? "config/canary.toml" : text::format("{}{}.toml", preset_folder, name));
  if (text.empty()) {
    problems_.push_back({asked_at.file, asked_at.line,
                         text::format("cannot extend \"{}\"; {}", name, suggest(name, base_names()))});
    return add_base("default", asked_at);
  }
  bases_.push_back(name);
  add_layer(text, text::format("<built-in {}>", name), true);
}

void Config::check_top_level() {
  root_ = check_options(root_, top_level_options(), "", *this);
  const Value& language = root_["language"];
  if (language.is("auto") || languages().has(language.text())) return;
  add_problem("language", text::format("there is no language \"{}\"; choose from: auto, {}", language.text(),
                                       text::listed(languages())));
  root_.field("language") = "auto";
}

Place Config::place(std::string key) const {
  for (; !key.empty(); key.resize(key.rfind('.') == std::string::npos ? 0 : key.rfind('.'))) {
    if (const auto found = places_.find(key); found != places_.end()) return found->second;
  }
  return {path_, 1, false};
}

std::string Config::folder(const std::string& key) const {
  const Place found = place(key);
  const std::string folder = os::parent_of(found.built_in ? path_ : found.file);
  return pathname::is_absolute(folder) ? folder : os::real_path(folder);
}

void Config::add_problem(const std::string& key, std::string what, std::string instance,
                         std::string meanwhile) {
  const Place at = place(key);
  problems_.push_back({at.file, at.line, std::move(what), std::move(instance), std::move(meanwhile)});
}

}  // namespace canary
