#include "config/keys.hpp"

#include <array>

#include "model/finding.hpp"
#include "util/fields.hpp"

namespace canary {
namespace {

Value option(Value fallback, const char* help) {
  Value out = Value::table({{"help", help}});
  if (!fallback.null()) out.add("default", std::move(fallback));
  return out;
}

Value describe_common(bool sink) {
  Value keys;
  keys.add("type", option({},
                          "The plugin to run. Give a name, a path, or a table with one of those for each "
                          "system. Without it, the table's name is the plugin's name."));
  keys.add("enabled", option(true, "Set it to false to switch this one off."));
  if (!sink) return keys;
  keys.add("inputs", option(Value::list(),
                            "List the detectors whose findings this sink gets, or \"*\" for all. The sink "
                            "then need be in no pipeline."))
      .add("items", Value::table({{"type", "text"}}));
  keys.add("min_severity", option("info", "The sink ignores findings that are less severe than this."))
      .add("choices", to_value(names_of(Severity{})));
  keys.add("repeats", option(true, "Set it to false to ignore findings that only repeat an earlier one."));
  keys.add(
      "cooldown",
      option(0.0,
             "After an alarm, the sink ignores the same alarm from that session for this many seconds."));
  keys.field("cooldown").add("min", 0);
  keys.add("while_muted",
           option(false, "Set it to true to get findings even while `canary mute` silences them."));
  keys.add("fallback", option("",
                              "Name another sink here. It is used when this one's plugin, or the program "
                              "that it needs, is missing."));
  return keys;
}

}  // namespace

Value pipeline_options() {
  const Value names = Value::table({{"default", Value::list()}, {"items", Value::table({{"type", "text"}})}});
  return Value::table({{"enabled", option(true, "Set it to false to switch the pipeline off.")},
                       {"detectors", names},
                       {"sinks", names}});
}

const Value& common_options(bool sink) {
  static const std::array both{describe_common(false), describe_common(true)};
  return both.at(sink ? 1 : 0);
}

}  // namespace canary
