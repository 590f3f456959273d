// This sink saves a session's work, and gives it to a fresh session in the same working tree.
#include <canary/sdk.hpp>

#include "note.hpp"

namespace {

using namespace canary;

// The note comes after the rules and the pins, and is trimmed before them.
constexpr int note_priority = 100;
constexpr size_t most_mentioned = 3;

struct Memory {
  bool saved = false;     // This session has a handoff that must be kept current.
  std::string broken_by;  // This detector's finding led to it.
  std::string triage;     // This is all that the finding said.
  std::string suspicion;  // This is the evidence of an injection. It stays even if later replies are good.
  std::string received;   // This session's handoff was given to ours, which has had no prompt yet.

  CANARY_FIELDS(saved, broken_by, triage, suspicion, received)
};

struct Handoff : Sink {
  static constexpr About about{.name = "handoff",
                               .help = "Saves a session's work for the next fresh session.",
                               .events = "session_start before_prompt session_end health save load",
                               .speaks = true,
                               .silent = true};

  View codes = option("codes", {"token_missing"}, "Save a handoff when a finding has one of these codes.");
  Option<bool> while_muted =
      option("while_muted", true, "Save a handoff even while `canary mute` silences its finding.");

  State<Memory> stored;
  Memory memory = stored;

  void deliver(typed::Finding finding) {
    if (!codes.has(finding.code())) return;
    migrate();
    if (finding.fields()["cause"] == "injection") memory.suspicion = finding.fields()["evidence"].text();
    memory.broken_by = finding.detector();
    memory.triage = text::trim(std::string(finding.message()).append("\n").append(finding.details()));
    const bool was_requested = own().offered() && own().reason() == "request";
    const std::string trouble = save(was_requested ? "request" : finding.code(), true);
    if (!finding.repeat()) add_remark(trouble.empty() ? phrase("handoff_kept") : trouble);
    stored = memory;
  }

  void handle() {
    migrate();
    if (event.kind() == Kind::save) save_on_request();
    if (event.kind() == Kind::load) give(typed::find_handoff(event.source()), "handoff_loaded");
    if (event.kind() == Kind::session_start) greet();
    if (event.kind() == Kind::session_end) leave();
    // A handoff is used up by the first prompt, so a session that is closed unused leaves it on offer.
    if (event.kind() == Kind::before_prompt && !memory.received.empty())
      typed::amend_handoff(std::exchange(memory.received, ""), table({{"offered", false}}));
    if (text::is_among(kind, "session_start before_prompt health")) update_own();
    if (event.kind() == Kind::health) note_recovery();
    stored = memory;
  }

  // Release 0.2 kept only the id of the handoff that this session took up.
  void migrate() const {
    if (state["forerunner"] != "") take_up(state["forerunner"].text());
  }

  // Returns what went wrong, or "".
  std::string save(std::string_view reason, bool offered) try {
    const auto [copy, trouble] = copy_transcript(session.id());
    const handoff::Note note = handoff::write_note(
        session, {.reason = std::string(reason),
                  .triage = memory.triage,
                  .suspicion = memory.suspicion,
                  .last_reply = std::string(event.kind() == Kind::reply ? event.text() : ""),
                  .full_record = std::string(trouble.empty() ? copy : session.transcript())});
    typed::save_handoff(table({{"note", note.text},
                               {"reason", reason},
                               {"offered", offered},
                               {"prompts", note.prompts},
                               {"cut", note.is_cut},
                               {"suspect", !memory.suspicion.empty()}}));
    memory.saved = true;
    return trouble;
  } catch (const std::runtime_error& error) {
    return phrase("handoff_failed", table({{"value", error.what()}}));
  }

  // Returns the copy's path, or what went wrong. The note is still worth having without the copy.
  static std::pair<std::string_view, std::string> copy_transcript(std::string_view id) try {
    return {typed::copy_for_handoff(id), ""};
  } catch (const std::runtime_error& error) {
    return {"", phrase("handoff_no_copy", table({{"value", error.what()}}))};
  }

  void save_on_request() {
    const std::string trouble = save("request", true);
    if (own().time() == session.now()) tell_user(phrase("handoff_saved", own()));
    tell_user(trouble);
  }

  // If the record is gone, the user has dropped the handoff, and it stays dropped.
  typed::SavedHandoff own() const {
    return memory.saved || !memory.broken_by.empty() ? typed::find_handoff(session.id())
                                                     : typed::SavedHandoff(View());
  }

  // The final reply may have reached the transcript after the copy was made.
  void update_own() const {
    if (!own().offered()) return;
    copy_transcript(session.id());
    if (event.kind() == Kind::session_start)
      typed::amend_handoff(session.id(), table({{"process", session.process()}}));
  }

  // A session that has recovered needs no handoff, unless it met an injection or the user asked for one.
  void note_recovery() {
    if (event.health() != Health::ok || event.detector() != memory.broken_by || !memory.suspicion.empty())
      return;
    if (own().reason() != "request") typed::amend_handoff(session.id(), table({{"offered", false}}));
    memory.broken_by = memory.triage = "";
  }

  void leave() {
    const typed::SavedHandoff record = own();
    const bool cleared = event.reason() == "clear";
    if (record.on_offer() || (cleared && record.offered() && record.reason() == "request")) {
      save(record.reason(), true);
    } else if (cleared && (event.level() == "orange" || event.level() == "red" || !record.null())) {
      // A user who was once told that their work is saved may count on that, too.
      save("clear", false);
    } else {
      return;
    }
    // After /clear the terminal goes on with another session. Otherwise the handoff is free for any terminal.
    typed::amend_handoff(session.id(),
                         cleared ? table({{"cleared", session.now()}}) : table({{"process", View()}}));
  }

  void greet() {
    if ((event.source() != "startup" && event.source() != "clear") || !session.can_instruct()) return;
    const auto [to_give, to_mention] = typed::offered_handoffs(event.source() == "clear");
    if (!to_give.null()) give(to_give, "handoff_received");
    for (size_t i = 0; i < std::min(to_mention.size(), most_mentioned); ++i) {
      const Ref fields = Ref().assign(to_mention[i]);
      fields.set("id", text::short_id(to_mention[i].id()));
      tell_user(phrase(to_mention[i].offered() ? "handoff_offered" : "handoff_waits", fields));
    }
    if (to_mention.size() > most_mentioned)
      tell_user(phrase("handoff_more", table({{"value", to_mention.size() - most_mentioned}})));
  }

  void give(typed::SavedHandoff saved, std::string_view announcement) {
    const std::string_view note = saved.note();
    if (text::trim(note).empty())
      return tell_user(event.kind() == Kind::load ? phrase("handoff_empty", saved) : "");
    copy_transcript(saved.id());
    take_up(saved.id());
    tell_model(note, note_priority);
    tell_user(phrase(announcement, saved));
    if (saved.suspect()) tell_user(phrase("handoff_suspect"));
    if (saved.cut()) tell_user(phrase("handoff_cut"));
    memory.received = saved.id();
  }

  // A damaged file of pins is reported when a session starts, and must not cost the whole handoff.
  static void take_up(std::string_view id) try {
    typed::take_up_handoff(id);
  } catch (const std::runtime_error&) {
    return;
  }
};

}  // namespace

CANARY_PLUGIN(Handoff)
