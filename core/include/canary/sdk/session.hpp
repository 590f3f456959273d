// The facts about the session at the time of a call. docs/plugin-abi.md describes each.
// Times count milliseconds since 1970, and sizes count tokens.
#pragma once

#include <canary/sdk/values.hpp>
#include <optional>

namespace canary::typed {

class Session : public detail::Keys {
 public:
  using Keys::Keys;

  std::string_view id() const { return text_of("id"); }
  std::string_view agent() const { return text_of("agent"); }  // It is "" in the main conversation.
  std::string_view project() const { return text_of("project"); }
  std::string_view repository() const { return text_of("repository"); }  // All its worktrees share it.
  std::optional<int64_t> process() const { return number("process"); }   // It is the client's.
  std::string_view transcript() const { return text_of("transcript"); }
  std::string_view resume_command() const { return text_of("resume_command"); }
  std::string_view home() const { return text_of("home"); }  // It is usually ~/.claude.
  std::string_view data() const { return text_of("data"); }  // It is canary's own folder in there.

  std::string_view client() const { return text_of("client"); }  // It is "claude", "codex" or "gemini".
  std::string_view branch() const {
    return text_of("branch");
  }  // It is as of the turn's start or end. A scan has none.
  std::string_view model() const { return text_of("model"); }
  std::optional<int64_t> tokens() const { return number("tokens"); }
  int64_t window() const { return get("window").integer(); }
  bool window_guessed() const { return get("window_guessed").flag(); }
  std::optional<int64_t> compact_at() const { return number("compact_at"); }

  std::string_view language() const { return text_of("language"); }
  // These two are the user's, cut to 4,000 characters.
  std::string_view first_prompt() const { return text_of("first_prompt"); }
  std::string_view latest_prompt() const { return text_of("latest_prompt"); }
  int64_t turn() const { return get("turn").integer(); }  // It grows whenever the user starts one.
  View changed_files() const { return get("changed_files"); }
  // It grows whenever a subagent's hook shows that it has changed a file.
  int64_t subagent_edits() const { return get("subagent_edits").integer(); }
  View todos() const { return get("todos"); }
  View standing_rules() const { return get("standing_rules"); }  // Detectors give them to declare_rule().

  std::optional<int64_t> started() const { return number("started"); }
  int64_t now() const { return get("now").integer(); }
  std::optional<int64_t> reset_at() const { return number("reset_at"); }  // The usage limit resets then.

  bool scan() const { return get("scan").flag(); }            // The session is over, and is only read.
  bool read_only() const { return get("read_only").flag(); }  // A detector must leave all files as they are.
  bool can_refuse() const { return get("can_refuse").flag(); }  // A finding's action has an effect.
  bool can_instruct() const {
    return get("can_instruct").flag();
  }  // A rule or a handoff may go to the model.
  bool can_ask() const { return get("can_ask").flag(); }        // A question for the model would be asked.
  bool unattended() const { return get("unattended").flag(); }  // Nobody is there to answer or to act.
  // A part of the transcript is still unread, so the detector has not seen all that came before.
  bool behind() const { return get("behind").flag(); }
};

}  // namespace canary::typed
