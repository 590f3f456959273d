#include <canary/sdk/text.hpp>
#include <charconv>
#include <cmath>

#include "util/format.hpp"
#include "util/json.hpp"

namespace canary {
namespace {

void write_text(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const auto needs_care = [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; };
    const auto plain = static_cast<size_t>(std::ranges::find_if(text, needs_care) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const char32_t code = text::take(text);
    if (code == '"' || code == '\\') {
      out += {'\\', static_cast<char>(code)};
    } else if (code == '\n') {
      out += "\\n";
    } else if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      out += text::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      text::put(out, code);
    }
  }
  out += '"';
}

void write_real(std::string& out, double number) {
  std::array<char, 32> digits{};
  if (!std::isfinite(number)) {
    out += "null";
    return;
  }
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

void write(std::string& out, const Value& value, std::string_view indent, size_t depth) {
  const auto new_line = [&](size_t levels) {
    if (indent.empty()) return;
    out += '\n';
    while (levels-- > 0) out += indent;
  };
  switch (value.type()) {
    case Value::Type::null:
      out += "null";
      return;
    case Value::Type::boolean:
      out += value.flag() ? "true" : "false";
      return;
    case Value::Type::integer:
      out += std::to_string(value.integer());
      return;
    case Value::Type::real:
      return write_real(out, value.real());
    case Value::Type::text:
      return write_text(out, value.text());
    default:
      out += value.is_table() ? '{' : '[';
      for (size_t i = 0; i < value.size(); ++i) {
        if (i > 0) out += ',';
        new_line(depth + 1);
        if (value.is_table()) {
          write_text(out, value.member(i).key);
          out += indent.empty() ? ":" : ": ";
        }
        write(out, value.at(i), indent, depth + 1);
      }
      if (value.size() > 0) new_line(depth);
      out += value.is_table() ? '}' : ']';
  }
}

}  // namespace

std::string to_json(const Value& value, std::string_view indent) {
  std::string out;
  write(out, value, indent, 0);
  return out;
}

}  // namespace canary
