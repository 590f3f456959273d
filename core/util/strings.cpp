#include "util/strings.hpp"

#include <utf8proc.h>

#include <chrono>

#include "util/json.hpp"

namespace canary::text {

std::string mended(std::string_view bytes) {
  std::string out;
  while (!bytes.empty()) put(out, take(bytes));
  return out;
}

std::string within_bytes(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  return mended(
      std::string(text.substr(0, limit / 2)).append(" […] ").append(text.substr(text.size() - limit / 2)));
}

size_t width(std::string_view line) {
  size_t columns = 0;
  while (!line.empty()) columns += static_cast<size_t>(utf8proc_charwidth(static_cast<int32_t>(take(line))));
  return columns;
}

std::string listed(const Value& names) {
  std::string out;
  for (const auto& [key, name] : names)
    out.append(out.empty() ? "" : ", ").append(names.is_table() ? key : name.text());
  return out;
}

std::string expand(std::string_view pattern, const Value& fields) {
  std::string out;
  for (size_t at = 0; at < pattern.size();) {
    size_t end = at + 1;
    while (pattern[at] == '$' && end < pattern.size() && (is_word(pattern[end]) || pattern[end] == '_'))
      ++end;
    const Value& value = fields[pattern.substr(at + 1, end - at - 1)];
    if (end == at + 1 || value.null()) {
      out += pattern.substr(at, end - at);
    } else if (value.type() == Value::Type::integer) {
      out += grouped(value.integer());
    } else {
      out += value.is_text() ? value.text() : to_json(value);
    }
    at = end;
  }
  return out;
}

int64_t parse_time(std::string_view timestamp) {
  using namespace std::chrono;
  if (timestamp.size() < 20 || timestamp[10] != 'T') return 0;
  const auto part = [&](size_t at, size_t size) {
    uint16_t number = 0;
    for (const char digit : timestamp.substr(at, size)) {
      if (digit < '0' || digit > '9') break;
      number = static_cast<uint16_t>(number * 10 + digit - '0');
    }
    return number;
  };
  const year_month_day date{year(part(0, 4)), month(part(5, 2)), day(part(8, 2))};
  if (!date.ok()) return 0;
  const auto time = sys_days(date) + hours(part(11, 2)) + minutes(part(14, 2)) + seconds(part(17, 2)) +
                    milliseconds(timestamp[19] == '.' ? part(20, 3) : 0);
  return time.time_since_epoch().count();
}

}  // namespace canary::text
