#include "config/pack_file.hpp"

#include "config/read_text.hpp"
#include "model/problem.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

// These report nothing to the user, and only help the detectors that come after them.
constexpr std::string_view filters = "tool_call_skip compact_detection";

[[noreturn]] void refuse(const PackFile& file, const std::string& key, const std::string& what) {
  throw Refusal({file.path, file.lines.contains(key) ? file.lines.at(key) : 1, what});
}

void check_top_keys(const PackFile& file) {
  for (const auto& [key, value] : file.content) {
    if (key == "tests" || (key == "extends" && (value.is("none") || value.is("default")))) continue;
    if (text::is_among(key, "pack detectors sinks pipelines") && value.is_table()) continue;
    refuse(file, key,
           text::format("a pack cannot set {}, since it may only add checks of its own; take that key out",
                        text::one_line(key, 60)));
  }
}

void check_tables(const PackFile& file, const std::string& section) {
  for (const auto& [name, table] : file[section]) {
    const std::string key = dotted(section, name);
    if (!is_plain_name(name)) refuse(file, key, "a name is a letter, then letters, digits, _ or -");
    if (!table["type"].null() || (section == "detectors" && holds_rules(name, table))) continue;
    refuse(
        file, key,
        text::format("a pack cannot change {}; take that table out, or give it a new name and a type", key));
  }
}

// A detector of the user's would misjudge events that reached it without its own pipeline's filters.
void check_pipelines(const PackFile& file) {
  for (const auto& [name, pipeline] : file["pipelines"]) {
    const std::string key = dotted("pipelines", name);
    bool has_own = false;
    for (const auto& [_, detector] : pipeline["detectors"]) {
      const bool is_own = !file["detectors"][detector.text()].null();
      has_own = has_own || is_own;
      if (is_own || text::is_among(detector.text(), filters)) continue;
      refuse(file, key + ".detectors",
             text::format("\"{}\" is no detector of this pack; take it out. A sink can name it under inputs",
                          text::one_line(detector.text(), 60)));
    }
    if (!has_own) refuse(file, key, "a pack's pipeline must list a detector of that pack; take this one out");
  }
}

}  // namespace

PackFile::PackFile(std::string file) : path(std::move(file)) {
  try {
    const auto text = read_text(path, os::megabyte);
    if (!text) throw std::runtime_error("there is no such file");
    content = parse_toml(*text, &lines);
  } catch (const TomlError& error) {
    throw Refusal({path, error.line, std::string(error.what()) + ". Fix the TOML there"});
  } catch (const std::runtime_error& error) {
    throw Refusal({path, 1, error.what()});
  }
  check_top_keys(*this);
  for (const char* section : {"detectors", "sinks"}) check_tables(*this, section);
  check_pipelines(*this);
  if (content["detectors"].size() + content["sinks"].size() == 0)
    refuse(*this, "", "this pack has no detector, rule or sink; `canary new` shows how to add one");
}

bool is_plain_name(std::string_view name) {
  return matches(R"(^[A-Za-z][A-Za-z0-9_-]{0,63}\z)", name);
}

bool is_commit(std::string_view id) {
  return matches(R"(^(?:[0-9a-f]{40}|[0-9a-f]{64})\z)", id);
}

bool holds_rules(std::string_view name, const Value& table) {
  for (const auto& [_, rule] : table) {
    if (!rule["says"].is_text()) return false;
  }
  return name == "rules" && table.size() > 0;
}

}  // namespace canary
