// This sink prints a finding in the session. The model does not see it.
#include "../styled.hpp"

namespace {

using namespace canary;

struct SystemMessage : StyledSink {
  static constexpr About about{
      .name = "system_message",
      .help = "Shows a finding in the session, where you see it and the model does not.",
      .speaks = true};

  std::string_view length = option("length", "short",
                                   "\"short\" leaves an alarm's details to `canary status --session`, and "
                                   "shows a repeat as one line. \"full\" "
                                   "shows everything every time.",
                                   {.choices = "short full"});

  void deliver(typed::Finding finding) const {
    // The client shows a blocked prompt's reason by itself.
    const bool is_users_prompt = event.kind() == Kind::before_prompt && event.origin() == "person";
    if (is_users_prompt && finding.action() == Action::block) return;

    // The state keeps, for each detector, the evidence of its latest alarm and how often that has come.
    const Ref latest = state.field(finding.detector());
    const int64_t evidence = evidence_of(finding);
    const bool is_repeat = finding.repeat() || (evidence != 0 && evidence == latest["evidence"].integer());
    const int64_t times = is_repeat ? std::max<int64_t>(latest["times"].integer(), 1) + 1 : 1;
    latest.assign(table({{"evidence", evidence}, {"times", times}}));

    std::string message(finding.message());
    if (length == "short" && is_repeat) message = in_one_line(finding, times);
    if (length == "full" && !finding.details().empty())
      message += "\n  " + text::replace(finding.details(), "\n", "\n  ");
    tell_user((style == "ascii" ? "canary:\n" : "canary: ") + styled(finding, message));
  }

  // Returns a fingerprint of an alarm's topic and further lines, or 0 if it lacks either. A detector that
  // counts for itself also says for itself what is a repeat.
  static int64_t evidence_of(typed::Finding finding) {
    const std::string_view further_lines =
        finding.message().substr(canary::text::first_line(finding.message()).size());
    if (finding.topic().empty() || further_lines.empty() || !finding.fields()["count"].null()) return 0;
    return text::fingerprint(std::string(finding.topic()).append(further_lines));
  }

  // A detector's own count is the better one, and its message may give it already.
  static std::string in_one_line(typed::Finding finding, int64_t times) {
    const int64_t own_count = finding.fields()["count"].integer();
    std::string line(canary::text::first_line(finding.message()));
    if (own_count == 0 || !text::contains(line, std::to_string(own_count)))
      line += " " + phrase("repeat_count", table({{"value", own_count > 0 ? own_count : times}}));
    return line + " " + phrase("repeat_mute", table({{"value", finding.detector()}}));
  }
};

}  // namespace

CANARY_PLUGIN(SystemMessage)
