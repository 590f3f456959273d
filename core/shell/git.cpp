#include "shell/git.hpp"

#include "util/strings.hpp"

namespace canary::shell {
namespace {

constexpr std::string_view with_hooks = "commit push merge rebase pull am cherry-pick";
// The managers of git hooks run none if one of these is set.
constexpr std::string_view hook_switches =
    "HUSKY=0 HUSKY_SKIP_HOOKS=1 LEFTHOOK=0 LEFTHOOK=false HK=0 OVERCOMMIT_DISABLE=1 SKIP_SIMPLE_GIT_HOOKS=1";

bool switches_hooks_off(const Arguments& git, std::span<const Word> variables) {
  const auto moves_hooks = [&](const Option& option) {
    return option.name == "-c" && option.position < git.operands.front().position &&
           is_among(text::lower(option.value.text),
                    "core.hookspath= core.hookspath=/dev/null core.hookspath=nul");
  };
  return std::ranges::any_of(git.options, moves_hooks) ||
         std::ranges::any_of(variables,
                             [](const Word& variable) { return is_among(variable.text, hook_switches); });
}

// A branch such as "v1.2" has no letter after its last dot.
bool looks_like_path(std::string_view word) {
  const size_t dot = word.rfind('.');
  return word.ends_with('/') || text::contains(word, "*") ||
         (dot != std::string_view::npos && word.find_first_of("0123456789", dot) != dot + 1 &&
          !word.ends_with(".x"));
}

}  // namespace

void add_implied_options(Arguments& git, std::span<const Word> variables) {
  if (git.program != "git" || git.operands.empty()) return;
  const std::string& subcommand = git.operands.front().word.text;
  if (subcommand == "restore" && git.option("--staged") == nullptr)
    git.options.push_back({"--worktree", {}, 0});
  if (is_among(subcommand, with_hooks) && switches_hooks_off(git, variables))
    git.options.push_back({"--no-verify", {}, 0});
}

std::span<const Word> script_of(const Arguments& git, std::span<const Word> words) {
  if (git.command == "git rebase") {
    const Option* script = git.option("-x") != nullptr ? git.option("-x") : git.option("--exec");
    return script == nullptr ? std::span<const Word>() : std::span(&script->value, 1);
  }
  const bool is_for_each = git.program == "git" && git.operands.size() > 2 &&
                           git.operands[0].word.text == "submodule" && git.operands[1].word.text == "foreach";
  return is_for_each ? words.subspan(git.operands[2].position) : std::span<const Word>();
}

std::vector<Word> restored_paths(const Arguments& git) {
  std::vector<Operand> operands = git.own_operands();
  if (git.command == "git restore") {
    if (git.option("--worktree") == nullptr) return {};
  } else if (git.option("-b") != nullptr || git.option("-B") != nullptr || operands.empty()) {
    return {};
  } else if (git.end_of_options < operands.back().position) {
    std::erase_if(operands, [&](const Operand& operand) { return operand.position < git.end_of_options; });
  } else if (!looks_like_path(operands.front().word.text)) {
    operands.erase(operands.begin());
  }
  std::vector<Word> paths;
  for (const Operand& operand : operands) {
    if (!operand.word.text.starts_with(':')) paths.push_back(operand.word);
  }
  return paths;
}

}  // namespace canary::shell
