#include "drivers/learn.hpp"

#include <algorithm>
#include <set>

#include "clients/registry.hpp"
#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "config/read_text.hpp"
#include "drivers/rules.hpp"
#include "drivers/scan/scan.hpp"
#include "drivers/test.hpp"
#include "engine/secrets.hpp"
#include "os/scratch.hpp"
#include "session/peek.hpp"
#include "util/json.hpp"
#include "util/pathname.hpp"
#include "util/pattern.hpp"

namespace canary {
namespace {

constexpr size_t most_sessions = 200;
constexpr size_t largest_source = 300'000;
constexpr std::string_view only_rules = "extends = \"none\"\n[pipelines.trial]\ndetectors = [\"rules\"]\n";

// A key may span several lines, and the others must keep their numbers.
std::string masked_by_line(std::string_view rest) {
  Secrets secrets;
  secrets.add(std::string(text::trim(read_text(paths::home() + "/canary-token", os::megabyte).value_or(""))));
  secrets = secrets.for_quotes_from(rest);
  std::string masked;
  bool is_in_key = false;
  for (size_t end = 0; !rest.empty(); rest.remove_prefix(std::min(end + 1, rest.size()))) {
    const std::string line(rest.substr(0, end = std::min(rest.find('\n'), rest.size())));
    is_in_key = (is_in_key || text::contains(line, "PRIVATE KEY-----")) &&
                !text::contains(line, "-----END") && !text::trim(line).empty();
    masked += (is_in_key ? "[secret]" : secrets.redact(line)) + "\n";
  }
  return masked;
}

bool is_of_project(const std::string& path, const std::string& repository) try {
  const auto known = identify_transcript(path);
  const auto file = os::File::open(path);
  const auto opening =
      known && file && !known->session_id.empty() ? opening_line(known->client, *file) : std::nullopt;
  return opening && !opening->cwd.empty() &&
         (pathname::is_within(opening->cwd, repository) || repository_of(opening->cwd) == repository);
} catch (const std::runtime_error&) {
  return false;
}

std::vector<std::string> latest_sessions() {
  std::multimap<int64_t, std::string, std::greater<>> by_time;
  for (const TranscriptFolder& folder : transcript_folders()) {
    if (!os::file_info(folder.path)) continue;
    for (const std::string& path : transcripts_named("", folder.path))
      by_time.emplace(os::file_info(path).value_or(os::FileInfo()).modified, path);
  }
  const std::string repository = repository_of(paths::project());
  std::vector<std::string> files;
  for (const auto& [_, path] : by_time) {
    if (files.size() < most_sessions && is_of_project(path, repository)) files.push_back(path);
  }
  return files;
}

}  // namespace

std::vector<learning::Source> sources_to_learn(const std::vector<std::string>& named) {
  const std::string top = top_of(paths::project());
  std::vector<std::string> files = named;
  for (const Instructions& file : named.empty() ? instructions_of_project() : std::vector<Instructions>()) {
    // The rules are for a team, so what only this user tells the model is left out.
    const std::string path = os::real_path(file.path.value_or("/"));
    if (pathname::is_within(path, top) && !pathname::is_within(path, paths::home()) &&
        path.ends_with(".md") && !path.ends_with(".local.md"))
      files.push_back(file.path.value_or(""));
  }
  std::vector<learning::Source> sources;
  for (const std::string& file : files) {
    const auto text = read_text(file, largest_source);
    if (!text)
      throw std::runtime_error("there is no file " + file +
                               "; name a Markdown file, such as CLAUDE.md or AGENTS.md");
    const std::string path = os::real_path(os::parent_of(file)) + "/" + os::name_of(file);
    const std::string home = os::real_path(os::home_folder());
    const std::string name = pathname::is_within(path, top)    ? path.substr(top.size() + 1)
                             : pathname::is_within(path, home) ? "~" + path.substr(home.size())
                                                               : path;
    sources.push_back({name, masked_by_line(*text)});
  }
  return sources;
}

void try_on_examples(learning::Proposal& rule) {
  if (!rule.fault.empty()) return;
  const os::ScratchFolder folder;
  const std::string path =
      folder.with_file("rule.toml", std::string(only_rules) + rule.table() + rule.tests());
  const ConfigTests tests(path);
  // The model hears of the fault, and the same input must give the same question.
  const std::string problems = tests.check_config();
  rule.fault = first_match(R"(rule\.toml:\d+: (.*))", problems).at(1).text();
  if (!problems.empty() && rule.fault.empty()) throw std::runtime_error(problems);
  if (rule.fault.empty() && !tests.run(0).empty())
    rule.fault = "it does not fire exactly once on the example that breaks it";
  if (rule.fault.empty() && !tests.run(1).empty()) rule.fault = "it fires on the example that keeps it";
}

Replay try_on_past_sessions(const std::vector<learning::Proposal>& rules,
                            const std::function<void(double)>& on_progress) {
  std::string toml(only_rules);
  for (const learning::Proposal& rule : rules) toml += rule.table();
  const os::ScratchFolder folder;
  Replay replay;
  const auto count = [&](const FileReport& report) {
    const Value session = parse_json(report.json).value_or(Value());
    replay.sessions += session.null() ? 0U : 1U;
    std::set<std::string> seen;
    for (const auto& [_, finding] : session["findings"]) {
      const std::string& name = finding["fields"]["rule"].text();
      Hindsight& rule = replay.by_rule[name];
      ++rule.times;
      rule.sessions += seen.insert(name).second ? 1 : 0;
      if (rule.sample.empty()) rule.sample = finding["fields"]["text"].text();
    }
  };
  scan_files(latest_sessions(), {.json = true, .only_config = {folder.with_file("rules.toml", toml)}},
             {count, on_progress});
  return replay;
}

}  // namespace canary
