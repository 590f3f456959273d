#include "os/lock.hpp"
#include "os/process.hpp"
#include "plugins/mirror.hpp"
#include "testing.hpp"

using namespace canary;

TEST_CASE("of two who create a file, the first wins") {
  const Scratch scratch;
  CHECK(os::create_file(scratch.path("a/b"), "first"));
  CHECK_FALSE(os::create_file(scratch.path("a/b"), "second"));
  CHECK(contents(scratch.path("a/b")) == "first");
}

TEST_CASE("a lock has one holder at a time") {
  const Scratch scratch;
  auto held = os::Lock::take(scratch.path("lock"), 0);
  CHECK(held.has_value());
  CHECK_FALSE(os::Lock::take(scratch.path("lock"), 5).has_value());
  held.reset();
  CHECK(os::Lock::take(scratch.path("lock"), 0).has_value());
}

TEST_CASE("a mirror follows a growing file, and keeps a copy that its source has lost") {
  const Scratch scratch;
  const std::string copy = scratch.path("out/copy");
  mirror_file(scratch.write("source", "one\n"), copy);
  mirror_file(scratch.write("source", "one\ntwo\n"), copy);
  CHECK(contents(copy) == "one\ntwo\n");
  mirror_file(scratch.write("source", "other\n"), copy);
  CHECK(contents(copy) == "other\n");
  CHECK(contents(copy + ".old") == "one\ntwo\n");
}

TEST_CASE("a program gets its arguments and input as they are") {
  const std::string input(300'000, 'x');
  CHECK(os::run({.arguments = {"cat"}, .input = input}).output == input);
  CHECK(os::run({.arguments = {"printf", "%s", "$(id) *"}, .input = input}).output == "$(id) *");
  CHECK(os::run({.arguments = {"false"}}).failure == "exited with status 1");
  CHECK(os::run({.arguments = {"sleep", "60"}, .timeout = 20}).failure == "did not finish in time");
  CHECK_THROWS(os::run({.arguments = {"no-such-program"}}));
}
