// Runs the samples that stand beside each row of config/tables.
#include "config/toml.hpp"

#include <canary/sdk/tables.hpp>
#include "engine/secrets.hpp"
#include "os/files.hpp"
#include "runs/verdict.hpp"
#include "shell/programs.hpp"
#include "testing.hpp"
#include "util/pattern.hpp"

using namespace canary;

namespace {

Value rows_of(const std::string& file, std::string_view kind) {
  const Value rows =
      parse_toml(os::read_file(std::string(SOURCES) + "/" + file, os::megabyte).value_or(""))[kind];
  REQUIRE(rows.size() > 0);
  return rows;
}

std::string with_marked_parts_as(std::string_view replacement, const std::string& sample) {
  std::string out = sample;
  for (const Span span : all_matches("«[^»]*»", sample)) {
    const std::string_view marked = span.in(sample);
    out = text::replace(out, marked, replacement.empty() ? marked.substr(2, marked.size() - 4) : replacement);
  }
  return out;
}

// A sample starts with a line for its command and one for its exit status.
std::optional<runs::Run> verdict_on(std::string_view sample, bool is_piped) {
  const Value parts = first_match(R"((?s)^\$ ([^\n]*)\nexit (\d+)\n(.*))", sample);
  ToolResult result;
  result.error = !is_piped && !parts.at(2).is("0");
  result.text = (result.error ? "Exit code " + parts.at(2).text() + "\n" : "") + parts.at(3).text();
  result.use = {.tool = "Bash",
                .action = ToolAction::command,
                .target = parts.at(1).text() + (is_piped ? " | tail" : "")};
  const runs::OwnRunners none;
  runs::LoggedRun logged;
  runs::Verdict verdict(result, none, logged);
  // The quick way must miss no failure.
  const bool has_failed = verdict.failed_run().has_value();
  const auto& run = verdict.run();
  CHECK(has_failed == (run && run->outcome == runs::Outcome::failed));
  return run;
}

std::vector<std::string> all_tables() {
  std::vector<std::string> files = os::list_folder(std::string(SOURCES) + "/config/tables");
  for (const std::string& plugin : os::list_folder(std::string(SOURCES) + "/detectors"))
    std::ranges::copy(os::list_folder(plugin + "/tables"), std::back_inserter(files));
  return files;
}

}  // namespace

TEST_CASE("each runner's real output is read rightly, with its exit status and without") {
  for (const auto& [_, row] : rows_of("config/tables/runners.toml", "runner")) {
    CAPTURE(row["id"].text());
    for (const std::string_view command : text::split(row["commands"].text(), ","))
      CHECK(runs::may_run_tests(text::trim(command), {}));
    CHECK((row["failed"].null() || row["samples"]["passed"].size() * row["samples"]["failed"].size() > 0));
    for (const auto& [wanted, samples] : row["samples"]) {
      for (const auto& [unused, sample] : samples) {
        for (const bool is_piped : {false, true}) {
          CAPTURE(sample.text(), is_piped);
          const runs::Run run = verdict_on(sample.text(), is_piped).value_or(runs::Run());
          CHECK(stored::name_of(run.outcome) == (wanted == "empty" ? "unknown" : wanted));
          if (!is_piped) CHECK(run.empty == (wanted == "empty"));
          if (wanted == "failed" && text::contains(text::lower(sample.text()), "broken"))
            CHECK(text::contains(text::lower(text::join(run.failures, " ")), "broken"));
        }
      }
    }
  }
}

TEST_CASE("each named pattern fits its samples, and misses those that only look like them") {
  for (const std::string& file : all_tables()) {
    const Value table = parse_toml(os::read_file(file, os::megabyte).value_or(""));
    std::vector<tables::Pattern> named;
    for (const auto& [_, row] : table["pattern"]) named.push_back({row["id"].text(), row["pattern"].text()});
    const tables::Patterns patterns(named);
    for (const auto& [kind, rows] : table) {
      for (const auto& [_, row] : rows) {
        if (row["pattern"].null() || file.ends_with("/credentials.toml")) continue;
        const std::string& pattern = patterns.spelt_out(row["pattern"].text());
        CAPTURE(file, row["id"].text(), row["samples"]["fit"].at(0).text());
        CHECK(row["samples"]["fit"].size() > 0);
        for (const auto& [wanted, samples] : row["samples"]) {
          for (const auto& [unused, sample] : samples) {
            CAPTURE(sample.text());
            CHECK(matches(pattern, sample.text()) == (wanted == "fit"));
          }
        }
      }
    }
  }
}

TEST_CASE("each program has one row, and an effect that canary knows") {
  for (const shell::Program& row : shell::program_table) {
    CAPTURE(row.names);
    for (const std::string_view name : text::split(row.names, ","))
      CHECK(shell::program_named(text::trim(name)).names == row.names);
    CHECK((row.effect.empty() || text::is_among(row.effect,
                                                "wraps launches writes removes copies moves edits_in_place "
                                                "writes_option downloads patches restores")));
  }
}

TEST_CASE("each kind of credential is masked, and what only looks like it is kept") {
  Value rows = rows_of("config/tables/credentials.toml", "credential");
  for (const auto& [_, row] : rows_of("config/tables/credentials.toml", "named")) rows.push(row);
  for (const auto& [_, row] : rows) {
    CAPTURE(row["id"].text());
    CHECK(row["samples"]["masked"].size() * row["samples"]["kept"].size() > 0);
    for (const auto& [unused, sample] : row["samples"]["masked"]) {
      const std::string plain = with_marked_parts_as("", sample.text());
      CHECK(Secrets().redact(plain) == with_marked_parts_as("[secret]", sample.text()));
      CHECK((row["clues"].null() || text::contains_one_of(text::lower(plain), row["clues"].text())));
    }
    for (const auto& [unused, sample] : row["samples"]["kept"])
      CHECK(Secrets().redact(sample.text()) == sample.text());
  }
}
