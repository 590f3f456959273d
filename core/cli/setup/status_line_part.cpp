// The part that puts the bird into the client's status line.
#include "claude/settings.hpp"
#include "cli/setup/old_tools.hpp"
#include "cli/setup/parts.hpp"
#include "config/paths.hpp"

namespace canary::cli {
namespace {

std::optional<claude::CanaryCommand> own_command(const Value& line) {
  return claude::parse_canary_command(line["command"].text(), "statusline");
}

// The client ignores all of settings.json if the entry lacks its type or its command, so it stays or goes
// whole.
void remove_status_line(Plan& plan) {
  const auto line = [&] { return plan.settings.root()["statusLine"]; };
  const bool had_command = line()["command"].is_text();
  const Value notes = plan.record["status_line"];
  plan.record.remove("status_line");
  for (size_t i = notes.size(); i-- > 0;) {
    if (!notes.at(i)["key"].is("type")) plan.settings.unset(notes.at(i));
  }

  // The command is still ours if the record is lost, or if the user has edited its options.
  const auto ours = own_command(line());
  if (ours && !ours->wraps.empty()) {
    plan.settings.set("statusLine", "command", ours->wraps);
  } else if (ours || (had_command && !line()["command"].is_text())) {
    plan.settings.remove("statusLine");
  }
}

// A project's status line hides the user's, so the bird has to show that one too.
Value line_in_force(const Plan& plan) {
  Value line = plan.settings.root()["statusLine"];
  const auto files = claude::settings_files(paths::home(), plan.project);
  for (auto file = std::ranges::find(files, plan.settings.path()); line.null() && file != files.begin();) {
    line = claude::read_settings(*--file)["statusLine"];
  }
  return line;
}

void add_status_line(Plan& plan, bool drop_old_bird) {
  const Value theirs = line_in_force(plan);
  if (own_command(theirs)) return;

  const std::string& old = theirs["command"].text();
  std::string command = plan.command("statusline");
  if (!old.empty() && !(drop_old_bird && is_old_status_line(old))) {
    if (const int64_t every = theirs["refreshInterval"].integer(); every > 0)
      command += " --every " + std::to_string(every);
    command += " --wrap " + text::shell_quote(old);
  }
  for (const auto& [key, value] :
       Value::table({{"type", "command"}, {"command", command}, {"refreshInterval", 1}})) {
    plan.record.field("status_line").push(plan.settings.set("statusLine", key, value));
  }
}

}  // namespace

bool has_bird(const Plan& plan) {
  return own_command(plan.settings.root()["statusLine"]).has_value();
}

void plan_status_line(Plan& plan, bool wanted, bool drop_old_bird) {
  if (wanted) {
    return plan.step(drop_old_bird ? "Show canary's bird in place of the old one"
                                   : "Show the bird in the status line, below any that you have",
                     [&] {
                       remove_status_line(plan);
                       add_status_line(plan, drop_old_bird);
                     });
  }
  plan.step(has_bird(plan) ? "Take the bird out of the status line"
                           : "Keep your status line, and take back the refresh interval that the bird needed",
            [&] { remove_status_line(plan); });
  if (text::contains(plan.settings.root()["statusLine"]["command"].text(), " statusline") &&
      text::contains(plan.settings.root()["statusLine"]["command"].text(), "canary")) {
    plan.notes.push_back("Your own status line command in " + plan.settings.path() +
                         " still runs canary. It stays as you wrote it.");
  }
}

}  // namespace canary::cli
