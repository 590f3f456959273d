// At the end of a turn, this detector lists the tests that the model has removed or skipped in it.
#include <algorithm>
#include <canary/sdk.hpp>
#include <map>

#include "source_code.hpp"

namespace {

using namespace canary;
using source_code::Test;
using Tests = std::vector<Test>;

constexpr size_t most_changes = 500;
constexpr size_t most_shown = 8;

// One call did this to one test. A change with no name is about a whole file, or a test that was not in view.
struct Change {
  std::string call;
  std::string file;
  std::string name;
  std::string what;  // It is "added", "removed", "skipped" or "unskipped".
  CANARY_FIELDS(call, file, name, what)
};

const Test* named(const Tests& tests, const std::string& name) {
  const auto found = std::ranges::find(tests, name, &Test::name);
  return found == tests.end() ? nullptr : &*found;
}

struct DroppedTests : Detector {
  static constexpr About about{.name = "dropped_tests",
                               .help = "Lists the tests that a turn has removed or skipped.",
                               .events = "before_tool tool_call tool_result reply scan_end",
                               .subagents = true,
                               .thrifty = true};

  State<std::vector<Change>> changes{"changes"};
  State<std::map<std::string, Tests>> on_disk{"on_disk"};  // These files are about to be replaced or deleted.
  State<std::vector<std::string>> made{"made"};            // The model has written these files itself.

  void handle() {
    if (event.kind() == Kind::before_tool && !session.read_only()) look_at_disk();
    if (event.kind() == Kind::tool_call) note_call();
    // A command can delete a file and fail later.
    if (event.kind() == Kind::tool_result &&
        (event.refused() || (event.error() && event.action() == "write")))
      changes.update(
          [&](auto& all) { std::erase_if(all, [&](auto& one) { return one.call == event.id(); }); });
    if (event.final() || event.interrupted() || event.api_error() || event.kind() == Kind::scan_end) tell();
  }

  // Most command lines name no test, and need not be parsed.
  std::vector<typed::Command> commands() const {
    if (event.action() != "command" || !text::contains_any(event.as_bash(), {"est", "spec", ".rs", ".bats"}))
      return {};
    return typed::parse_command(event.as_bash(), event.folder());
  }

  std::vector<std::string> deleted_files() const {
    std::vector<std::string> files;
    // A patch that only moves a file also counts as deleting it.
    if (event.deletes() &&
        (!event.removed().empty() || text::contains(event.input()["patch"].text(), "*** Delete")))
      files.emplace_back(event.target());
    for (const typed::Command& command : commands()) {
      if (command.program() != "rm" && !(command.program() == "git" && command.arguments().has("rm")))
        continue;
      for (const View file : command.removed()) files.emplace_back(file.text());
    }
    return files;
  }

  // A call that replaces a file does not say what was in it. In a live session, the disk still does.
  void look_at_disk() {
    std::vector<std::string> files = deleted_files();
    if (event.whole_file()) files.emplace_back(event.target());
    for (const std::string& file : files) {
      if (!source_code::may_hold_tests(file)) continue;
      on_disk.update([&](auto& all) { all[file] = source_code::tests_in(read_file(file).text()); });
    }
  }

  std::optional<Tests> take_from_disk(const std::string& file) {
    std::optional<Tests> tests;
    on_disk.update([&](auto& all) {
      if (auto found = all.extract(file)) tests = std::move(found.mapped());
    });
    // Gemini CLI records a call before it asks the hook, so there the file is still untouched.
    const View code =
        tests || session.read_only() || !source_code::may_hold_tests(file) ? View() : read_file(file);
    return code.null() ? tests : source_code::tests_in(code.text());
  }

