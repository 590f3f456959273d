// Reads the events of a [[tests]] table.
#pragma once

#include <string>
#include <vector>

#include "model/event.hpp"

namespace canary {

// A table with a `kind` is one event. One such as { run = "make" } is a step, which is several.
// `facts` are those of the session so far, and `id` is unique in the test.
std::vector<Event> events_of(const Value& table, const Value& facts, const std::string& id);

}  // namespace canary
