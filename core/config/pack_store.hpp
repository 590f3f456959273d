// The packs that have been fetched. Each has a record, and a folder of files beside that.
#pragma once

#include <string>
#include <vector>

namespace canary {

struct Pack {
  std::string name = {};
  std::string description = {};
  std::string source = {};
  std::string commit = {};  // It is "" for a folder whose files are no commit's.
  std::string folder = {};  // It is "" if the record is damaged.
  bool is_pinned = false;   // It runs only where a config names it with this commit.
  bool with_sinks = false;  // The user has asked for its sinks.
  // These paths start at the folder. The first came from the source, and the second from the build.
  std::vector<std::string> files = {};
  std::vector<std::string> built = {};

  std::string config() const { return folder + "/canary.toml"; }
  std::string record() const;
};

// They are in name order. A hook has no use for the lists of files.
std::vector<Pack> stored_packs(bool with_files = true);

// It copies the pack from its present folder, and puts it in force in one step.
void store_pack(const Pack& pack);

// These delete only what the record lists. They give false if something else keeps the folder there.
bool remove_pack(const Pack& pack);
bool remove_files_of(const Pack& pack);

void copy_files(const std::vector<std::string>& files, const std::string& from, const std::string& to);

}  // namespace canary