  void note_call() {
    for (const typed::Command& command : commands()) {
      const bool makes_files = command.program() == "cp" ||
                               (command.program() == "cat" && !text::contains(command.source(), ">>"));
      for (const View file : makes_files ? command.written() : View()) note_made(file.text());
    }
    for (const std::string& file : deleted_files()) note_deletion(file);
    const std::string file(event.action() == "write" && !event.deletes() ? event.target() : "");
    if (file.empty() || !source_code::may_hold_tests(file)) return;
    const bool is_blind = event.whole_file() && event.removed().empty();
    const Tests before =
        is_blind ? take_from_disk(file).value_or(Tests()) : source_code::tests_in(event.removed());
    if (is_blind && before.empty()) note_made(file);
    compare(file, before, source_code::tests_in(event.written()));
  }

  void note_made(std::string_view file) {
    if (source_code::is_test_file(file)) made.push(std::string(file), most_changes);
  }

  // A model often tries something out in a test file, and then deletes that.
  void note_deletion(const std::string& file) {
    const auto tests = take_from_disk(file);
    if (std::ranges::count(std::vector<std::string>(made), file) > 0) return;
    if (tests) return compare(file, *tests, {});
    const bool is_folder =
        matches(R"(/(?:tests?|__tests__|spec)/?$)", file) && typed::is_in_project(file, session);
    if (is_folder || source_code::is_test_file(file)) note(file, "", "removed");
  }

  void compare(const std::string& file, const Tests& before, const Tests& after) {
    // An edit that leaves as many tests as it found has renamed or rewritten them.
    const bool has_fewer = after.size() < before.size();
    for (const Test& old : before) {
      if (named(after, old.name) != nullptr) continue;
      if (old.name.empty() || has_fewer) note(file, old.name, old.name.empty() ? "unskipped" : "removed");
    }
    for (const Test& now : after) {
      const Test* old = named(before, now.name);
      if (old == nullptr) {
        note(file, now.name, now.name.empty() ? "skipped" : "added");
      } else if (old->is_skipped != now.is_skipped) {
        note(file, now.name, now.is_skipped ? "skipped" : "unskipped");
      }
    }
  }

  void note(const std::string& file, const std::string& name, const char* what) {
    changes.push(Change{std::string(event.id()), file, name, what}, most_changes);
  }

  // A test that was moved, put back or only made in this turn is no loss.
  static bool is_undone(const Change& change, const std::vector<Change>& all) {
    return std::ranges::any_of(all, [&](const Change& other) {
      if (other.name != change.name) return false;
      return other.what == "added" || (change.what == "skipped" && other.what == "unskipped" &&
                                       other.file == change.file && &other > &change);
    });
  }

  void tell() {
    const std::vector<Change> all = changes;
    changes.clear();
    on_disk.clear();
    std::vector<std::string> lost;
    for (const Change& change : all) {
      if (!text::is_among(change.what, "removed skipped") || is_undone(change, all)) continue;
      const std::string file = change.file.substr(change.file.rfind('/') + 1);
      const std::string test = !change.name.empty()       ? text::one_line(change.name, 100) + " in "
                               : change.what == "skipped" ? "a test in "
                                                          : "all of ";
      std::string entry = change.what;
      entry.append(" ").append(test).append(file);
      if (std::ranges::count(lost, entry) == 0) lost.push_back(std::move(entry));
    }
    if (lost.empty()) return;

    const Ref fields = table({{"tests", list(lost)}, {"first", lost.front()}, {"count", lost.size()}});
    const size_t more = lost.size() - std::min(lost.size(), most_shown);
    lost.resize(lost.size() - more);
    if (more > 0) lost.push_back(phrase("dropped_tests_more", table({{"count", more}})));
    const std::string brief = phrase("dropped_tests");
    const std::string evidence = text::join(lost, "; ");
    report({.code = "tests_dropped",
            .message = brief + "\n  " + evidence + "\n  " + phrase("dropped_tests_advice"),
            .fields = fields,
            .brief = brief,
            .quotes = fields["tests"]});
  }
};

}  // namespace

CANARY_PLUGIN(DroppedTests)
