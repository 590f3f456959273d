// A learnt rule names the line that it came from. This finds out what has become of that line.
#pragma once

#include <canary/sdk.hpp>
#include <stdexcept>
#include <string>

namespace rules {

struct Origin {
  std::string file;
  int64_t line = 0;  // It is where the line is now, or 0 if it has changed or gone.
};

// A password of the line is masked in the quote.
inline bool is_quote_of(std::string_view line, std::string_view quote) {
  constexpr std::string_view mask = "[secret]";
  if (quote.find(mask) == std::string_view::npos) return line == quote;
  return line.starts_with(quote.substr(0, quote.find(mask))) &&
         line.ends_with(quote.substr(quote.rfind(mask) + mask.size()));
}

inline Origin origin_of(canary::View rule, canary::typed::Session session) try {
  namespace text = canary::text;
  const canary::View parts = canary::match(R"(^(.+?)(?::(\d{1,9}))?$)", rule["from"].text());
  const std::string_view name = parts.at(1).text();
  const bool is_in_home = name.starts_with("~/");
  Origin origin{
      canary::pathname::from(is_in_home ? canary::home_folder() : canary::typed::top_of(session.project()),
                             name.substr(is_in_home ? 2 : 0))};
  const int64_t was = std::stoll("0" + parts.at(2).as<std::string>());
  std::string_view rest = canary::read_file(origin.file).text();
  for (int64_t number = 1; !rest.empty() && origin.line != std::max<int64_t>(was, 1); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const bool is_it =
        rule["quote"] == "" ? number >= was : is_quote_of(text::without_bullet(line), rule["quote"].text());
    if (is_it) origin.line = number;
  }
  return origin;
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace rules
