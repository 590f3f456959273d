// What a session has come to, for someone who was away.
#include "cli/console.hpp"
#include "cli/status/views.hpp"
#include "os/system.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

std::string clock_at(const Value& time) {
  return os::local_time(time.integer(), "%a %H:%M");
}

std::string ending_of(const Value& session) {
  const Value& state = session["state"];
  const std::string how = state.is("gone")                      ? "its client was killed"
                          : session["reason"].is("interrupted") ? "it was interrupted"
                                                                : session["need"].text();
  return text::format("{} since {}{}{}", state.text(), clock_at(session["since"]),
                      session["ended"].flag() ? ", and closed" : "", how.empty() ? "" : ": " + how);
}

std::string changes_of(const Value& files) {
  constexpr size_t most_named = 8;
  Value named;
  for (size_t i = 0; i < std::min(files.size(), most_named); ++i) named.push(files.at(i));
  if (files.size() > most_named) named.push(text::format("and {} more", files.size() - most_named));
  return files.size() == 0 ? "no file" : text::listed(named);
}

}  // namespace

void print_recap(const Value& session) {
  const auto row = [](std::string_view label, const std::string& words) {
    print(text::format("  {:8} {}", label, text::one_line(words, 1000)));
  };
  print(text::format("\n{} ({}, {})", session["title"].null() ? "No prompt yet" : session["title"].text(),
                     session["client"].text(), text::short_id(session["id"].text())));
  row("project",
      session["project"].text() + (session["branch"].null() ? "" : ", on " + session["branch"].text()));
  row("state", ending_of(session));
  row("changed", changes_of(session["changed_files"]));
  const Value& test = session["last_test"];
  row("tests",
      test.null()
          ? "none ran"
          : text::expand(test["tally"].is("") ? "$outcome: $command" : "$outcome: $command ($tally)", test));
  int64_t unlisted = -static_cast<int64_t>(session["alarms"].size());
  for (const auto& [_, count] : session["alarms_by_code"]) unlisted += count.integer();
  if (unlisted > 0)
    row("alarm",
        text::format("{} earlier ones, which `canary scan {}` lists", unlisted, session["id"].text()));
  for (const auto& [_, alarm] : session["alarms"])
    row("alarm", clock_at(alarm["time"]) + " " + text::expand("$code: $message", alarm));
  for (const auto& [_, problem] : session["undelivered"]) row("problem", problem.text());
  row("resume", session["resume"].text());
}

}  // namespace canary::cli
