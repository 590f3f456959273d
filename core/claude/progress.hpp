// What an agent has done and still means to do, from its tool calls.
#pragma once

#include "util/value.hpp"

namespace canary::claude {

struct Progress {
  Value pending = Value::table();       // by id: the calls that have no result yet
  Value changed_files = Value::list();  // the latest last
  Value todos = Value::table();         // those that are open, by id

  // Takes any event. A result gains the `tool`, `action`, `target` and `network` of its call.
  // True if the files or the todos changed.
  bool read(Value& event);

  void fields(auto&& field) {
    field("pending", pending);
    field("changed_files", changed_files);
    field("todos", todos);
  }

 private:
  bool note_call(const Value& call);
  bool note_success(const Value& call, const Value& outcome);
};

}  // namespace canary::claude
