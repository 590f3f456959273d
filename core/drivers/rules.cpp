#include "drivers/rules.hpp"

#include <set>

#include "clients/in_use.hpp"
#include "config/read_text.hpp"
#include "config/toml.hpp"
#include "drivers/workspace.hpp"
#include "util/fields.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

std::vector<Instructions> instructions_named_in(const RulesRequest& request) {
  std::vector<Instructions> all;
  for (const auto& [path] : request.files) {
    auto text = read_text(path, 16 * os::megabyte);
    if (!text)
      throw std::runtime_error("there is no file " + path +
                               "; name a Markdown file, such as CLAUDE.md or AGENTS.md");
    all.push_back({std::move(*text), "file", os::real_path(path)});
  }
  return all;
}

std::vector<ListedRule> list_rules(Session& session, const Config& config, bool with_configured) {
  std::vector<ListedRule> rules;
  for (const Finding& finding : session.take({ListRules{}})) {
    if (finding.code != "rule") continue;
    auto rule = from_value<ListedRule>(session.runner().secrets().redact(finding.fields));
    rule.detector = finding.detector;
    if (rule.file.empty()) {
      if (!with_configured) continue;
      const Place place = config.place(dotted(dotted("detectors", rule.detector), rule.name));
      rule.file = place.file;
      rule.line = place.line;
    }
    rules.push_back(std::move(rule));
  }
  std::ranges::stable_sort(rules, {}, [](const ListedRule& rule) { return std::tie(rule.file, rule.line); });
  return rules;
}

std::vector<Reaction> try_command(const std::string& command, const std::string& bash, const Client& client,
                                  Session& session, const std::vector<ListedRule>& rules) {
  ToolCall call = client.describe_call(std::string(client.shell_tool), Value::table({{"command", command}}),
                                       os::real_path("."));
  call.bash = bash;
  session.take({BeforeTool{std::move(call)}});

  std::vector<Reaction> reactions;
  for (const Alarm& alarm : session.take_alarms()) {
    const Finding& finding = alarm.finding;
    if (finding.severity == Severity::debug && finding.action == Action::none) continue;
    const auto rule = std::ranges::find_if(rules, [&](const ListedRule& listed) {
      return listed.detector == finding.detector && finding.fields["rule"].is(listed.name);
    });
    reactions.push_back({finding.detector, rule == rules.end() ? std::nullopt : std::optional(*rule),
                         finding.action, finding.message});
  }
  return reactions;
}

void answer(const Value& order, const worker::Parent& parent) {
  const auto request = from_value<RulesRequest>(order);
  const Workspace workspace(paths::project(), Wiring::Scope::pipelines, parent.crashes, {});
  Session session = workspace.open_trial(true);
  RulesAnswer found;
  for (Instructions& file :
       request.files.empty() ? instructions_of_project() : instructions_named_in(request)) {
    if (file.path) found.files.push_back({*file.path});
    session.note_instructions(std::move(file));
  }
  found.rules = list_rules(session, workspace.config(), request.files.empty());
  session.forget_findings();
  if (request.command)
    found.reactions = try_command(*request.command, request.bash, *clients_in_use(paths::project()).front(),
                                  session, found.rules);
  found.problems = session.problems();
  parent.answer(to_value(found));
}

}  // namespace

// Several clients may read one file, as when CLAUDE.md is a link to AGENTS.md.
std::vector<Instructions> instructions_of_project() {
  std::vector<Instructions> all;
  std::set<std::string> seen;
  for (const Client* client : clients_in_use(paths::project())) {
    for (Instructions& file : client->instruction_files(paths::project(), 0)) {
      if (!file.path || seen.insert(os::real_path(*file.path)).second) all.push_back(std::move(file));
    }
  }
  return all;
}

const worker::Job rules_job{.name = "rules", .run = answer};

RulesAnswer ask_about_rules(const RulesRequest& request) {
  return from_value<RulesAnswer>(
      worker::run(rules_job, to_value(request), {.deadline = os::Deadline(30'000)}));
}

}  // namespace canary
