#include "config/pack_store.hpp"

#include <set>

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "os/system.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr int pack_version = 1;
constexpr std::string_view record_ending = ".pack.json";
constexpr auto keys_without_files =
    std::to_array<std::string_view>({"version", "description", "source", "commit", "folder", "with_sinks"});

// A record is NAME.pack.json, or NAME@COMMIT.pack.json for a pinned pack.
Pack read_record(const std::string& path, bool with_files) {
  const Value record =
      with_files ? load_stored(path, pack_version) : load_stored(path, pack_version, keys_without_files);
  const std::string stem = os::stem_of(os::stem_of(path));
  const size_t at = stem.find('@');
  const std::string& folder = record["folder"].text();
  return {.name = stem.substr(0, at),
          .description = record["description"].text(),
          .source = record["source"].text(),
          .commit = at == std::string::npos ? record["commit"].text() : stem.substr(at + 1),
          .folder = folder.empty() ? "" : paths::packs() + "/" + folder,
          .is_pinned = at != std::string::npos,
          .with_sinks = record["with_sinks"].flag(),
          .files = from_value<std::vector<std::string>>(record["files"]),
          .built = from_value<std::vector<std::string>>(record["built"])};
}

}  // namespace

std::string Pack::record() const {
  return text::format("{}/{}{}{}", paths::packs(), name, is_pinned ? "@" + commit : "", record_ending);
}

std::vector<Pack> stored_packs(bool with_files) {
  std::vector<Pack> packs;
  for (const std::string& path : os::list_folder(paths::packs())) {
    if (path.ends_with(record_ending)) packs.push_back(read_record(path, with_files));
  }
  return packs;
}

void copy_files(const std::vector<std::string>& files, const std::string& from, const std::string& to) {
  for (const std::string& file : files) {
    os::make_folder(os::parent_of(pathname::from(to, file)));
    os::copy_file(pathname::from(from, file), pathname::from(to, file));
  }
}

// Each version has a new folder, so no hook ever meets a mixture of two.
void store_pack(const Pack& pack) {
  const std::string folder = text::format("{}/{}-{}", paths::packs(), pack.name, os::random_hex(4));
  try {
    copy_files(pack.files, pack.folder, folder);
    copy_files(pack.built, pack.folder, folder);
    save_stored(pack.record(), pack_version,
                Value::table({{"description", pack.description},
                              {"source", pack.source},
                              {"commit", pack.commit},
                              {"folder", os::name_of(folder)},
                              {"with_sinks", pack.with_sinks},
                              {"files", to_value(pack.files)},
                              {"built", to_value(pack.built)}}));
  } catch (const std::runtime_error&) {
    os::try_remove_all(folder);
    os::remove_if_empty(paths::packs());
    throw;
  }
}

bool remove_files_of(const Pack& pack) {
  if (!os::is_folder(pack.folder)) return true;
  const std::string top = pathname::from(os::real_path(paths::packs()), os::name_of(pack.folder));
  std::set<std::string, std::greater<>> folders{top};  // The deepest come first.
  for (const auto* list : {&pack.files, &pack.built}) {
    for (const std::string& file : *list) {
      const std::string path = pathname::from(top, file);
      // An author may have put a link to their own working copy here.
      if (!pathname::is_within(os::real_path(path), top) || os::is_folder(path)) continue;
      os::remove_file(path);
      if (file.ends_with(".py")) os::remove_all(os::parent_of(path) + "/__pycache__");
      for (std::string above = os::parent_of(path); above.size() > top.size(); above = os::parent_of(above))
        folders.insert(above);
    }
  }
  for (const std::string& folder : folders) os::remove_if_empty(folder);
  return !os::is_folder(top);
}

bool remove_pack(const Pack& pack) {
  const bool is_gone = remove_files_of(pack);
  os::remove_file(pack.record());
  os::remove_if_empty(paths::packs());
  return is_gone;
}

}  // namespace canary
