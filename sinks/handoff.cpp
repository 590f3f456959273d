// This sink saves a broken session's work, and offers it to the next fresh session in the same project.
// Each handoff is a folder, handoffs/<session>/. It holds the note (handoff.md), a copy of the transcript
// (transcript.jsonl), and a record that says whether it is still on offer (handoff.json).
#include <filesystem>

#include "handoff_note.hpp"

namespace {

using namespace canary;
namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr int64_t one_day = int64_t{24} * 60 * 60 * 1000;
// The note comes after the rules and the pins, and is trimmed before them.
constexpr int note_priority = 100;

// Returns null if the record is missing, damaged or of another version.
View read_record(const fs::path& folder) {
  const fs::path path = folder / "handoff.json";
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) return {};
  const View record = from_json(read_file(path.string()).text());
  return record["version"].integer() == format_version ? record : View();
}

void write_record(const fs::path& folder, View record) {
  write_file((folder / "handoff.json").string(), to_json(record));
}

void withdraw(const fs::path& folder) {
  const Ref record = Ref().assign(read_record(folder));
  if (record.null()) return;
  record.set("offered", false);
  write_record(folder, record);
}

struct Handoff : typed::Sink {
  static constexpr About about{.name = "handoff",
                               .help = "Saves a broken session's work for the next fresh session.",
                               .events = "session_start before_prompt session_end health save",
                               .speaks = true};

  View codes = option("codes", {"token_missing"}, "Save a handoff when a finding has one of these codes.");

  // This is the detector whose finding led to this session's handoff.
  State<std::string> broken_by{"broken_by"};
  // This is the session whose handoff this session was offered.
  State<std::string> received{"received"};
  // This is the evidence of an injection. It stays even if later replies are good.
  State<std::string> suspicion{"suspicion"};

  fs::path root = fs::path(session.data()) / "handoffs";
  fs::path own_folder = root / session.id();
  std::string own_copy = (own_folder / "transcript.jsonl").string();

  void deliver(typed::Finding finding) {
    if (!codes.has(finding.code())) return;
    if (finding.fields()["cause"] == "injection") suspicion = finding.fields()["evidence"].as<std::string>();
    broken_by = std::string(finding.detector());
    save(finding);
  }

  void handle() {
    if (event.kind() == Kind::save) return save(View());
    if (event.kind() == Kind::session_start) return offer_newest();
    // A handoff is used up by the first prompt, so a session that is closed unused leaves it on offer.
    if (event.kind() == Kind::before_prompt) use_up_received();
    update_own();
  }

  // The finding is null if the user asked for the handoff.
  void save(typed::Finding finding) const {
    const std::string path = (own_folder / "handoff.md").string();
    // While the session is still broken, its note holds evidence that a note on request would lose.
    const bool keep = finding.null() && !std::string(broken_by).empty();
    write_file(path, handoff::note(session, finding, event.text(), own_copy, std::string(suspicion)), keep);
    mirror_file(session.transcript(), own_copy);
    write_record(own_folder, table({{"version", format_version},
                                    {"offered", true},
                                    {"reason", finding.null() ? "request" : finding.code()},
                                    {"project", session.project()},
                                    {"transcript", session.transcript()},
                                    {"time", session.now()}}));
    tell_user(phrase("handoff_saved", table({{"path", path}})));
  }

  void offer_newest() {
    const bool is_fresh = event.source() == "startup" || event.source() == "clear";
    if (!is_fresh || !session.can_instruct()) return;

    fs::path newest_folder;
    View newest;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(root, absent)) {
      if (entry.path() == own_folder) continue;
      const View record = read_record(entry.path());
      if (!is_on_offer(record) || record["time"].integer() <= newest["time"].integer()) continue;
      newest_folder = entry.path();
      newest = record;
    }
    if (newest.null()) return;

    const std::string path = (newest_folder / "handoff.md").string();
    const std::string_view note = read_file(path).text();
    if (text::trim(note).empty()) return;
    mirror_file(newest["transcript"].text(), (newest_folder / "transcript.jsonl").string());
    tell_model(note, note_priority);
    tell_user(phrase("handoff_received", table({{"path", path}})));
    received = newest_folder.filename().string();
  }

  bool is_on_offer(View record) const {
    const int64_t age = session.now() - record["time"].integer();
    return record["offered"].flag() && age < one_day && record["project"] == session.project();
  }

  void use_up_received() {
    const std::string from = received;
    if (from.empty()) return;
    withdraw(root / from);
    received = "";
  }

  // Keeps this session's handoff current, and withdraws it if the session recovers.
  void update_own() {
    const std::string detector = broken_by;
    // If the record is gone, the user has dropped the handoff, and it stays dropped.
    if (detector.empty() || read_record(own_folder).null()) return;
    // The final reply may have reached the transcript after the copy was made.
    mirror_file(session.transcript(), own_copy);

    const bool recovered =
        event.kind() == Kind::health && event.detector() == detector && event.health() == Health::ok;
    if (recovered && std::string(suspicion).empty()) {
      withdraw(own_folder);
      broken_by = "";
    }
  }
};

}  // namespace

CANARY_PLUGIN(Handoff)
