#include "cli/scan/views.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

constexpr size_t spark_width = 16;

std::string cell(std::string_view content, size_t columns, bool right = false) {
  std::string out;
  size_t used = 0;
  while (!content.empty()) {
    std::string character;
    text::put(character, std::max(text::take(content), U' '));
    if (used + text::width(character) > columns) break;
    used += text::width(character);
    out += character;
  }
  return out.insert(right ? 0 : out.size(), columns - used, ' ') + "  ";
}

// The start of a session's id is enough to find it again.
std::string short_name(const std::string& path) {
  const std::string name = os::stem_of(path);
  return name.size() == 36 && name[8] == '-' ? name.substr(0, 8) : name;
}

// Each bar is the highest reading of its stretch, against the window.
std::string sparkline(const Value& chart) {
  const Value& points = chart["points"];
  const size_t bars = std::min(points.size(), spark_width);
  const int64_t top = std::max(chart["window"].integer(), chart["peak"].integer()) + 1;
  std::string out;
  for (size_t bar = 0; bar < bars; ++bar) {
    int64_t highest = 0;
    for (size_t i = bar * points.size() / bars; i < (bar + 1) * points.size() / bars; ++i)
      highest = std::max(highest, points.at(i).at(1).integer());
    text::put(out, U'▁' + static_cast<char32_t>(highest * 8 / top));
  }
  return out;
}

}  // namespace

std::string table_heading() {
  return text::format("{}{}{}{}{}{}COMPACTIONS", cell("SESSION", 14), cell("PROJECT", 16),
                      cell("STARTED", 10), cell("CONTEXT", spark_width), cell("PEAK", 14, true),
                      cell("TURNS", 5, true));
}

std::string table_row(const Value& chart, size_t most_findings) {
  const int64_t peak = chart["peak"].integer();
  const int64_t window = chart["window"].integer();
  const std::string percent =
      text::format("{}{}%", chart["window_guessed"].flag() ? "~" : "", (peak * 100 + window / 2) / window);
  std::string out = text::format(
      "{}{}{}{}{}{}{}", cell(short_name(chart["path"].text()), 14),
      cell(os::name_of(chart["project"].text()), 16),
      cell(chart["started"].null() ? "" : os::local_time(chart["started"].integer(), "%Y-%m-%d"), 10),
      cell(sparkline(chart), spark_width),
      cell(peak == 0 ? "no reading"
                     : text::format("{}{}{}", text::grouped(peak),
                                    std::string(5 - std::min<size_t>(percent.size(), 4), ' '), percent),
           14, true),
      cell(text::grouped(chart["prompts"].integer()), 5, true),
      text::grouped(chart["compactions"].integer()));

  const Value& findings = chart["findings"];
  for (size_t i = 0; i < std::min(findings.size(), most_findings); ++i) {
    const Value& finding = findings.at(i);
    const std::string& message = finding["message"].text();
    out += text::format("\n    line {}: {}: {}", finding["line"].integer(), finding["code"].text(),
                        message.substr(0, message.find('\n')));
  }
  if (findings.size() > most_findings) {
    out += "\n    in all:";
    for (const auto& [code, count] : chart["counts"])
      out += text::format(" {} ×{}", code, text::grouped(count.integer()));
  }
  if (chart["skipped_lines"].flag())
    out += "\n    unreadable lines: " + text::grouped(chart["skipped_lines"].integer());
  return out;
}

}  // namespace canary::cli
