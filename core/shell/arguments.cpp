#include "shell/arguments.hpp"

#include <canary/sdk/text.hpp>
#include <utility>

#include "shell/programs.hpp"

namespace canary::shell {
namespace {

Options options_of(std::string_view command) {
  const auto found =
      std::ranges::find(known_options, is_among(command, shells) ? "sh" : command, &Options::command);
  return found == known_options.end() ? Options{} : *found;
}

class Sorter {
 public:
  explicit Sorter(std::span<const Word> words) : words_(words) {
    sorted_.program = program_name(words.front().text);
    known_ = options_of(sorted_.program);
  }

  Arguments sort() && {
    const bool one_dash = is_among(sorted_.program, long_options_with_one_dash);
    bool options_ended = false;
    for (at_ = 1; at_ < words_.size(); ++at_) {
      const std::string& word = words_[at_].text;
      const bool may_be_value = std::exchange(after_unknown_option_, false);
      if (options_ended || word.size() < 2 || word[0] != '-') {
        add_operand(may_be_value);
      } else if (word == "--") {
        options_ended = true;
      } else if (word[1] == '-' || one_dash || word.find_first_not_of("-0123456789") == std::string::npos) {
        add_long_option(word);
      } else {
        add_short_options(word);
      }
    }
    return std::move(sorted_);
  }

 private:
  // One spelling can stand for two options, as `git branch -D` does.
  std::vector<std::string> usual_spellings(const std::string& word) const {
    std::vector<std::string> usual;
    for (const std::string_view pair : text::split(known_.spellings)) {
      if (pair.substr(0, pair.find('=')) == word) usual.emplace_back(pair.substr(word.size() + 1));
    }
    if (usual.empty()) usual.push_back(word);
    return usual;
  }

  void add_option(const std::string& name, const Word& value = {}) {
    for (std::string& usual : usual_spellings(name))
      sorted_.options.push_back({std::move(usual), value, at_});
  }

  Word rest_of_word(size_t start) const { return {words_[at_].text.substr(start), words_[at_].known}; }

  void add_option_with_next_word(const std::string& name) {
    add_option(name, at_ + 1 < words_.size() ? words_[at_ + 1] : Word());
    ++at_;
  }

  void add_long_option(const std::string& word) {
    const std::string name = word.substr(0, word.find('='));
    const bool has_value = name.size() < word.size();
    if (is_among(name, known_.with_value)) {
      return has_value ? add_option(name, rest_of_word(name.size() + 1)) : add_option_with_next_word(name);
    }
    add_option(name);
    if (has_value) sorted_.operands.push_back({rest_of_word(name.size() + 1), at_, true, true});
    after_unknown_option_ = !has_value;
  }

  void add_short_options(const std::string& word) {
    for (size_t i = 1; i < word.size(); ++i) {
      const std::string name{'-', word[i]};
      const bool takes_value = is_among(name, known_.with_value);
      if (takes_value && i + 1 == word.size()) return add_option_with_next_word(name);
      if (takes_value || is_among(name, known_.with_suffix)) return add_option(name, rest_of_word(i + 1));
      // A long word that only starts with a dash would otherwise fill memory.
      if (word.find(word[i], 1) == i) add_option(name);
    }
    after_unknown_option_ = true;
  }

  void add_operand(bool may_be_value) {
    Word word = words_[at_];
    // The table has every option that can take a value before git's subcommand.
    if (sorted_.command.empty() && sorted_.program == "git") may_be_value = false;
    // Cargo's toolchain, as in `cargo +nightly test`, is no subcommand.
    if (word.text.starts_with('+') && sorted_.program == "cargo") return;

    if (!has_subcommand_) {
      word.text = usual_spellings(word.text).front();
      const std::string command = sorted_.program + " " + word.text;
      if (sorted_.command.empty()) sorted_.command = command;
      if (const Options own = options_of(command); !own.command.empty()) known_ = own;
      has_subcommand_ = !may_be_value;
    } else if (sorted_.command == "git push") {
      read_refspec(word.text);
    }
    sorted_.operands.push_back({std::move(word), at_, may_be_value});
  }

  // `+a:b` forces a push to the branch b, and `:b` deletes that branch.
  void read_refspec(std::string& refspec) {
    if (refspec.starts_with('+')) {
      add_option("--force");
      refspec.erase(0, 1);
    }
    if (refspec.starts_with(':')) add_option("--delete");
    refspec = text::replace(refspec.substr(refspec.rfind(':') + 1), "refs/heads/", "");
  }

  std::span<const Word> words_;
  size_t at_ = 0;
  Options known_;
  bool after_unknown_option_ = false;
  bool has_subcommand_ = false;
  Arguments sorted_;
};

}  // namespace

const Option* Arguments::option(std::string_view name, size_t words) const {
  const Option* last = nullptr;
  for (const Option& option : options) {
    if (option.name == name && option.position < words) last = &option;
  }
  return last;
}

std::vector<Operand> Arguments::operands_of(std::string_view known_as) const {
  std::vector<Operand> own;
  for (const Operand& operand : operands) {
    if (!operand.attached) own.push_back(operand);
  }
  if (known_as != program && !own.empty()) own.erase(own.begin());
  return own;
}

Arguments sort_arguments(std::span<const Word> words) {
  return words.empty() ? Arguments() : Sorter(words).sort();
}

}  // namespace canary::shell
