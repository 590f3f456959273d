#include "cli/scan/views.hpp"
#include "config/built_in.hpp"
#include "drivers/scan/chart.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// Every text from a transcript passes through this, and goes only between tags.
std::string safe(std::string_view content) {
  return text::escape_markup(text::printable(content));
}

std::string fill(std::string_view pattern, std::initializer_list<Value::Entry> fields) {
  return text::expand(pattern, Value::table(fields));
}

std::string tenths(double number) {
  return text::format("{:.1f}", number);
}

// Lines of the transcript run to the right, and tokens up.
class Plot {
 public:
  explicit Plot(const Value& chart)
      : chart_(chart), top_(std::max(chart["window"].real(), chart["peak"].real())) {
    const Value& points = chart["points"];
    first_ = points.at(0).at(0).real();
    last_ = std::max(points.at(points.size() - 1).at(0).real(),
                     chart["cuts"].at(chart["cuts"].size() - 1).real());
  }

  std::string draw() const {
    return text::format(
        R"(<svg viewBox="0 0 900 190" role="img" aria-label="Context size over the session">{}{}{}</svg>)",
        levels(), curve(), marks());
  }

 private:
  std::string x(const Value& line) const {
    return tenths(70 + 820 * std::clamp((line.real() - first_) / std::max(last_ - first_, 1.0), 0.0, 1.0));
  }
  std::string y(double tokens) const { return tenths(175 - 165 * std::min(tokens / top_, 1.0)); }

  std::string levels() const {
    Value lines = Value::table({{"axis", 0}, {"window", chart_["window"]}});
    for (const auto& [_, status] : chart_["status"]) {
      for (const char* name : {"yellow", "orange", "red"})
        lines.field(name) = status["levels"][name].null() ? lines[name] : status["levels"][name];
    }
    std::string out;
    for (const auto& [name, tokens] : lines) {
      if (tokens.null() || tokens.real() > top_) continue;
      out += fill(
          R"(<line class="level $name" x1="70" x2="890" y1="$y" y2="$y"/><text x="64" y="$y">$tokens</text>)",
          {{"name", name}, {"y", y(tokens.real())}, {"tokens", tokens.integer()}});
    }
    return out;
  }

  std::string curve() const {
    std::string points;
    for (const auto& [_, point] : chart_["points"])
      points += text::format("{},{} ", x(point.at(0)), y(point.at(1).real()));
    // Twice, so that a single reading still shows as a dot.
    std::string out = text::format(R"(<polyline class="context" points="{}{}"/>)", points,
                                   chart_["points"].size() == 1 ? points : "");
    for (const auto& [_, line] : chart_["cuts"]) {
      out += fill(
          R"(<line class="compaction" x1="$x" x2="$x" y1="10" y2="175"><title>compaction</title></line>)",
          {{"x", x(line)}});
    }
    return out;
  }

  // A subagent has a context of its own, so its finding sits where the curve then was.
  double height_of(const Value& finding) const {
    double tokens = finding["tokens"].real();
    for (const auto& [_, point] : chart_["points"]) {
      if (finding["agent"] != chart_["agent"] && point.at(0).integer() <= finding["line"].integer())
        tokens = point.at(1).real();
    }
    return tokens;
  }

  std::string marks() const {
    std::string out;
    for (const auto& [_, finding] : chart_["findings"]) {
      out += fill(R"(<circle class="$severity" cx="$x" cy="$y" r="5"><title>$message</title></circle>)",
                  {{"severity", finding["severity"]},
                   {"x", x(finding["line"])},
                   {"y", y(height_of(finding))},
                   {"message", safe(finding["message"].text())}});
    }
    return out;
  }

  const Value& chart_;
  double top_;
  double first_;
  double last_;
};

std::string findings_table(const Value& chart) {
  std::string rows;
  for (const auto& [_, finding] : chart["findings"]) {
    rows += fill(
        R"(<tr><td class="number">$line<td class="number">$tokens<td><b class="$severity"></b>$code<td class="message">$message)",
        {{"line", finding["line"].integer()},
         {"tokens", finding["tokens"].null() ? Value("") : finding["tokens"]},
         {"severity", finding["severity"]},
         {"code", safe(finding["code"].text())},
         {"message", safe(finding["message"].text())}});
  }
  if (rows.empty()) return "";
  std::string counts;
  for (const auto& [code, count] : chart["counts"])
    counts +=
        text::format("{}{} ×{}", counts.empty() ? "" : ", ", safe(code), text::grouped(count.integer()));
  return text::format(
      R"(<details><summary>{}</summary><table><tr><th class="number">Line<th class="number">Tokens<th>Finding<th>Message{}</table></details>)",
      counts, rows);
}

}  // namespace

void Page::add(const Value& chart) {
  ++count_;
  for (const auto& [_, band] : chart["bands"]) {
    Value& sum = bands_[band.at(0).integer()];
    sum = Value::list({sum.at(0).integer() + 1, sum.at(1).integer() + band.at(1).integer(),
                       sum.at(2).integer() + band.at(2).integer()});
  }
  std::string facts =
      chart["started"].null() ? "" : os::local_time(chart["started"].integer(), "%Y-%m-%d %H:%M · ");
  if (!chart["model"].is("")) facts += safe(chart["model"].text()) + " · ";
  facts += text::expand(chart["peak"].null() ? "no reading" : "peak $peak of $window tokens", chart);
  if (chart["window_guessed"].flag() && !chart["peak"].null()) facts += " (a guess)";
  sessions_ += fill(
      "<section><h3>$project <span>$name</span></h3><p>$facts · turns: $prompts · compactions: "
      "$compactions</p>$plot$findings</section>\n",
      {{"project", safe(os::name_of(chart["project"].text()))},
       {"name", safe(os::stem_of(chart["path"].text()))},
       {"facts", facts},
       {"prompts", chart["prompts"]},
       {"compactions", chart["compactions"]},
       {"plot", chart["peak"].null() ? "" : Plot(chart).draw()},
       {"findings", findings_table(chart)}});
}

std::string Page::finish() const {
  constexpr int64_t enough = 100;
  const auto rate = [](const Value& sum) { return 100 * sum.at(2).real() / std::max(sum.at(1).real(), 1.0); };
  double highest = 0;
  for (const auto& [_, sum] : bands_) highest = std::max(highest, rate(sum));
  std::string rows;
  for (const auto& [index, sum] : bands_) {
    rows += fill(
        R"(<tr class="$weight"><td>$from to $to<td class="number">$sessions<td class="number">$steps<td class="number">$slips)"
        R"(<td class="number">$rate<td class="bar"><i style="width: $width%"></i>)",
        {{"weight", sum.at(1).integer() < enough ? "few" : "many"},
         {"from", index * Chart::band},
         {"to", (index + 1) * Chart::band},
         {"sessions", sum.at(0)},
         {"steps", sum.at(1)},
         {"slips", sum.at(2)},
         {"rate", tenths(rate(sum))},
         {"width", tenths(highest > 0 ? 100 * rate(sum) / highest : 0)}});
  }
  return fill(built_in("config/report.html.in"),
              {{"count", count_}, {"bands", rows}, {"sessions", sessions_}});
}

}  // namespace canary::cli
