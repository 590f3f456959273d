// The host's side of plugin.h.
#pragma once

#include <canary/plugin.h>

#include <functional>

#include "util/value.hpp"

namespace canary {

const canary_host_t& host_table();

// It frees the values that the last call borrowed.
void release_scratch();

// While this lives, plugins can also ask for the services of the session that they are called for.
class SessionServices {
 public:
  // It gives nothing if there is no service of that name.
  using Serve = std::function<std::optional<Value>(std::string_view name, const Value& arguments)>;

  explicit SessionServices(Serve serve);
  SessionServices(const SessionServices&) = delete;
  SessionServices& operator=(const SessionServices&) = delete;
  ~SessionServices();
};

}  // namespace canary
