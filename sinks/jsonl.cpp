// This sink keeps a log of findings for other programs to read.
#include "record.hpp"

namespace {

using namespace canary;

struct Jsonl : Sink {
  static constexpr About about{.name = "jsonl",
                               .help = "Appends each finding to a file, as a line of JSON.",
                               .events = "session_end",
                               .speaks = true};

  std::string_view path = option("path", "",
                                 "Write to this file. A relative path starts at the config's folder. If it "
                                 "is empty, the file is ~/.claude/canary/findings.jsonl.");
  // The host applies this option to every sink. It is declared here to change its default.
  bool while_muted = option("while_muted", true, "Also record the findings that `canary mute` silences.");

  // The file is opened for each line, so a log collector may rotate it at any time.
  void append(View record) const { append_file(file(), std::string(to_json(record)) + "\n"); }
  void deliver(typed::Finding finding) const { append(record_of(finding, session)); }
  void handle() const {
    if (wants_summary(options)) append(summary_of(event, session));
  }

  std::string file() const {
    if (path.empty()) return std::string(session.data()) + "/findings.jsonl";
    const std::string whole = pathname::normal(path);
    if (whole.starts_with("~/") && !home_folder().empty())
      return pathname::from(home_folder(), whole.substr(2));
    return pathname::from(config_folder(), whole);
  }
};

}  // namespace

CANARY_PLUGIN(Jsonl)
