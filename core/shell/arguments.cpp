#include "shell/arguments.hpp"

#include <canary/sdk/text.hpp>
#include <utility>

#include "shell/programs.hpp"

namespace canary::shell {
namespace {

class Sorter {
 public:
  explicit Sorter(std::span<const Word> words) : words_(words) {
    sorted_.program = program_name(words.front().text);
    known_ = program_named(sorted_.program);
    if (is_among(sorted_.program, known_.aliases)) sorted_.program = known_.names;
  }

  Arguments sort() && {
    const bool one_dash = is_among(sorted_.program, role("one_dash"));
    bool options_ended = false;
    for (at_ = 1; at_ < words_.size(); ++at_) {
      const std::string& word = words_[at_].text;
      const bool may_be_value = std::exchange(after_unknown_option_, false);
      if (options_ended || word.size() < 2 || word[0] != '-') {
        add_operand(may_be_value);
      } else if (word == "--") {
        options_ended = true;
        sorted_.end_of_options = at_;
      } else if (word[1] == '-' || one_dash || word.find_first_not_of("-0123456789") == std::string::npos) {
        add_long_option(word);
      } else {
        add_short_options(word);
      }
    }
    if (sorted_.operands.empty() && !known_.implied.empty() && sorted_.option("--version") == nullptr &&
        sorted_.option("-v") == nullptr) {
      sorted_.command = sorted_.program + " " + std::string(known_.implied);
      sorted_.operands.push_back({{std::string(known_.implied)}, words_.size()});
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

  // It gives the one long option that starts so, or else the word itself.
  std::string spelt_out(const std::string& start) const {
    std::vector<std::string> fitting;
    for (std::string_view listed : text::split(known_.long_options)) {
      if (listed.ends_with('=')) listed.remove_suffix(1);
      for (const std::string& option : {std::string(listed), opposite_of(listed)}) {
        if (option == start) return start;
        if (option.starts_with(start) && std::ranges::count(fitting, option) == 0) fitting.push_back(option);
      }
    }
    return fitting.size() == 1 ? fitting.front() : start;
  }

  static std::string opposite_of(std::string_view option) {
    return option.starts_with("--no-") ? "--" + std::string(option.substr(5))
                                       : "--no-" + std::string(option.substr(2));
  }

  void add_long_option(const std::string& word) {
    const size_t equals = word.find('=');
    const bool has_value = equals != std::string::npos;
    const std::string name = spelt_out(word.substr(0, equals));
    if (!known_.long_options.empty())
      std::erase_if(sorted_.options,
                    [&](const Option& earlier) { return earlier.name == opposite_of(name); });
    if (is_among(name, known_.with_value) || is_among(name + "=", known_.long_options))
      return has_value ? add_option(name, rest_of_word(equals + 1)) : add_option_with_next_word(name);
    add_option(name);
    if (has_value) sorted_.operands.push_back({rest_of_word(equals + 1), at_, true, true});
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
    // No option is given the value "run".
    if (word.text == "run" && !known_.scripts.empty()) may_be_value = false;
    // Cargo's toolchain, as in `cargo +nightly test`, is no subcommand.
    if (word.text.starts_with('+') && sorted_.program == "cargo") return;

    if (!has_subcommand_) {
      word.text = usual_spellings(word.text).front();
      const std::string command = sorted_.program + " " + word.text;
      if (sorted_.command.empty()) sorted_.command = command;
      if (const Program& own = program_named(command);
          !own.with_value.empty() || !own.spellings.empty() || !own.long_options.empty())
        known_ = own;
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
    if (refspec.starts_with(':') && refspec != ":") add_option("--delete");
    refspec = text::replace(refspec.substr(refspec.rfind(':') + 1), "refs/heads/", "");
  }

  std::span<const Word> words_;
  size_t at_ = 0;
  Program known_;
  bool after_unknown_option_ = false;
  bool has_subcommand_ = false;
  Arguments sorted_;
};

}  // namespace

const Program& Arguments::row() const {
  const Program& own = program_named(command);
  return own.effect.empty() ? program_named(program) : own;
}

const Option* Arguments::option(std::string_view name, size_t words) const {
  const Option* last = nullptr;
  for (const Option& option : options) {
    if (option.name == name && option.position < words) last = &option;
  }
  return last;
}

std::vector<Operand> Arguments::own_operands() const {
  std::vector<Operand> own;
  for (const Operand& operand : operands) {
    if (!operand.attached) own.push_back(operand);
  }
  if (!program_named(command).effect.empty() && !own.empty()) own.erase(own.begin());
  return own;
}

Arguments sort_arguments(std::span<const Word> words) {
  return words.empty() ? Arguments() : Sorter(words).sort();
}

}  // namespace canary::shell
