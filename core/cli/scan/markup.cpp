#include "cli/scan/markup.hpp"

#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using Holds = Table::Holds;

const char* class_of(Holds holds) {
  return holds == Holds::numbers ? " class=number"
         : holds == Holds::share ? " class=share"
         : holds == Holds::names ? " class=name"
                                 : "";
}

// Lines of the transcript run to the right, and tokens up. Places are percentages, so that the plot can take
// any width while its dots and labels keep their size.
class Plot {
 public:
  explicit Plot(const Profile& session)
      : curve_(session.curve), top_(std::max(session.window, session.peak)), last_(curve_.lines.back()) {
    if (!curve_.compactions.empty()) last_ = std::max(last_, curve_.compactions.back());
  }

  std::string levels() const {
    std::string out;
    for (const char* name : {"yellow", "orange", "red"}) {
      const int64_t tokens = curve_.levels[name].integer();
      if (tokens > 0 && tokens <= top_)
        out += text::format(R"(<line class="level {0}" x2="100%" y1="{1}%" y2="{1}%"/>)", name, y(tokens));
    }
    return out + text::format(R"(<text y="-5">{} tokens</text>)", text::grouped(top_));
  }

  std::string readings() const {
    std::string points;
    for (size_t i = 0; i < curve_.readings.size(); ++i)
      points += text::format("{},{} ", x(curve_.lines.at(i)), y(curve_.readings[i]));
    // Twice, so that a single reading still shows as a dot.
    std::string out = text::format(
        R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{}{}"/></svg>)", points,
        curve_.readings.size() == 1 ? points : "");
    for (const int64_t line : curve_.compactions)
      out += text::format(R"(<line class="compaction" x1="{0}%" x2="{0}%" y2="100%"/>)", x(line));
    return out;
  }

  // A subagent has a context of its own, so its finding sits where the curve then was.
  std::string mark(const Incident& slip) const {
    int64_t tokens = slip.tokens;
    for (size_t i = 0; !slip.agent.empty() && i < curve_.lines.size() && curve_.lines[i] <= slip.line; ++i)
      tokens = curve_.readings.at(i);
    return text::format(R"(<circle class="{}" cx="{}%" cy="{}%" r="5"><title>{}</title></circle>)",
                        name_of(slip.severity), x(slip.line), y(tokens), safe(slip.says));
  }

 private:
  static std::string place(int64_t part, int64_t whole) {
    const double share = static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
    return text::format("{:.1f}", 100 * std::clamp(share, 0.0, 1.0));
  }
  std::string x(int64_t line) const {
    return place(line - curve_.lines.front(), last_ - curve_.lines.front());
  }
  std::string y(int64_t tokens) const { return place(top_ - tokens, top_); }

  const Curve& curve_;
  int64_t top_;
  int64_t last_;
};

}  // namespace

std::string safe(std::string_view content) {
  return text::escape_markup(text::printable(content));
}

std::string paragraph(std::string_view content, std::string_view css_class) {
  return content.empty() ? "" : text::format(R"(<p class="{}">{}</p>)", css_class, safe(content));
}

std::string markup_of(const Table& table) {
  if (table.rows.empty()) return "";
  std::string out = "<div class=scroll><table><tr>";
  for (const auto& [heading, holds, _] : table.columns)
    out += text::format("<th{}>{}", class_of(holds), heading);
  for (const auto& row : table.rows) {
    out += "<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      const Holds holds = table.columns[i].holds;
      const std::string bar = holds == Holds::share ? text::format(R"( style="--share:{}")", row[i]) : "";
      out += text::format("<td{}{}>{}", class_of(holds), bar, safe(row[i]));
    }
  }
  return out + "</table></div>";
}

std::string plot_of(const Profile& session) {
  if (session.curve.readings.empty()) return "";
  const Plot plot(session);
  std::string marks;
  for (const Incident& slip : session.slips) marks += plot.mark(slip);
  return text::format(
      R"(<svg class="plot" role="img" aria-label="Context size over the session">{}{}{}</svg>)",
      plot.levels(), plot.readings(), marks);
}

}  // namespace canary::cli
