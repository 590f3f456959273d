#include "util/strings.hpp"

#include <chrono>

#include "util/json.hpp"

namespace canary::text {

bool is_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
  return bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[2] == 0) != (bytes[3] == 0);
}

std::string decode(std::string_view bytes) {
  std::string out;
  if (is_utf16(bytes)) {
    const size_t high = bytes[0] == '\xFE' || bytes[0] == 0 ? 0 : 1;
    const auto unit = [&](size_t at) -> char32_t {
      if (at + 1 >= bytes.size()) return 0;
      return static_cast<unsigned char>(bytes[at + high]) * 256U +
             static_cast<unsigned char>(bytes[at + 1 - high]);
    };
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
      char32_t code = unit(at);
      if ((code & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
        at += 2;
        code = 0x10000 + ((code & 0x3FFU) << 10U | (unit(at) & 0x3FFU));
      }
      put(out, code >= 0xD800 && code <= 0xDFFF ? replacement : code);
    }
  } else {
    out = bytes;
  }
  return out.starts_with("\uFEFF") ? out.substr(3) : out;
}

std::string mended(std::string_view bytes) {
  std::string out;
  while (!bytes.empty()) put(out, take(bytes));
  return out;
}

size_t width(char32_t code) {
  const bool wide =
      (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xFF01 && code <= 0xFF60) || code >= 0x1F000;
  return wide ? 2 : 1;
}

std::string grouped(int64_t number) {
  std::string out = std::to_string(number);
  for (size_t at = out.size(); at > (number < 0 ? 4U : 3U);) out.insert(at -= 3, ",");
  return out;
}

std::string listed(const Value& names) {
  std::string out;
  for (const auto& [key, name] : names)
    out += join(out.empty() ? "" : ", ", names.is_table() ? key : name.text());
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
