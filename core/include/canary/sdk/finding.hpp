// A finding, as a detector reports it and as a sink receives it.
#pragma once

#include <canary/sdk/fields.hpp>
#include <canary/sdk/names.hpp>
#include <canary/sdk/values.hpp>

namespace canary {

// Give the members in this order, and leave out any but the code.
struct Finding {
  std::string_view code = {};  // It is a short name for the sort of finding.
  Severity severity = Severity::warning;
  std::string_view message = {};
  View fields = {};  // This table holds details for other programs to read.
  Audience audience = Audience::user;
  Action action = Action::none;
  bool repeat = false;  // It only continues an earlier one of the same severity, so notifications skip it.
  int priority = 0;     // Among the texts for the model, a higher number comes later and is trimmed first.
  std::string_view brief = {};  // If the message quotes the conversation, this is it without the quotes.
  std::string_view topic = {};  // Alarms that share a code have a cooldown for each topic. It quotes nothing.
  std::string_view details = {};  // These lines are for `canary status` and a handoff.
  bool urgent = false;            // A mute of its detector does not silence it. A mute of its code does.
  // These list what it quotes, as it quotes it. Outside the session, a shell command loses its values, and
  // any other quote is left out.
  View commands = {};
  View quotes = {};
  bool compaction = false;  // It tells the later detectors that the context has just been compacted.
  // In a client that can act, the user gets a key for each of these: "compact", "fresh" and "mute".
  View offers = {};
  bool compacts =
      false;  // Such a client compacts once the turn has ended, with no key. Ask the user's leave first.
  bool suspect =
      false;  // Outside content may have taken the session over, so canary never compacts it again.
};

namespace typed {

using stored::name_of;

class Finding : public detail::Keys {
 public:
  // It is implicit so that deliver() can take a Finding or a View.
  Finding(View finding) : Keys(finding) {}

  std::string_view detector() const { return text_of("detector"); }
  std::string_view code() const { return text_of("code"); }
  Severity severity() const { return named("severity", Severity::warning); }
  std::string_view message() const { return text_of("message"); }
  View fields() const { return get("fields"); }
  Audience audience() const { return named("audience", Audience::user); }
  Action action() const { return named("action", Action::none); }
  bool repeat() const { return get("repeat").flag(); }
  int64_t priority() const { return get("priority").integer(); }
  std::string_view brief() const { return text_of("brief"); }
  std::string_view topic() const { return text_of("topic"); }
  std::string_view details() const { return text_of("details"); }
  bool urgent() const { return get("urgent").flag(); }

 private:
  template <class Enum>
  Enum named(std::string_view key, Enum otherwise) const {
    return stored::enum_named<Enum>(text_of(key)).value_or(otherwise);
  }
};

}  // namespace typed
}  // namespace canary
