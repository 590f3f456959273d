// Asks the detectors which rules they check, and what they would say to a command. It changes nothing.
#pragma once

#include <canary/sdk/fields.hpp>
#include "model/event.hpp"
#include "model/finding.hpp"
#include "model/problem.hpp"
#include "util/file_name.hpp"
#include "worker/job.hpp"

namespace canary {

struct RulesRequest {
  // These Markdown files stand in for the project's instructions, and only their rules are listed.
  std::vector<FileName> files = {};
  std::optional<std::string> command = {};
  std::string bash = {};  // This is the command in Bash's syntax.

  CANARY_FIELDS(files, command, bash)
};

struct ListedRule {
  std::string detector;
  std::string name;
  std::string says;
  std::string file;
  int64_t line = 1;
  std::string action;
  Value keys = Value::table();  // These say what the rule checks, as in a [detectors.rules.NAME] table.

  // Only a learnt rule has these. Its `origin` has the `file` and the `line` at which its words stand now.
  std::optional<std::string> from;
  std::optional<bool> outdated;
  Value origin;

  CANARY_FIELDS(detector, name, says, file, line, action, keys, from, outdated, origin)
};

// A detector would say this to the user about the command.
struct Reaction {
  std::string detector;
  std::optional<ListedRule> rule;  // There is none if it is not about a listed rule.
  Action action = Action::none;
  std::string message;

  CANARY_FIELDS(detector, rule, action, message)
};

struct RulesAnswer {
  std::vector<ListedRule> rules;
  std::vector<Reaction> reactions;
  std::vector<Problem> problems;

  std::vector<FileName> files;  // These instruction files were read.

  CANARY_FIELDS(rules, reactions, problems, files)
};

// It gives the files that the user's clients load here.
std::vector<Instructions> instructions_of_project();

// It uses the config that is in use here. It throws if one of the files cannot be read.
RulesAnswer ask_about_rules(const RulesRequest& request);

extern const worker::Job rules_job;

}  // namespace canary
