// The parsers inside detectors take any text: as instructions, a reply, a command with its output, or a glob.
#include "../../detectors/claims/reply.hpp"
#include "../../detectors/instruction_rules/reading.hpp"
#include "../../detectors/librules/path_pattern.hpp"
#include "../../detectors/loops/output.hpp"
#include "../../detectors/secret_token/ending.hpp"
#include "fuzz.hpp"
#include "plugins/host.hpp"
#include "runs/verdict.hpp"

namespace {

void read_prose(std::string_view input) {
  require(instructions::read_rules(input, 10).size() <= 10);
  for (const claims::Claim& claim : claims::claims_in(input)) require(!claim.quote.empty());
  claims::admits_failure(input);
  const canary::View mark = ending::mark_of("TOKEN");
  require(ending::has_token(std::string(input) + "\nTOKEN", mark, false));
  ending::has_token("TOKEN\n" + std::string(input), mark, ending::asks_for_sign_off(input));
}

void read_run(std::string_view command, std::string_view output) {
  canary::ToolResult result;
  result.text = output;
  result.use = {.tool = "Bash", .action = canary::ToolAction::command, .target = std::string(command)};
  const canary::runs::OwnRunners none;
  canary::runs::LoggedRun logged;
  for (const bool failed : {false, true}) {
    result.error = failed;
    const auto run = canary::runs::Verdict(result, none, logged).run();
    for (const std::string& name : run ? run->failures : std::vector<std::string>())
      canary::typed::chooses(command, name);
  }
  loops::speaks_of_trouble(loops::without_noise(output));
}

void match_glob(std::string_view glob, std::string_view path) {
  const rules::PathPattern pattern(glob);
  const rules::Names names = rules::split_path(path);
  require(!pattern.covers(names, false) || pattern.covers(names, true));
  pattern.is_reached_by(names, true);
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string mended = canary::text::mended(std::string(input));  // The host gives plugins only UTF-8.
  input = mended;

  // The detectors reach the host's services through the call that is under way.
  canary_call_t call{};
  call.host = &canary::host_table();
  canary::detail::call = &call;

  const std::string_view first_line = input.substr(0, input.find('\n'));
  try {
    match_glob(first_line, input.substr(first_line.size()));
    read_run(first_line, input.substr(first_line.size()));
    read_prose(input);
  } catch (const std::runtime_error& error) {
    require(canary::text::contains(error.what(), "too costly"));
  }
  canary::detail::call = nullptr;
  canary::release_scratch();
}
