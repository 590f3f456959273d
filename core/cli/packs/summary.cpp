#include "cli/packs/summary.hpp"

#include <algorithm>
#include <set>

#include "config/toml_writing.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// No text of a pack's may start a line of its own, and none may be cut short.
std::string inline_text(std::string_view given) {
  return text::replace(given, "\n", " ");
}

std::string describe_rules(const Value& rules) {
  std::string lines;
  for (const auto& [name, rule] : rules)
    lines += inline_text(text::format("  the rule {}: {}", name, toml_value(rule))) + "\n";
  return lines;
}

std::string describe_detector(const std::string& name, const Value& table) {
  if (holds_rules(name, table)) return describe_rules(table);
  std::string runs = toml_value(table["type"]);
  if (!table["command"].null())
    runs = (table["type"].is("exec") ? "" : runs + " ") + toml_value(table["command"]);
  const std::string sees =
      !table["type"].is("exec")
          ? "any event: your prompts, the model's replies, and each tool call with its result"
          : text::format("the events {}{}, and facts about the session, such as your prompts",
                         table["on"].null() ? "reply" : text::listed(table["on"]),
                         table["subagents"].flag() ? ", also those of subagents" : "");
  return text::format("  the detector {}: {}\n    It can see {}.\n{}", name, inline_text(runs),
                      inline_text(sees),
                      table["asks_model"].flag() ? "    " + note_on_asking(name) + "\n" : "");
}

std::optional<std::string> content_of(const Pack& pack, const std::string& file) {
  if (!std::ranges::binary_search(pack.files, file)) return std::nullopt;
  return os::read_file(pathname::from(pack.folder, file), 256 * os::megabyte);
}

}  // namespace

std::string heading_of(const Pack& pack) {
  return text::format("{} (pack){}{}\n  source: {}\n  commit: {}", pack.name,
                      pack.description.empty() ? "" : ": ", pack.description, inline_text(pack.source),
                      pack.commit.empty() ? "none, since these files are not committed" : pack.commit);
}

std::string powers_of(const Pack& pack, const PackFile& file) {
  std::string lines = "It would run:\n";
  if (os::file_info(pack.folder + "/CMakeLists.txt"))
    lines += "  CMake, to build it from its CMakeLists.txt\n";
  for (const auto& [name, table] : file["detectors"]) lines += describe_detector(name, table);
  for (const auto& [name, table] : file["sinks"]) {
    lines += text::format("  the sink {}: {}\n    It can see the findings of {}, and send them anywhere.\n",
                          name, inline_text(toml_value(table)),
                          table["inputs"].has("*")     ? "all your detectors"
                          : table["inputs"].size() > 0 ? inline_text(text::listed(table["inputs"]))
                                                       : "this pack");
  }
  if (file["detectors"].size() > 0)
    lines += "Its findings go to your usual sinks. One can also speak to the model, or stop a tool call.\n";
  return lines + "A pack's code runs with all your rights, so it can read your files and use the network.";
}

std::string note_on_asking(const std::string& detector) {
  return detector + " asks your model. That sends it parts of your sessions, at your cost.";
}

std::string difference(const Pack& earlier, const Pack& later, const std::string& scratch) {
  std::set<std::string> files(earlier.files.begin(), earlier.files.end());
  files.insert(later.files.begin(), later.files.end());
  std::string lines;
  std::vector<std::string> old_files;
  for (const std::string& file : files) {
    const auto before = content_of(earlier, file);
    const auto after = content_of(later, file);
    if (before) old_files.push_back(file);
    if (before == after) continue;
    lines += text::format("  {} {}\n",
                          !before ? "new:    "
                          : after ? "changed:"
                                  : "removed:",
                          inline_text(file));
  }
  if (lines.empty() || !os::find_program("git")) return lines;

  os::make_folder(scratch + "/old");
  copy_files(old_files, earlier.folder, scratch + "/old");
  const os::Exit diff = os::run({.arguments = {"git", "diff", "--no-index", "--no-prefix", "--no-color",
                                               "--no-ext-diff", "--no-textconv", "old", "new"},
                                 .timeout = 60'000,
                                 .folder = scratch});
  return lines + "\n  | " + text::replace(text::trim(diff.output), "\n", "\n  | ") + "\n";
}

}  // namespace canary::cli
