#include "clients/claude/window.hpp"

#include "session/gauge.hpp"
#include "testing.hpp"

using namespace canary;

namespace {

struct Case {
  const char* model;
  int64_t tokens = 1000;
  int64_t reported = 0;
  claude::WindowSettings settings = {};
  int64_t configured = 0;
};

std::string window_of(const Case& given) {
  Gauge gauge;
  gauge.read({.model = given.model, .tokens = given.tokens});
  gauge.report("", given.reported);
  const auto window = claude::find_window(gauge.evidence(), given.settings, given.configured);
  return text::format("{}{} / {}", window.guessed ? "about " : "", text::grouped(window.size),
                      text::grouped(window.compact_at.value_or(0)));
}

}  // namespace

TEST_CASE("the window comes from the model table when nothing better is known") {
  CHECK(window_of({"claude-sonnet-4-6"}) == "200,000 / 167,000");
  CHECK(window_of({"us.anthropic.claude-sonnet-4-6-v1:0"}) == "200,000 / 167,000");
  CHECK(window_of({"claude-sonnet-4-6[1m]"}) == "1,000,000 / 967,000");
  CHECK(window_of({"claude-opus-5-6"}) == "400,000 / 367,000");
  CHECK(window_of({"unheard-of"}) == "about 1,000,000 / 0");
}

TEST_CASE("the config beats the client's settings and reports, which beat the table") {
  CHECK(window_of({.model = "unheard-of", .reported = 128'000}) == "128,000 / 95,000");
  CHECK(window_of({.model = "claude-opus-5-6", .reported = 200'000}) == "200,000 / 167,000");
  CHECK(window_of({.model = "claude-opus-5-6", .settings = {.compact_window = 300'000}}) ==
        "300,000 / 267,000");
  CHECK(window_of({.model = "claude-opus-5-6", .settings = {.auto_compact = false}}) == "1,000,000 / 0");
  CHECK(window_of({.model = "claude-opus-5-6", .settings = {.no_long_context = true}}) ==
        "200,000 / 167,000");
  CHECK(window_of({.model = "claude-opus-5-6", .reported = 1'000'000, .configured = 500'000}) ==
        "500,000 / 467,000");
}

TEST_CASE("the percent override cancels the smaller default window") {
  CHECK(window_of({.model = "claude-sonnet-4-6", .settings = {.compact_percent = 50}}) == "200,000 / 90,000");
  CHECK(window_of({.model = "claude-opus-5-6", .settings = {.compact_percent = 50}}) ==
        "1,000,000 / 490,000");
  CHECK(window_of({.model = "claude-opus-5-6",
                   .settings = {.compact_window = 300'000, .compact_percent = 50}}) == "300,000 / 140,000");
}

TEST_CASE("a reading above a window disproves it") {
  CHECK(window_of({"claude-sonnet-4-6", 300'000}) == "about 1,000,000 / 0");
  CHECK(window_of({"claude-opus-5-6", 450'000, 1'000'000}) == "1,000,000 / 967,000");
  CHECK(window_of({"claude-opus-5-6", 1'200'000}) == "about 2,000,000 / 0");
}
