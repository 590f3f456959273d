#include "clients/settings_file.hpp"

#include "clients/command_words.hpp"
#include "model/problem.hpp"
#include "os/files.hpp"
#include "util/encoding.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

JsonDocument parse(const std::string& path, const std::string& text, Comments comments) {
  try {
    return JsonDocument(text, comments);
  } catch (const JsonError& error) {
    throw Refusal({path, error.line, error.what()});
  }
}

JsonDocument::Path child(JsonDocument::Path path, size_t index) {
  path.push_back(index);
  return path;
}

}  // namespace

SettingsFile::SettingsFile(std::string path, Comments comments)
    : path_(std::move(path)),
      original_(os::read_file(path_, 16 * os::megabyte)),
      start_(text::trim(original_.value_or("")).empty() ? "{}\n" : original_.value_or("")),
      document_(parse(path_, start_, comments)) {
  const auto hooks = document_.find({}, "hooks");
  if (!hooks) return;
  require(*hooks, Value::Type::table, "\"hooks\" must be an object of events");
  for (size_t event = 0; event < document_.at(*hooks).size(); ++event) {
    require(child(*hooks, event), Value::Type::list, "an event's hooks must be a list in [ ]");
  }
}

void SettingsFile::require(const Path& path, Value::Type type, std::string_view shape) const {
  if (document_.at(path).type() != type) throw Refusal({path_, document_.line(path), std::string(shape)});
}

// Each path is: "hooks", event, group, "hooks", entry.
std::vector<SettingsFile::Path> SettingsFile::commands(const std::function<bool(const std::string&)>& matches,
                                                       const std::string& only) const {
  std::vector<Path> found;
  const auto hooks = document_.find({}, "hooks");
  for (size_t event = 0; hooks && event < document_.at(*hooks).size(); ++event) {
    if (!only.empty() && document_.at(*hooks).member(event).key != only) continue;
    const Path groups = child(*hooks, event);
    for (size_t group = 0; group < document_.at(groups).size(); ++group) {
      const auto entries = document_.find(child(groups, group), "hooks");
      for (size_t entry = 0; entries && entry < document_.at(*entries).size(); ++entry) {
        if (matches(document_.at(*entries).at(entry)["command"].text()))
          found.push_back(child(*entries, entry));
      }
    }
  }
  return found;
}

void SettingsFile::wire(const Value& events, const std::string& command) {
  for (const auto& [event, shape] : events) {
    Value entry = shape;
    entry.field("command") = command;
    wire_event(event, entry);
  }
}

void SettingsFile::wire_event(const std::string& event, const Value& entry) {
  const std::string& command = entry["command"].text();
  auto hooks = document_.find({}, "hooks");
  if (!hooks) hooks = document_.append({}, "hooks", Value::table());
  auto groups = document_.find(*hooks, event);
  if (!groups) groups = document_.append(*hooks, event, Value::list());

  const auto ours = [&] { return commands(is_canary_hook, event); };
  if (ours().empty()) document_.append(*groups, "", Value::table({{"hooks", Value::list({entry})}}));
  for (const Path& path : ours()) {
    const auto text = document_.find(path, "command");
    if (text && !document_.at(*text).is(command)) document_.replace(*text, command);
  }
}

int SettingsFile::unwire(const std::function<bool(const std::string&)>& matches, const Value& keep,
                         const std::string& only) {
  int count = 0;
  for (auto found = commands(matches, only); !found.empty(); found = commands(matches, only), ++count) {
    Path path = found.back();
    const auto only_child = [&] { return document_.at({path.begin(), path.end() - 1}).size() == 1; };
    const std::string event = document_.at({path[0]}).member(path[1]).key;
    if (only_child()) path.resize(3);
    if (path.size() == 3 && only_child() && !keep.has(event)) path.resize(2);
    if (path.size() == 2 && only_child() && !keep.has("hooks")) path.resize(1);
    document_.erase(path);
  }
  return count;
}

Value SettingsFile::set(const std::string& parent, const std::string& key, const Value& value) {
  const auto existing = parent.empty() ? std::optional(Path()) : document_.find({}, parent);
  const Path table = existing ? *existing : document_.append({}, parent, Value::table());
  require(table, Value::Type::table, text::format("\"{}\" must be an object in {{ }}", parent));
  Value note = Value::table({{"parent", parent}, {"key", key}, {"value", value}, {"made_parent", !existing}});
  if (const auto old = document_.find(table, key)) {
    note.add("was", Value::list({document_.at(*old)}));  // It is a list, since the value may have been null.
    document_.replace(*old, value);
  } else {
    document_.append(table, key, value);
  }
  return note;
}

void SettingsFile::unset(const Value& note) {
  const auto table =
      note["parent"].is("") ? std::optional(Path()) : document_.find({}, note["parent"].text());
  if (!table) return;
  const auto path = document_.find(*table, note["key"].text());
  if (!path || document_.at(*path) != note["value"]) return;
  if (note["was"].is_list()) return document_.replace(*path, note["was"].at(0));
  document_.erase(note["made_parent"].flag() && document_.at(*table).size() == 1 ? *table : *path);
}

void SettingsFile::unset_all(const Value& notes) {
  for (size_t i = notes.size(); i-- > 0;) unset(notes.at(i));
}

bool SettingsFile::has_other_value(const Value& note) const {
  const Value& now = (note["parent"].is("") ? root() : root()[note["parent"].text()])[note["key"].text()];
  return !now.null() && now != note["value"];
}

void SettingsFile::remove(const std::string& key) {
  if (const auto path = document_.find({}, key)) document_.erase(*path);
}

Value SettingsFile::empty_containers() const {
  Value names = Value::list();
  if (root()["hooks"].is_table() && root()["hooks"].size() == 0) names.push("hooks");
  for (const auto& [event, groups] : root()["hooks"]) {
    if (groups.size() == 0) names.push(event);
  }
  return names;
}

std::string SettingsFile::save(const std::string& backup_stem) const {
  return os::replace_user_file(path_, original_, text(), backup_stem);
}

std::optional<CanaryCommand> parse_canary_command(const std::string& command, std::string_view subcommand) {
  // The program is one word, quoted or not, that ends in the program's name. A longer script is the user's
  // own.
  const std::string program = R"(((?:[^\s'";&|]*/)?canary|'(?:[^']|'\\'')*/canary'|"[^"]*/canary")"
                              R"(|(?:(?:[^\s'";&|]|"[^"]*"|'[^']*')*/)?canary\.exe|"[^"]*[/\\]canary\.exe"))";
  const std::string wrap =
      R"((?: --every (\d+))?(?: --wrap ([\w/.+-]+|'(?:[^']++|'\\'')*+')| --wrap-encoded ([\w.%]+))?)";
  const std::string client = R"((?: --client \w+(?: 2>/dev/null \|\| true|; exit 0)?)?)";
  const std::string& options = subcommand == "hook" ? client : wrap;
  const Value parts = first_match(text::format("^{} {}{}$", program, subcommand, options), command);
  if (parts.null()) return std::nullopt;
  const std::string wraps = unquoted(parts.at(3).text()) + percent_decoded(parts.at(4).text());
  return CanaryCommand{unquoted(parts.at(1).text()), wraps, parts.at(2).text()};
}

bool is_canary_hook(const std::string& command) {
  return text::contains(command, " hook") && parse_canary_command(command, "hook");
}

}  // namespace canary
