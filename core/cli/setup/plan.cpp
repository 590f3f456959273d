#include "cli/setup/plan.hpp"

#include "cli/console.hpp"
#include "cli/setup/backups.hpp"
#include "cli/setup/empty_folders.hpp"
#include "clients/command_words.hpp"
#include "config/paths.hpp"
#include "config/program.hpp"
#include "config/stored.hpp"
#include "config/trust.hpp"

namespace canary::cli {
namespace {

constexpr int record_version = 1;

std::string records_path(const std::string& home = paths::home()) {
  return paths::data(home) + "/installs.json";
}

Value load_records(const std::string& home = paths::home()) {
  return load_stored(records_path(home), record_version)["settings"];
}

std::string settings_file(const Installer& installer, Scope scope, const std::string& project) {
  const auto files = installer.settings_files(project);
  if (static_cast<size_t>(scope) < files.size()) return files[static_cast<size_t>(scope)];
  throw std::runtime_error(text::format(
      "{} has no settings file that stays on this machine; use --project or --global", installer.title()));
}

void hand_down(const Value& record, const std::string& config, Value& heir) {
  Value notes = record["config"];
  for (const auto& [_, note] : heir["config"]) notes.push(note);
  heir.field("config") = notes;
  if (record["created"].has(config)) heir.field("created").push(config);
}

void tell_backup(const std::string& backup) {
  if (!backup.empty()) print("The old file is kept as " + backup);
}

}  // namespace

std::string record_damage() {
  if (!os::file_info(records_path()) || !load_stored(records_path(), record_version).null()) return "";
  return records_path() +
         ":1: this record of what `canary install` changed is damaged, so `uninstall` takes out " +
         "only the hooks and the status line. Look over your settings and instruction files, then delete it";
}

Plan::Plan(const Client& client, Scope scope)
    : installer(client.installer()),
      project(scope == Scope::global ? "" : os::real_path(".")),
      settings(installer.open(settings_file(installer, scope, project))),
      config(project.empty() ? paths::config() : paths::project_config(project)),
      memory(installer.instruction_places(project).usual),
      rule_file(installer.instruction_places(project).spare),
      record(load_records()[settings.path()]),
      program(program::lasting_path()) {
  if (record.null())
    record = Value::table({{"empty", settings.empty_containers()}, {"created", Value::list()}});
}

std::string Plan::command(const char* subcommand) const {
  return text::format("{} {}", program_word(program), subcommand);
}

void Plan::step(const std::string& what, const std::function<void()>& change) {
  const auto texts = [&] { return std::array{settings.text(), config.text, memory.text, rule_file.text}; };
  const auto before = texts();
  const SettingsFile old = settings;
  change();
  if (settings.root() == old.root()) settings = old;  // Undoing and redoing may have moved a key.
  if (texts() != before) steps_.push_back(what);
}

void Plan::first(const std::string& what, std::function<void()> action) {
  if (!what.empty()) steps_.push_back(what);
  first_actions_.push_back(std::move(action));
}

void Plan::later(const std::string& what, std::function<void()> action) {
  if (!what.empty()) steps_.push_back(what);
  later_actions_.push_back(std::move(action));
}

bool Plan::others_have(const char* part) const {
  for (const auto& [path, other] : load_records()) {
    if (path != settings.path() && !other[part].null()) return true;
  }
  return false;
}

bool Plan::other_has(const std::string& settings_path, const char* part) {
  return !load_records()[settings_path][part].null();
}

bool Plan::carry_out(const SetupOptions& options) {
  for (const auto& what : steps_) print("  - " + text::replace(what, "\n", "\n    "));
  if (options.dry_run || (!options.yes && !confirm("Go ahead?"))) {
    print("Nothing was changed.");
    return false;
  }
  for (const auto& action : first_actions_) action();

  const auto note_new = [&](const std::string& path, bool made) {
    if (made && !record["created"].has(path)) record.field("created").push(path);
  };
  note_new(settings.path(), !settings.existed() && settings.changed());
  for (const TextFile* file : {&config, &memory, &rule_file})
    note_new(file->path, !file->original && file->changed());

  // Whenever this is cut short, the record covers all that is in the files.
  const bool leaving = record["leaving"].flag();
  if (!leaving) save_record();
  save_files();
  if (leaving) save_record();
  for (const auto& action : later_actions_) action();
  return true;
}

void Plan::save_files() {
  const auto remove_if_ours = [&](const std::string& path, bool empty) {
    if (!empty || !record["created"].has(path) || os::is_link(path) || !os::remove_file(path)) return false;
    remove_empty_folders_above(path);
    return true;
  };
  const auto stem_for = [&](const std::string& path, bool existed) {
    return existed ? backup_stem(path, !project.empty()) : path;
  };
  const bool trusted = !config.original || is_trusted(config.path, as_text(config.original.value_or("")));
  for (const TextFile* file : {&config, &memory, &rule_file}) {
    if (!file->changed() || remove_if_ours(file->path, file->text.empty())) continue;
    tell_backup(os::replace_user_file(file->path, file->original, file->text,
                                      stem_for(file->path, file->original.has_value())));
  }
  if (!project.empty() && config.changed() && !config.text.empty()) {
    trusted ? trust(config.path, as_text(config.text))
            : print(config.path + ": the change waits until you read the file and run `canary trust`.");
  }
  // Otherwise the old text would hold again as soon as the project has a new config.
  if (!project.empty() && config.changed() && config.text.empty()) distrust(config.path);
  if (settings.changed() && !remove_if_ours(settings.path(), settings.root().size() == 0))
    tell_backup(settings.save(stem_for(settings.path(), settings.existed())));
}

void Plan::save_record() const {
  Value records = load_records();
  if (record["leaving"].flag() && records[settings.path()].null()) return;
  if (record["heir"].is_text()) hand_down(record, config.path, records.field(record["heir"].text()));
  records.field(settings.path()) = record;
  if (record["leaving"].flag()) records.remove(settings.path());
  save_stored(records_path(), record_version, Value::table({{"settings", records}}));
}

Value recorded(const char* part) {
  for (const auto& [_, record] : load_records()) {
    if (!record[part].null()) return record[part];
  }
  return {};
}

std::vector<std::string> installed_in(const std::string& home) {
  std::vector<std::string> paths;
  for (const auto& [path, _] : load_records(home)) paths.push_back(path);
  return paths;
}

}  // namespace canary::cli
