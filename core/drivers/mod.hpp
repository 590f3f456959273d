// Answers the mod in Claude Code, which is in hooks/mod. It loads no config and no plugin.
//
// A request has `event`, `session`, `cwd` and `text`. An answer with no keys means that there is nothing to
// do.
//
//   event    text           answer
//   show                    `line`, `hint` and `keys` to draw, and `again`: ask again after so many
//   milliseconds.
//                           It can also be an answer to `act`. The request has the client's `cache` and
//                           `cost`.
//   act      a key's action `run`, which is "compact" or "clear", and what to `say` after it
//   failed   the reason     what to `say`
//   command  its words      the `text` that answers /canary. The request has its `name` and the client's
//   `version`. hide     a reply        its `text` without the token
#pragma once

#include "util/value.hpp"

namespace canary {

Value answer_mod(const Value& request);

bool has_heard_from_mod(const std::string& session_id);

}  // namespace canary
