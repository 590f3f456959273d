#include "cli/statusline/bird.hpp"

#include <charconv>

#include "os/system.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

struct Part {
  std::string text;
  const char* colour;  // This is an SGR code.
  int need;            // If the line is too long, the least needed part goes first.
};

std::vector<Part> cage(Health health, size_t frame) {
  if (health == Health::broken) {
    const bool lit = frame % 2 == 0;
    return {{"💀", "31", 0}, {"(| x_x |)", "31", 2}, {"broken", "1;31", 4}, {lit ? "⚠" : " ", "1;33", 1}};
  }
  if (health != Health::ok) return {{"·", "2", 0}, {"(| 🐤  |)", "2", 2}, {"idle", "2", 4}};
  constexpr std::array hops{"(| 🐤  |)", "(|  🐤 |)", "(| 🐤  |)", "(|🐤   |)"};
  return {
      {frame % 2 == 0 ? "♪" : "♫", "33", 0}, {hops.at(frame % hops.size()), "33", 2}, {"singing", "33", 4}};
}

Part gauge(const Bird& bird) {
  const std::string figure = text::format("{}{}%", bird.guessed ? "~" : "", bird.percent);
  if (bird.level == "red") return {"🔴 " + figure, "1;31", 3};
  if (bird.level == "orange") return {"🟠 " + figure, "38;5;208", 3};
  return bird.level == "yellow" ? Part{"🟡 " + figure, "33", 3} : Part{"🟢 " + figure, "2", 3};
}

std::string line_of(const std::vector<Part>& parts, bool colour) {
  std::string line;
  for (const Part& part : parts) {
    line += text::format("{}{}", line.empty() ? "" : " ",
                         colour ? text::format("\033[{}m{}\033[0m", part.colour, part.text) : part.text);
  }
  return line;
}

}  // namespace

std::string draw(const Bird& bird) {
  const bool moves =
      Value::list({"", "0", "false", "no"}).has(text::lower(os::variable("PREFERS_REDUCED_MOTION")));
  std::vector<Part> parts = cage(bird.health, moves ? static_cast<size_t>(os::now() / 1000) : 0);
  if (bird.percent >= 0) parts.push_back(gauge(bird));
  if (bird.is_doubted) {
    parts.push_back({"🔎 doubted", "1;33", 4});
    parts.push_back({"(/canary status)", "2", 1});
  }
  if (os::now() >= bird.cache.tell_from()) {
    const int64_t left = bird.cache.expires_at - os::now();
    parts.push_back({left > 0 ? "🧊 cold in " + text::duration(left) : "🧊 cold", "36", 3});
    parts.push_back({text::format("(the next prompt rewrites {}k)", bird.cache.tokens / 1000), "2", 1});
  }
  if (!bird.muted.empty()) {
    parts.push_back({"🔇 muted", "2", 4});
    parts.push_back({"(" + text::printable(bird.muted) + ")", "2", 1});
  }

  const std::string given = os::variable("COLUMNS");
  size_t columns = 0;
  std::from_chars(given.data(), given.data() + given.size(), columns);
  while (columns > 0 && parts.size() > 1 && text::width(line_of(parts, false)) > columns) {
    parts.erase(std::ranges::min_element(parts, {}, &Part::need));
  }
  return line_of(parts, os::variable("NO_COLOR").empty());
}

}  // namespace canary::cli
