// canary.toml, merged over what it extends.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "config/toml.hpp"
#include "model/problem.hpp"
#include "util/value.hpp"

namespace canary {

// It describes the keys outside any table, as a plugin describes its options.
const Value& top_level_options();

// It lists what `extends` can name.
Value base_names();

// Where a key is written.
struct Place {
  std::string file;
  int line = 1;
  bool built_in = false;
};

struct Pack;
struct PackFile;
struct PlainRules;
struct ProjectFile;

class Config {
 public:
  using Texts = std::map<std::string, std::string>;  // It has the text of each file.

  // These never throw. What is wrong goes into problems(), and the rest stays usable.
  static Config load();  // It reads the user's file, or else the built-in default.
  static Config load(const std::string& path);
  // The project's files go on top, as far as they are trusted or only add rules. `project` is a real path.
  static Config for_project(const std::string& project);

  // It is the same, with the user's `file` on top, if there is one.
  static Config for_scan(const std::string& project, const std::string& file, bool with_review);
  // It is the project's config as it would be if the user had added this pack.
  static Config with_pack(const std::string& project, Pack pack);
  // It loads the project again, with these texts in place of their files. The files' faults are still told.
  Config with_stand_ins(const std::string& project, Texts stand_ins) const;

  const Value& operator[](std::string_view key) const { return root_[key]; }
  const std::string& path() const { return path_; }

  const Texts& texts() const { return texts_; }
  bool has_parsed(const std::string& path) const { return !unparsed_.contains(path); }
  std::vector<Problem> faults_in(const std::string& path) const;  // They are slips in what the file says.

  // These take a dotted key. If that is not written anywhere, its nearest parent counts.
  Place place(std::string key) const;
  std::string folder(const std::string& key) const;  // A relative path in that key starts from here.

  bool is_projects(const std::string& key) const { return !place(key).built_in && place(key).file != path_; }
  // The key is that of a whole table, such as "detectors.NAME".
  bool is_from_pack(const std::string& key) const { return packs_keys_.contains(key); }

  // It records a problem at the place of a dotted key. `instance` names the detector or sink that has failed.
  void add_problem(const std::string& key, std::string what, std::string instance = "",
                   std::string meanwhile = "");
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  static void merge(Value& base, Value over);
  void load_all(const std::string& project);
  void add_files(const std::string& project);
  std::string read(const std::string& path);
  void add_user_file(const std::string& path, bool required);
  void add_project(const std::string& project);
  void collect_rules(const ProjectFile& file, PlainRules& added);
  void add_project_rules(const PlainRules& added, const std::string& path);
  void add_packs(const std::vector<Pack>& stored);
  void add_packs_but(const std::string& name);
  const Pack* pinned_pack(const std::string& name, const std::string& commit,
                          const std::vector<Pack>& stored);
  void add_pack(const Pack& pack, const Value& usual_sinks);
  // These take a table's name as the pack has `written` it, and the `name` that it gets here.
  void require_free(const PackFile& file, const std::string& section, const std::string& written,
                    const std::string& name) const;
  void add_packs_table(const PackFile& file, const std::string& section, const std::string& written,
                       const std::string& name);
  // If the step fails, this records a problem with the file and gives false.
  bool attempt(const std::string& path, const std::function<void()>& step, std::string_view meanwhile);
  void add_layer(std::string_view text, const std::string& file, bool built_in,
                 const char* implied = "default");
  void add_tests(const Value& tests, const std::string& file, const KeyLines& lines);
  void add_base(const std::string& name, const Place& asked_at);
  void check_top_level();

  std::string path_;
  Texts texts_;
  Texts stand_ins_;
  std::set<std::string> unparsed_;
  Value root_ = Value::table();
  std::map<std::string, Place> places_;
  std::set<std::string> packs_keys_;
  std::vector<std::string> bases_;
  std::vector<Problem> problems_;
};

}  // namespace canary
