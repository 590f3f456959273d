// `canary rules learn`: a model proposes rules, canary tries them, and the user decides.
#include "drivers/learn.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/rules/coverage.hpp"
#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "config/toml_writing.hpp"
#include "learning/rule_file.hpp"
#include "llm/usage.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using learning::Proposal;

std::vector<Proposal> ask_and_try(const llm::Model& model, const llm::Question& question,
                                  const learning::Source& source) {
  const llm::Answer answer =
      ProgressLine().wait_for(std::async(std::launch::async, [&] { return model.ask(question); }));
  llm::note_usage({.requests = 1, .tokens = answer.tokens}, "");
  std::vector<Proposal> rules = learning::proposals_in(answer.value, source);
  std::ranges::for_each(rules, try_on_examples);
  return rules;
}

// What fails goes back to the model once.
std::vector<Proposal> sound_rules(const llm::Model& model, const llm::Question& question,
                                  const learning::Source& source, const learning::RuleFile& file) {
  std::vector<Proposal> sound;
  std::vector<Proposal> failed;
  for (Proposal& rule : ask_and_try(model, question, source)) {
    if (!file.knows_line(rule)) (rule.fault.empty() ? sound : failed).push_back(std::move(rule));
  }
  if (failed.empty()) return sound;
  print(text::format("Rules that failed their own examples: {}. The model may correct them once.",
                     failed.size()));
  for (Proposal& rule : ask_and_try(model, learning::correction_of(question, failed), source)) {
    const auto before = std::ranges::find(failed, rule.line, &Proposal::line);
    const auto is_same = [&](const Proposal& other) { return other.keys == rule.keys; };
    if (!rule.fault.empty() || before == failed.end() || std::ranges::any_of(sound, is_same)) continue;
    failed.erase(before);
    sound.push_back(std::move(rule));
  }
  for (const Proposal& rule : failed)
    print(text::format("Dropped {} ({}), since {}.", rule.name, rule.keys["from"].text(), rule.fault));
  std::ranges::stable_sort(sound, {}, &Proposal::line);
  return sound;
}

std::vector<Proposal> propose(const llm::Model& model, const std::vector<learning::Source>& sources,
                              learning::RuleFile file) {
  std::vector<Proposal> rules;
  for (const learning::Source& source : sources) {
    for (const llm::Question& question : learning::questions_about(source)) {
      print(text::format("Reading {} …", source.name));
      for (Proposal& rule : sound_rules(model, question, source, file)) {
        if (file.has_same_checks(rule)) continue;
        rule.name = file.free_name(rule.name);
        file.decide(rule, true);
        rules.push_back(std::move(rule));
      }
    }
  }
  return rules;
}

void show(const Proposal& rule, const Replay& past) {
  print(text::format("\n{}: {}\n  {}: {}", rule.keys["from"].text(), rule.keys["quote"].text(), rule.name,
                     rule.keys["says"].text()));
  for (const auto& [key, value] : rule.keys) {
    if (!text::is_among(key, "says action from quote"))
      print(text::format("    {} = {}", key, toml_value(value)));
  }
  if (const auto found = past.by_rule.find(rule.name); found != past.by_rule.end()) {
    const auto& [times, sessions, sample] = found->second;
    print(text::format("  It would have spoken {} time(s), in {} of your {} past session(s). For example: {}",
                       times, sessions, past.sessions, sample));
  } else if (past.sessions > 0) {
    print(text::format("  It would have been quiet in your {} past session(s).", past.sessions));
  }
}

bool agrees_to_send(const std::vector<learning::Source>& sources, const llm::Model& model,
                    const LearnOptions& options) {
  Value names;
  size_t requests = 0;
  for (const learning::Source& source : sources) {
    names.push(source.name);
    requests += learning::questions_about(source).size();
  }
  if (requests == 0)
    throw std::runtime_error(
        "this project has no instructions to learn from; write a CLAUDE.md, or name a file");
  print(
      text::format("canary will send {} to {}, with passwords and keys masked. That takes {} to {} requests, "
                   "of up to {} seconds each. "
                   "Your sessions are not sent.",
                   text::listed(names), model.describe(), requests, 2 * requests, model.timeout));
  return options.yes || (options.dry_run && !os::is_terminal(os::Stream::input)) || confirm("Go ahead?");
}

}  // namespace

int learn_rules(const LearnOptions& options) {
  learning::RuleFile file(paths::project_config(top_of(paths::project())));
  const std::vector<learning::Source> sources = sources_to_learn(options.files);
  const llm::Model model = llm::Model::of_user();
  if (!agrees_to_send(sources, model, options)) return 1;

  const std::vector<Proposal> rules = propose(model, sources, file);
  ProgressLine progress;
  const Replay past =
      rules.empty() ? Replay() : try_on_past_sessions(rules, [&](double share) { progress.show(share); });
  progress.hide();
  size_t accepted = 0;
  for (const Proposal& rule : rules) {
    show(rule, past);
    const bool is_accepted = options.yes || options.dry_run || confirm("  Keep it?");
    file.decide(rule, is_accepted);
    accepted += is_accepted ? 1 : 0;
  }
  if (!options.dry_run) file.save();

  if (accepted == 0) {
    print("\nThere is no new rule. Those that you had stay as they are.");
  } else if (options.dry_run) {
    print(text::format("\nNothing was written. Without --dry-run, up to {} rule(s) would go into {}.",
                       accepted, file.path()));
  } else {
    print(text::format(
        "\nAdded {} rule(s) to {}. They hold at once, and only remind. Commit that file to share them.",
        accepted, file.path()));
  }
  const RulesAnswer now = ask_about_rules({});
  for (const Problem& problem : now.problems) print_error(problem.text());
  for (const std::string& line : outdated_rules(now)) print(line);
  return 0;
}

}  // namespace canary::cli
