#include "handoff/store.hpp"

#include <algorithm>
#include <map>

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "model/id.hpp"
#include "os/system.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary::handoff {
namespace {

constexpr int record_version = 1;

std::string folder_of(const std::string& id) {
  return paths::handoffs() + "/" + id;
}

}  // namespace

bool Record::is_fresh() const {
  constexpr int64_t one_day = 86'400'000;
  return os::now() - time < one_day;
}

std::string note_path(const std::string& id) {
  return folder_of(id) + "/handoff.md";
}

std::string copy_path(const std::string& id) {
  return folder_of(id) + "/transcript.jsonl";
}

std::string record_path(const std::string& id) {
  return folder_of(id) + "/handoff.json";
}

std::optional<Record> load(const std::string& id) {
  const Value stored = is_id(id) ? load_stored(record_path(id), record_version) : Value();
  if (stored["time"].null()) return std::nullopt;
  auto record = from_value<Record>(stored);
  record.id = id;
  return record;
}

void save(const Record& record) {
  save_stored(record_path(record.id), record_version, to_value(record));
}

std::vector<std::string> all() {
  std::multimap<int64_t, std::string, std::greater<>> by_time;
  for (const std::string& folder : os::list_folder(paths::handoffs())) {
    const std::string id = os::name_of(folder);
    const auto record = load(id);
    if (record || (is_uuid(id) && !files_of(id).empty())) by_time.emplace(record ? record->time : 0, id);
  }
  const auto ids = std::views::values(by_time);
  return {ids.begin(), ids.end()};
}

std::vector<std::string> files_of(const std::string& id) {
  std::vector<std::string> files = os::list_folder(folder_of(id));
  std::erase_if(files, [](const std::string& path) {
    return !text::is_among(
        os::name_of(os::without_draft_ending(path)),
        "handoff.md handoff.json transcript.jsonl transcript.jsonl.old transcript.jsonl.part .lock");
  });
  return files;
}

void drop(const std::string& id) {
  for (const std::string& path : files_of(id)) os::remove_file(path);
  os::remove_if_empty(folder_of(id));
}

}  // namespace canary::handoff
