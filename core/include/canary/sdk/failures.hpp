// A test that has failed is known to fail until a run that covers it goes better.
#pragma once

#include <algorithm>
#include <canary/sdk/fields.hpp>
#include <canary/sdk/pathname.hpp>
#include <canary/sdk/runs.hpp>
#include <canary/sdk/services.hpp>
#include <canary/sdk/story.hpp>
#include <canary/sdk/text.hpp>

namespace canary::typed {

// Returns the file or the package in the name of a failure, or in a word of a command.
inline std::string_view file_in(std::string_view name) {
  constexpr std::string_view file_or_package =
      R"([\w./@-]+\.(?:py|go|rb|rs|exs|php|[cm]?[jt]sx?)\b|^[\w.-]+/[\w./-]+$)";
  const std::string_view file = match(file_or_package, name).at(0).text();
  return file.substr(file.starts_with("./") ? 2 : 0);
}

// Tells whether a word of a command, such as "./api/..." or "TestA|TestB", chooses the test of this name.
inline bool chooses(std::string_view word, std::string_view name) {
  const std::string words = text::lower(text::replace(text::replace(word, " or ", "|"), "...", ""));
  const std::string whole = text::lower(name);
  return std::ranges::any_of(text::split(words, "|^$()*"), [&](std::string_view part) {
    while (part.starts_with('.') || part.starts_with('/')) part.remove_prefix(1);
    while (part.ends_with('.') || part.ends_with('/')) part.remove_suffix(1);
    const std::string file = text::lower(file_in(name));
    return !part.empty() && (text::contains(whole, part) || text::contains(part, whole) ||
                             (!file.empty() && part.ends_with(file)));
  });
}

struct Failure {
  std::string command;
  std::string tally;
  std::string folder = {};
  std::string runner = {};
  std::vector<std::string> scope = {};
  std::vector<std::string> names = {};
  std::string later_tally = {};  // A run of other tests has since ended so.
  bool is_superseded = false;

  CANARY_FIELDS(command, tally, folder, runner, scope, names, later_tally, is_superseded)

  static Failure of(const Run& run) {
    return {text::one_line(run.command(), 80), std::string(run.tally()), std::string(run.folder()),
            std::string(run.runner()),         texts_of(run.scope()),    texts_of(run.failures())};
  }

  // Forgets the tests that the run had too, and tells whether that was all of them.
  bool is_settled_by(const Run& run) {
    if (!runner.empty() && !run.runner().empty() && runner != run.runner()) return false;
    std::vector<std::string> words = texts_of(run.scope());
    if (!folder.empty() && !run.folder().empty() && !pathname::is_within(folder, run.folder())) {
      if (!pathname::is_within(run.folder(), folder)) return false;
      if (words.empty()) words.push_back("./" + std::string(run.folder().substr(folder.size() + 1)));
    }
    if (std::ranges::all_of(words,
                            [&](const std::string& word) { return std::ranges::count(scope, word) > 0; }))
      return true;
    if (std::ranges::any_of(words, [&](const std::string& word) { return leaves_out(word); })) return false;
    std::erase_if(words, [](const std::string& word) { return word.starts_with("not "); });
    return words.empty() || forget_chosen(words);
  }

 private:
  bool leaves_out(const std::string& word) const {
    const auto is_left_out = [&](const std::string& name) { return chooses(word.substr(4), name); };
    return word.starts_with("not ") && std::ranges::count(scope, word) == 0 &&
           (names.empty() || std::ranges::any_of(names, is_left_out));
  }

  // Some runners name the files that failed, some the tests, and some both.
  bool forget_chosen(const std::vector<std::string>& words) {
    const auto is_chosen = [&](const std::string& name) {
      return std::ranges::any_of(words, [&](const std::string& word) { return chooses(word, name); });
    };
    if (names.empty()) return std::ranges::any_of(scope, is_chosen);
    const auto has_file = [](const std::string& name) { return !file_in(name).empty(); };
    const auto is_path = [&](const std::string& word) { return has_file(word) || text::contains(word, "/"); };
    // A runner may name the part of a project that failed by the option that runs it, as cargo does.
    const auto is_option = [](const std::string& word) { return word.starts_with("--"); };
    const auto part = std::ranges::find_if(names, is_option);
    if (part == names.end() ? std::ranges::all_of(words, is_option) : is_chosen(*part)) return true;
    const auto with_files = std::ranges::count_if(names, has_file);
    // Nothing tells in which file such a test is.
    if (with_files == 0 && std::ranges::all_of(words, is_path)) return true;
    const auto without_files = std::ssize(names) - with_files;
    std::erase_if(names, is_chosen);
    const auto files_left = std::ranges::count_if(names, has_file);
    const bool chooses_by_name = without_files > 0 && !std::ranges::all_of(words, is_path);
    return chooses_by_name || with_files == 0 ? std::ssize(names) == files_left : files_left == 0;
  }
};

}  // namespace canary::typed
