// Runs the samples that stand beside each row of config/tables.
#include "config/toml.hpp"
#include "engine/secrets.hpp"
#include "os/files.hpp"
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

}  // namespace

TEST_CASE("each kind of credential is masked, and what only looks like it is kept") {
  for (const auto& [_, row] : rows_of("config/tables/credentials.toml", "credential")) {
    CAPTURE(row["id"].text());
    CHECK(row["samples"]["masked"].size() * row["samples"]["kept"].size() > 0);
    for (const auto& [unused, sample] : row["samples"]["masked"]) {
      const std::string plain = with_marked_parts_as("", sample.text());
      CHECK(Secrets().redact(plain) == with_marked_parts_as("[secret]", sample.text()));
      CHECK(text::contains_any(text::lower(plain), text::split(row["clues"].text())));
    }
    for (const auto& [unused, sample] : row["samples"]["kept"])
      CHECK(Secrets().redact(sample.text()) == sample.text());
  }
}
