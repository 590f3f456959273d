// Texts that a Value keeps as JSON wrote them, until someone reads them.
#include <algorithm>

#include "util/json.hpp"
#include "util/strings.hpp"
#include "util/value.hpp"

namespace canary {
namespace {

// With no early end, so that the compiler tests many bytes at once.
bool has_unit_escape(std::string_view raw) {
  uint8_t found = 0;
  for (size_t i = 1; i < raw.size(); ++i)
    found |=
        static_cast<uint8_t>(static_cast<uint8_t>(raw[i - 1] == '\\') & static_cast<uint8_t>(raw[i] == 'u'));
  return found != 0;
}

}  // namespace

Value Value::escaped(std::string_view text) {
  Value out("");
  out.escaped_ = text.data();
  out.escaped_size_ = static_cast<uint32_t>(text.size());
  return out;
}

void Value::unescape() const {
  const std::string_view raw(escaped_, std::exchange(escaped_size_, 0));
  const auto list = parse_json(text::join("[\"", raw, "\"]"));
  text_ = list ? list->at(0).text() : raw;
}

bool Value::contains(std::string_view part) const {
  // Only \u can stand for these, so a text that has neither as it is written need not be read.
  const bool plain = std::ranges::all_of(part, [](char c) { return text::is_word(c) || c == '-'; });
  const std::string_view raw(escaped_, escaped_size_);
  if (!raw.empty() && plain && !text::contains(raw, part) && !has_unit_escape(raw)) return false;
  return text::contains(text(), part);
}

}  // namespace canary
