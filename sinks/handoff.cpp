// This sink saves a session's work, and gives it to a fresh session in the same project.
#include "handoff_note.hpp"
#include "handoff_shelf.hpp"

namespace {

using namespace canary;

// The note comes after the rules and the pins, and is trimmed before them.
constexpr int note_priority = 100;

struct Handoff : typed::Sink {
  static constexpr About about{.name = "handoff",
                               .help = "Saves a session's work for the next fresh session.",
                               .events = "session_start before_prompt session_end health save load",
                               .speaks = true};

  View codes = option("codes", {"token_missing"}, "Save a handoff when a finding has one of these codes.");
  Option<bool> while_muted =
      option("while_muted", true, "Save a handoff even while `canary mute` silences its finding.");

  // This is true while this session has a handoff that must be kept current.
  State<bool> saved{"saved"};
  // These are the detector whose finding led to it, and all that the finding said.
  State<std::string> broken_by{"broken_by"};
  State<std::string> triage{"triage"};
  // This is the evidence of an injection. It stays even if later replies are good.
  State<std::string> suspicion{"suspicion"};
  // This is the session whose handoff this one got. `received` holds the same until the first prompt.
  State<std::string> forerunner{"forerunner"};
  State<std::string> received{"received"};

  handoff::Shelf shelf{session};

  void deliver(typed::Finding finding) {
    if (!codes.has(finding.code())) return;
    if (finding.fields()["cause"] == "injection") suspicion = finding.fields()["evidence"].as<std::string>();
    broken_by = std::string(finding.detector());
    triage = std::string(text::trim(std::string(finding.message()).append("\n").append(finding.details())));
    const bool was_requested = shelf.is_on_offer(own_record()) && own_record()["reason"] == "request";
    const std::string trouble = save(was_requested ? "request" : finding.code(), true);
    if (!finding.repeat()) add_remark(trouble.empty() ? phrase("handoff_kept") : trouble);
  }

  void handle() {
    if (event.kind() == Kind::save) return save_on_request();
    if (event.kind() == Kind::load) return give(event.source(), "handoff_loaded");
    if (event.kind() == Kind::session_start) greet();
    if (event.kind() == Kind::session_end) return leave();
    // A handoff is used up by the first prompt, so a session that is closed unused leaves it on offer.
    if (event.kind() == Kind::before_prompt && !std::string(received).empty()) {
      shelf.amend(std::string(received), "offered", false);
      received = "";
    }
    update_own();
    if (event.kind() == Kind::health) note_recovery();
  }

  // Returns what went wrong, or "".
  std::string save(std::string_view reason, bool offered) try {
    const std::string trouble = copy(session.id(), session.transcript());
    const std::string earlier = forerunner;
    const handoff::Note note = handoff::write_note(
        session,
        {.reason = std::string(reason),
         .triage = triage,
         .suspicion = suspicion,
         .last_reply = std::string(event.kind() == Kind::reply ? event.text() : ""),
         .earlier_prompts = earlier.empty() ? "" : shelf.record(earlier)["prompts"].as<std::string>(),
         .full_record = trouble.empty() ? shelf.copy_path(session.id()) : std::string(session.transcript())});
    write_file(shelf.note_path(session.id()), note.text);
    shelf.put(session.id(), table({{"version", handoff::format_version},
                                   {"offered", offered},
                                   {"reason", reason},
                                   {"project", session.project()},
                                   {"repository", session.repository()},
                                   {"process", session.process()},
                                   {"transcript", session.transcript()},
                                   {"time", session.now()},
                                   {"prompts", note.prompts},
                                   {"cut", note.is_cut},
                                   {"suspect", !std::string(suspicion).empty()}}));
    saved = true;
    return trouble;
  } catch (const std::runtime_error& error) {
    return phrase("handoff_failed", table({{"value", error.what()}}));
  }

  // Returns what went wrong, or "". The note is still worth having without the copy.
  std::string copy(std::string_view id, std::string_view transcript) const try {
    mirror_file(transcript, shelf.copy_path(id));
    return "";
  } catch (const std::runtime_error& error) {
    return phrase("handoff_no_copy", table({{"value", error.what()}}));
  }

  void save_on_request() {
    const std::string trouble = save("request", true);
    if (shelf.record(session.id())["time"].integer() == session.now())
      tell_user(phrase("handoff_saved", table({{"path", shelf.note_path(session.id())}})));
    tell_user(trouble);
  }

  // If the record is gone, the user has dropped the handoff, and it stays dropped.
  View own_record() const {
    return saved || !std::string(broken_by).empty() ? shelf.record(session.id()) : View();
  }

  // The final reply may have reached the transcript after the copy was made.
  void update_own() const {
    if (!own_record()["offered"].flag()) return;
    copy(session.id(), session.transcript());
    if (event.kind() == Kind::session_start) shelf.amend(session.id(), "process", session.process());
  }

  // A session that has recovered needs no handoff, unless it met an injection or the user asked for one.
  void note_recovery() {
    const bool recovered = event.health() == Health::ok && event.detector() == std::string(broken_by);
    if (!recovered || !std::string(suspicion).empty()) return;
    if (own_record()["reason"] != "request") shelf.amend(session.id(), "offered", false);
    broken_by = "";
    triage = "";
  }

  void leave() {
    const View record = own_record();
    const bool cleared = event.reason() == "clear";
    if (shelf.is_on_offer(record)) {
      save(record["reason"].text(), true);
    } else if (cleared && (event.level() == "orange" || event.level() == "red" || !record.null())) {
      // A user who was once told that their work is saved may count on that, too.
      save("clear", false);
    } else {
      return;
    }
    // After /clear the terminal goes on with another session. Otherwise the handoff is free for any terminal.
    cleared ? shelf.amend(session.id(), "cleared", session.now())
            : shelf.amend(session.id(), "process", View());
  }

  void greet() {
    const bool is_fresh = event.source() == "startup" || event.source() == "clear";
    const std::string id = is_fresh && session.can_instruct() ? shelf.choose(event.source() == "clear") : "";
    if (id.empty()) return;
    // The user may have cleared the session in order to start something else.
    if (!shelf.record(id)["offered"].flag()) return tell_user(phrase("handoff_waits"));
    give(id, "handoff_received");
  }

  void give(std::string_view id, std::string_view announcement) {
    const View record = shelf.record(id);
    const View path = table({{"path", shelf.note_path(id)}});
    const std::string_view note = read_file(shelf.note_path(id)).text();
    if (text::trim(note).empty())
      return tell_user(event.kind() == Kind::load ? phrase("handoff_empty", path) : "");

    copy(id, record["transcript"].text());
    if (handoff::pins_if_any().is_list()) typed::adopt_pins(id);
    tell_model(note, note_priority);
    tell_user(phrase(announcement, path));
    if (record["suspect"].flag()) tell_user(phrase("handoff_suspect"));
    if (record["cut"].flag()) tell_user(phrase("handoff_cut"));
    received = std::string(id);
    if (id != session.id()) forerunner = std::string(id);
  }
};

}  // namespace

CANARY_PLUGIN(Handoff)
