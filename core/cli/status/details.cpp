// All that canary knows of one session.
#include "cli/console.hpp"
#include "cli/status/views.hpp"
#include "clients/registry.hpp"
#include "os/system.hpp"
#include "session/mutes.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

void print_largest(const Value& results) {
  const char* label = "largest";
  for (const auto& [_, result] : results) {
    print(text::format("  {:7}  about {} tokens: {} {}", std::exchange(label, ""),
                       text::grouped(result["tokens"].integer()), result["tool"].text(),
                       text::clip(text::replace(result["target"].text(), "\n", " "), 60)));
  }
}

}  // namespace

void print_details(const Value& session) {
  const std::string& id = session["id"].text();
  const auto ago = [](const Value& time) { return text::duration(os::now() - time.integer()) + " ago"; };
  print(text::format("{}  ({}{}, {})", session["project"].text(), text::short_id(id),
                     id == current_session() ? ", this session" : "", ago(session["updated"])));
  print(text::format("  state    {} for {}{}", session["state"].text(),
                     text::duration(os::now() - session["since"].integer()),
                     session["need"].null() ? "" : ": " + session["need"].text()));
  const Value& verdict = session["verdict"];
  if (session["alarm"].is_text()) {
    print(text::format("  canary   {}: {} since your last prompt", verdict.is("broken") ? "broken" : "alarm",
                       session["alarm"].text()));
  } else {
    print(text::format("  canary   {}", verdict.is("ok")     ? "ok: no alarm since your last prompt"
                                        : verdict.is("idle") ? "idle: no reply is being checked"
                                                             : "broken"));
  }
  const char* context = session["tokens"].null() ? "unknown until the next reply"
                                                 : "$percent% ($tokens / $window tokens), $level";
  print(text::format(
      "  context  {}{}", text::expand(context, session),
      session["window_guessed"].flag() && !session["tokens"].null() ? "; the window is a guess" : ""));
  print(text::printable(text::expand("  window   $window tokens, $window_reason", session)));
  print_largest(session["largest"]);
  if (session["muted"].size() > 0) print("  muted    " + load_mute(id).describe());
  const Value& findings = session["findings"];
  for (size_t i = 0; i < findings.size(); ++i) {
    const Value& finding = findings.at(i);
    const std::string when = finding["time"].null() ? "" : ", " + ago(finding["time"]);
    std::string shown = finding["message"].text();
    if (finding["details"].is_text()) {
      // A run of alarms is shown in full only once, unless they have different causes or outside content.
      const Value& next = findings.at(i + 1);
      const bool is_outdated = next["code"] == finding["code"] &&
                               next["fields"]["cause"] == finding["fields"]["cause"] &&
                               next["fields"]["sources"] == finding["fields"]["sources"];
      shown += "\n  " + text::replace(finding["details"].text(), "\n", "\n  ");
      if (is_outdated) shown.resize(shown.find('\n'));
    }
    print(text::format("  {}{}\n    {}", finding["code"].text(), when, text::replace(shown, "\n", "\n    ")));
  }
  print("");
}

}  // namespace canary::cli
