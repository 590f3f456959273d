// Converts between the host's structs and the values that cross the plugin ABI.
#pragma once

#include "model/event.hpp"
#include "model/facts.hpp"

namespace canary {

Value to_abi(const Event& event);
Value to_abi(const ToolUse& use);
Value to_abi(const Facts& facts);
Value to_abi(const Finding& finding);

// These give the same as to_abi(), but keep the parts of `table` that are right already. Building every table
// anew would take most of a scan's time.
void rewrite(Value& table, const Event& event);
void rewrite(Value& table, const Facts& facts);

// This is a finding as `canary scan --json` shows it.
Value to_abi(const Alarm& alarm);

// It reads an event of a [[tests]] table. It gives nothing for an unknown kind.
std::optional<Event> event_from_abi(const Value& table);

// It reads what a detector reported. It throws if a key has a value that it cannot have.
Finding finding_from_abi(const Value& reported, const std::string& detector);

}  // namespace canary
