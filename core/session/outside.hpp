// This is the one place that decides what outside content is: text that did not come from the user, the
// project, the client or the model itself.
#pragma once

#include <canary/sdk/fields.hpp>
#include "clients/client.hpp"
#include "model/event.hpp"
#include "session/recent.hpp"

namespace canary {

// What is in these places is not from outside.
struct OwnPlaces {
  const std::string& project;
  const std::string& home;  // This is the client's folder.
  const Client& client;

  bool hold(const std::string& path) const;
};

class Outside {
 public:
  // It tells whether the call's result will be outside content, and takes note of the files that it writes.
  bool follow(const ToolCall& call, const OwnPlaces& own);

  // A subagent's report comes as a tool's result or as a prompt. This marks it if the subagent has met
  // outside
  // content, or if no hook has shown what subagents do.
  void follow_report(Event& event);
  void hear_of_subagent(const Outside& theirs);
  bool has_met_any() const { return has_met_any_; }

  CANARY_FIELDS(own_files_, has_met_any_, sees_subagents_, subagent_has_met_any_)

 private:
  bool follow_command(const ToolCall& call, const OwnPlaces& own);
  bool is_foreign(const std::string& path, const OwnPlaces& own) const;

  bool has_met_any_ = false;
  bool sees_subagents_ = false;
  bool subagent_has_met_any_ = false;  // It holds until the person's next prompt.
  Recent own_files_;  // The model wrote these outside the project, as it does with logs and scratch files.
};

}  // namespace canary
