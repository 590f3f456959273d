// The host says what the person has last asked for: in their latest prompt or slash command, or by a "yes" to
// the model's question. It goes by common words, so it errs towards no.
#pragma once

#include <canary/sdk/services.hpp>
#include <string_view>

namespace canary::typed {

// The command is a pattern such as "git push". With `by_name`, "install it" is no request for `npm install`.
inline bool was_asked_to_run(std::string_view command, bool by_name = false) {
  return service("asks_to_run", table({{"text", command}, {"by_name", by_name}})).flag();
}

// The thing is a word, such as the name of a file. With `to_change`, "read it" and "leave it" do not count.
inline bool was_asked_for(std::string_view thing, bool to_change = false) {
  return service("asks_for", table({{"text", thing}, {"to_change", to_change}})).flag();
}

// Tells whether the person has said that this check need not run.
inline bool was_let_off(std::string_view check) {
  return service("lets_off", table({{"text", check}})).flag();
}

}  // namespace canary::typed
