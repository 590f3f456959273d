// These functions take the words of the conversation out of a finding, so that it may leave the machine.
#pragma once

#include <canary/sdk.hpp>

namespace discreet {

using namespace canary;

// A message that shares this many bytes in a row with a text is taken to quote it.
constexpr size_t quote_size = 12;
// A shorter text must match in full, and one below this size would match by chance.
constexpr size_t shortest_quote = 4;

inline bool quotes(std::string_view message, std::string_view source) {
  const std::string_view said = text::trim(source);
  const size_t size = std::min({quote_size, said.size(), message.size()});
  if (size < shortest_quote) return false;
  for (size_t at = 0; at + size <= message.size(); ++at) {
    if (text::contains(said, message.substr(at, size))) return true;
  }
  return false;
}

// Tells whether the message quotes any text inside a value, however deep it lies.
inline bool quotes_any(std::string_view message, View value) {
  for (const View member : value) {
    if (quotes_any(message, member)) return true;
  }
  return quotes(message, value.text());
}

inline bool quotes_conversation(std::string_view message, typed::Event event, typed::Session session) {
  for (const typed::Call call : event.calls()) {
    if (quotes_any(message, call)) return true;
  }
  return quotes(message, event.text()) || quotes_any(message, event.input()) ||
         quotes(message, session.first_prompt()) || quotes(message, session.latest_prompt());
}

// A detector that quotes should give a `brief`. Without one, a message that seems to quote is held back.
inline std::string message(typed::Finding finding, typed::Event event, typed::Session session) {
  if (!finding.brief().empty()) return std::string(finding.brief());
  std::string clipped = text::clip(finding.message(), 1000);
  if (!quotes_conversation(clipped, event, session)) return clipped;
  return std::string(finding.code()) + " (the session has the details)";
}

// Keeps only the fields that hold no text, such as numbers and flags.
inline View figures(View fields) {
  const Ref out = table({});
  for (size_t i = 0; i < fields.size(); ++i) {
    const View field = fields.at(i);
    if (field.text().empty() && field.size() == 0) out.set(fields.key_at(i), field);
  }
  return out;
}

}  // namespace discreet
