#include "engine/instance.hpp"

#include "util/fields.hpp"

namespace canary {

EventKinds kinds_named(const Value& names) {
  EventKinds kinds;
  for (size_t kind = 0; kind < kinds.size(); ++kind) kinds[kind] = names.has(event_kinds[kind]);
  return kinds;
}

Description::Description(const Value& about, const Value& table)
    : name(about["name"].text()),
      events(kinds_named(about["events"])),
      subagents(about["subagents"].flag()),
      speaks(about["speaks"].flag()),
      is_silent(about["silent"].flag()),
      is_thrifty(about["thrifty"].flag()),
      asks_model(about["asks_model"].flag() || table["asks_model"].flag()),
      for_user(about["audience"].null() || about["audience"].has("user")),
      for_model(about["audience"].has("model")),
      prepares(about["prepares"].flag()) {
  if (!about["needs_table"].flag() || !table.null()) return;
  events.reset();
  prepares = false;
}

bool Instance::takes(const Finding& finding) const {
  return (finding.audience == Audience::user ? description.for_user : description.for_model) &&
         finding.severity >= from_value<Severity>(options["min_severity"]) &&
         (!finding.repeat || options["repeats"].flag());
}

}  // namespace canary
