// What may leave the machine: a finding without the words of the conversation.
#pragma once

#include <canary/sdk.hpp>

namespace discreet {

using canary::View;

// Whether `message` shares a run of text with any text in `value`.
inline bool quotes(std::string_view message, View value) {
  for (const View member : value) {
    if (quotes(message, member)) return true;
  }
  const std::string_view said = canary::text::trim(value.text());
  const size_t run = std::min({size_t{12}, said.size(), message.size()});
  for (size_t at = 0; run >= 4 && at + run <= message.size(); ++at) {
    if (canary::text::contains(said, message.substr(at, run))) return true;
  }
  return false;
}

// A detector that quotes should give a `brief`. Without one, a message that seems to quote is held back.
inline std::string message(View finding, View event, View session) {
  if (!finding["brief"].text().empty()) return finding["brief"].as<std::string>();
  std::string text = canary::text::clip(finding["message"].text(), 1000);
  for (const View source :
       {event["text"], event["input"], event["calls"], session["first_prompt"], session["latest_prompt"]}) {
    if (quotes(text, source)) return finding["code"].as<std::string>() + " (the session has the details)";
  }
  return text;
}

inline View figures(View fields) {
  const canary::Ref out = canary::table({});
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields.at(i).text().empty() && fields.at(i).size() == 0) out.set(fields.key_at(i), fields.at(i));
  }
  return out;
}

}  // namespace discreet
