// Which saved work is meant for a fresh session. A task belongs to one working tree, and its words go to no
// other vendor's model unless the user asks for that.
#pragma once

#include "handoff/store.hpp"
#include "model/facts.hpp"

namespace canary::handoff {

struct Offers {
  std::optional<Record> to_give;   // The session may get this one without being asked.
  std::vector<Record> to_mention;  // The user may want to load one of these. The newest comes first.
};

// Each record must name its client.
Offers offers_for(const Facts& session, bool after_clear, std::vector<Record> records);

}  // namespace canary::handoff
