// What the client's settings and variables say about the window.
#pragma once

#include <canary/sdk/fields.hpp>
#include <map>

#include "util/value.hpp"

namespace canary::claude {

// `/autocompact` has chosen this window for one model.
struct ModelWindow {
  int64_t size = 0;  // It is 0 for "auto", which means the model's usual window.
  std::string set_by;

  CANARY_FIELDS(size, set_by)
};

// A number that is not set is 0.
struct WindowSettings {
  int64_t compact_window = 0;
  std::string set_by = {};                           // It names the variable, or the key and its file.
  std::map<std::string, ModelWindow> by_model = {};  // These win over `compact_window`. The names are plain.
  int64_t compact_percent = 0;
  int64_t max_context = 0;
  bool auto_compact = true;
  bool no_long_context = false;
  std::string model = {};  // A new session starts with this one.

  Value variables = {};  // The session was started with these.
  int64_t stamp = 0;     // It changes when one of the files or variables does.

  // It gives those variables of this process that bear on the window.
  static Value own_variables();

  // It looks at the files without reading them.
  static int64_t stamp_of(const std::string& project, const Value& variables);

  // A variable wins over a key, and a later file over an earlier one. What the client passes over is passed
  // over here too.
  static WindowSettings read(const std::string& project, const Value& variables = own_variables());

  CANARY_FIELDS(compact_window, set_by, by_model, compact_percent, max_context, auto_compact, no_long_context,
                model, variables, stamp)
};

}  // namespace canary::claude
