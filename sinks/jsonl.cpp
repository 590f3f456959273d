// This sink keeps a log of findings for other programs to read.
#include <cstdlib>
#include <filesystem>

#include "record.hpp"

namespace {

using namespace canary;

struct Jsonl : typed::Sink {
  static constexpr About about{
      .name = "jsonl", .help = "Appends each finding to a file, as a line of JSON.", .speaks = true};

  std::string_view path = option("path", "",
                                 "Write to this file. A relative path starts at the config's folder. If it "
                                 "is empty, the file is ~/.claude/canary/findings.jsonl.");
  // The host applies this option to every sink. It is declared here to change its default.
  bool while_muted = option("while_muted", true, "Also record the findings that `canary mute` silences.");

  // The file is opened for each line, so a log collector may rotate it at any time.
  void deliver(typed::Finding finding) const {
    append_file(file(), std::string(to_json(record_of(finding, session))) + "\n");
  }

  std::string file() const {
    const char* home = std::getenv("HOME");
    if (path.empty()) return std::string(session.data()) + "/findings.jsonl";
    if (path.starts_with("~/") && home != nullptr) return std::string(home).append(path.substr(1));
    return std::filesystem::path(config_folder()) / path;
  }
};

}  // namespace

CANARY_PLUGIN(Jsonl)
