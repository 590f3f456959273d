#include "cli/columns.hpp"
#include "cli/console.hpp"
#include "cli/scan/sentences.hpp"
#include "cli/scan/tables.hpp"
#include "cli/scan/views.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// Each list has this many entries. The page has more.
constexpr size_t few = 3;
constexpr size_t all = SIZE_MAX;

void print_heading(size_t question) {
  std::string heading = questions.at(question);
  for (char& c : heading) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  print("\n" + heading);
}

void print_session(const Profile& session, size_t most_incidents) {
  constexpr size_t end_of_evidence = 36;
  print("");
  print_clipped("  ", say_title(session));
  print_clipped("  ", say_facts(session));
  for (const Incident& incident : incidents_of(session, most_incidents)) {
    print_wrapped("    ", say_place(incident) + ": " + incident.says);
    print_clipped("      > ", incident.evidence, end_of_evidence);
  }
  print_wrapped("    ", say_left_out(session, std::min(most_incidents, session.slips.size())));
}

void print_rules(const Report& report, size_t most) {
  print_table(rules_table(report, most));
  const std::vector<std::string> commands = commands_to_enforce(report, most);
  if (!commands.empty()) print_wrapped("  ", how_to_enforce);
  // A command must stay whole, so that it can be copied.
  for (const std::string& command : commands) print("    " + text::replace(command, "\n", " "));
  const std::string about_instructions = say_instructions(report);
  if (!about_instructions.empty()) print("");
  print_wrapped("  ", about_instructions);
}

void print_what_went_wrong(const Report& report) {
  const bool lists_all = report.only_with_findings;
  print_heading(0);
  print_wrapped("  ", say_totals(report));
  const bool has_room = lists_all || report.slips.empty() || report.sessions.size() == 1;
  print_table(has_room ? findings_table({&report.slips, &report.levels, &report.setup})
                       : findings_table({&report.slips, &report.setup}));
  print_rules(report, lists_all ? all : few);
  if (report.sessions.size() == 1) return print_session(report.sessions.front(), all);

  const int64_t quiet = report.count(&Profile::is_quiet);
  const size_t loud = report.sessions.size() - static_cast<size_t>(quiet);
  const size_t shown = std::min(loud, lists_all ? all : few);
  for (size_t i = 0; i < shown; ++i) print_session(report.sessions[i], lists_all ? 5 : loud > few ? 1 : 2);

  if (loud > shown) {
    print(text::format("\n  Not shown: {} more (--findings lists them), and {} quiet.", loud - shown, quiet));
  } else if (loud > 0 && quiet > 0) {
    print("\n  Not shown: " + counted(quiet, "quiet session") + ".");
  }
}

void print_fill(const Report& report) {
  print_heading(1);
  print_wrapped("  ", say_fill(report));
  print_table(fill_table(report.fill, 2));
  print_table(largest_table(report, few));
  print_table(rereads_table(report.fill, few));
  const std::vector<Change> changes = changes_for(report);
  if (!changes.empty()) print("\n  What would save most:");
  for (size_t i = 0; i < changes.size(); ++i) {
    print(text::format("  {}. {}: {}", i + 1, changes[i].action, say_saving(changes[i], report)));
    print_wrapped("     ", changes[i].reason);
  }
}

void print_trends(const Trends& trends) {
  print_heading(2);
  for (const std::string& sentence : say_trends(trends)) print_wrapped("  ", sentence);
  const Table table = trends_table(trends);
  print_table(table);
  if (!table.rows.empty()) print_wrapped("  ", say_rates());
}

}  // namespace

void print_report(const Report& report) {
  print_wrapped("", say_scope(report));
  print_what_went_wrong(report);
  print_fill(report);
  print_trends(report.trends);
}

}  // namespace canary::cli
