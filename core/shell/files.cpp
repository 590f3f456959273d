#include "shell/files.hpp"

#include <canary/sdk/text.hpp>

#include "shell/git.hpp"
#include "shell/programs.hpp"
#include "shell/scripts.hpp"
#include "shell/shell.hpp"

namespace canary::shell {
namespace {

// A long name that is joined to each of many words would fill memory.
constexpr size_t most_bytes = 1'000'000;
constexpr std::string_view tests_of_find =
    "-empty -size -mtime -mmin -atime -ctime -newer -user -perm -path -ipath -iname -regex -not !";

// Whether `cp a b` makes the file b or b/a depends on the disk.
// So b counts as a folder only if the command shows that it is one.
std::vector<Word> copy_targets(const std::vector<Word>& sources, const Word& target, bool is_folder) {
  if (!is_folder && sources.size() == 1 && !target.text.ends_with('/') &&
      !is_among(base_name(target.text), ". .. ~")) {
    return {target};
  }
  std::vector<Word> targets;
  targets.reserve(sources.size());
  for (const Word& source : sources) {
    targets.push_back({target.text + "/" + std::string(base_name(source.text)), target.known});
  }
  return targets;
}

Changes copied(std::vector<Word> files, const Arguments& arguments, bool moves) {
  const Option* folder = arguments.option("--target-directory");
  if (folder != nullptr) files.push_back(folder->value);
  if (files.size() < 2) return {};
  if (files.size() * files.back().text.size() > most_bytes) return {{}, {}, true};
  const Word target = files.back();
  files.pop_back();
  return {copy_targets(files, target, folder != nullptr), moves ? files : std::vector<Word>()};
}

Changes apply(const Program& row, const Arguments& arguments) {
  if (arguments.option("--dry-run") != nullptr || arguments.option("--cached") != nullptr) return {};
  std::vector<Word> files;
  for (const Operand& operand : arguments.own_operands()) {
    // On macOS, `sed -i` is followed by an empty word.
    if (!operand.word.text.empty()) files.push_back(operand.word);
  }
  if (row.effect == "writes") return {files, {}};
  if (row.effect == "removes") return {{}, files};
  if (row.effect == "copies" || row.effect == "moves") return copied(files, arguments, row.effect == "moves");
  if (row.effect == "restores") return {restored_paths(arguments), {}};
  if (row.effect == "patches") return files.empty() ? Changes() : Changes{{files.front()}, {}};
  const Option* option = arguments.option(row.effect_option);
  if (const Option* folder = arguments.option("--directory-prefix"); folder != nullptr && !files.empty())
    return {copy_targets({option != nullptr ? option->value : files.back()}, folder->value, true), {}};
  if (option == nullptr || (row.effect_option == "--include" && option->value.text != "inplace")) return {};
  if (row.effect == "writes_option" || row.effect == "downloads")
    return option->value.text == "-" ? Changes() : Changes{{option->value}, {}};
  if (!files.empty() && is_among(files.front().text, "e eval") && arguments.program == "yq")
    files.erase(files.begin());
  if (!files.empty() && arguments.option("--expression") == nullptr && arguments.option("--file") == nullptr)
    files.erase(files.begin());
  return {files, {}};
}

bool changes_files(const Program& row) {
  return !row.effect.empty() && !is_among(row.effect, "wraps launches");
}

// Programs such as sed and sort change a file only if they get -i or -o, or a long form of those.
bool may_have_changing_option(std::string_view line) {
  return std::ranges::any_of(text::split(line), [](std::string_view word) {
    return word.find('-') <= 1 && word.find_first_of("ioOP") != std::string_view::npos;
  });
}

std::string names_of_changers(bool with_option) {
  std::string names;
  for (const Program& row : program_table) {
    if (!changes_files(row) || row.effect_option.empty() == with_option) continue;
    for (const std::string_view name : text::split(row.names, ","))
      names.append(" ").append(text::split(name).back());
    names.append(" ").append(row.aliases);
  }
  return names;
}

}  // namespace

Changes changes_of(std::span<const Word> words, const Arguments& arguments) {
  if (arguments.program == "find" && arguments.option("-delete") != nullptr) return {{}, found_by(words)};
  if (arguments.program == "dd") {
    for (const Word& word : words) {
      if (word.text.starts_with("of=")) return {{{word.text.substr(3), word.known}}, {}};
    }
  }
  return changes_files(arguments.row()) ? apply(arguments.row(), arguments) : Changes();
}

std::vector<Word> read_by(const Arguments& arguments) {
  const bool has_script = is_among(arguments.program, role("reader_with_script"));
  if (!has_script && !is_among(arguments.program, role("reader"))) return {};
  if (arguments.option("--in-place") != nullptr) return {};
  std::vector<Word> files;
  for (const Operand& operand : arguments.own_operands()) files.push_back(operand.word);
  const bool is_script_first = arguments.option("--expression") == nullptr &&
                               arguments.option("--regexp") == nullptr &&
                               arguments.option("--file") == nullptr;
  // A command of yq's, or the values of jq's --arg, can come before the filter.
  const auto filter =
      std::ranges::find_if(files, [](const Word& word) { return word.text.starts_with('.'); });
  const bool has_words_first =
      !files.empty() && (is_among(files.front().text, "e eval ea eval-all") ||
                         arguments.option("--arg") != nullptr || arguments.option("--argjson") != nullptr);
  if (is_among(arguments.program, "jq yq") && has_words_first && filter != files.end())
    files.erase(files.begin(), filter);
  if (has_script && is_script_first && !files.empty()) files.erase(files.begin());
  return files;
}

std::vector<Word> found_by(std::span<const Word> words) {
  std::vector<Word> found;
  for (const Word& word : words.subspan(1)) {
    if (is_among(word.text, "-H -L -P -E")) continue;
    if (word.text.starts_with('-') || is_among(word.text, "( !")) break;
    found.push_back(word);
  }
  if (found.empty()) found.push_back({"."});

  Word name{"*"};
  for (size_t i = 1; i + 1 < words.size(); ++i) {
    if (words[i].text == "-name" && !is_among(words[i - 1].text, "! -not")) name = words[i + 1];
  }
  // Only the disk knows which files pass a test such as -empty, so all of them would be too many.
  const auto is_test = [](const Word& word) { return is_among(word.text, tests_of_find); };
  if (name.text == "*" && std::ranges::any_of(words, is_test)) return {};
  if (found.size() * name.text.size() > most_bytes) return {};
  for (Word& folder : found) folder = {folder.text + "/" + name.text, folder.known && name.known};
  return found;
}

// Most lines have `2>&1` or `2>/dev/null`, and no other redirection. Commit messages have "<address>" before
// the end of a line, where no redirection can be.
bool may_redirect_to_file(std::string_view line) {
  for (size_t at = line.find('>'); at != std::string_view::npos; at = line.find('>', at + 1)) {
    const std::string_view rest = line.substr(at + 1, 12);
    const std::string_view target = rest.substr(0, rest.find_first_of(" \n;|)"));
    if (!rest.starts_with('\n') && !is_among(target, "&1 &2 /dev/null")) return true;
  }
  return false;
}

bool may_change_files(std::string_view line) {
  static const std::string always = "dd delete" + names_of_changers(false);
  static const std::string with_option = names_of_changers(true);
  return may_redirect_to_file(line) || mentions(line, always) ||
         (may_have_changing_option(line) && mentions(line, with_option)) ||
         (may_write_files(line) && mentions(line, role("interpreter")));
}

bool shows_archive(std::string_view line) {
  const auto runs = [&](std::string_view pattern) { return !find_commands(line, pattern).empty(); };
  return std::ranges::any_of(std::array{"unzip -p", "unzip -c", "tar -O", "tar --to-stdout", "7z -s -o"},
                             runs);
}

bool may_read_files(std::string_view line) {
  return text::contains(line, "<") || mentions(line, role("reader")) ||
         mentions(line, role("reader_with_script"));
}

}  // namespace canary::shell
