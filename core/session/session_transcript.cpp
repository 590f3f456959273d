// The part of Session that makes events from the transcript.
#include "session/peek.hpp"
#include "session/session.hpp"
#include "util/pattern.hpp"

namespace canary {
namespace {

constexpr uint64_t head_limit = 4 * os::megabyte;

}  // namespace

void Session::catch_up(Step step, uint64_t history_end) {
  std::optional<os::File> file;
  try {
    file = os::File::open(state_.transcript);
  } catch (const std::runtime_error& error) {
    log_lines_.emplace_back(error.what());
  }
  if (!file) return;
  if (!state_.cursor.fits(*file)) start_over();

  const auto set_behind = [&](bool behind) {
    if (std::exchange(facts_.behind, behind) != behind) show_facts();
  };
  if (step.all_or_nothing && file->size() - state_.cursor.offset > step.bytes) return set_behind(true);
  if (!state_.following) {
    history_end = all_history;
    if (const auto problem = encoding_problem(*file, state_.transcript); !problem.empty())
      state_.notices.outbox.put(Audience::user, "canary: " + problem);
  }
  uint64_t offset = state_.cursor.offset;
  if (offset < history_end) offset = read_history(*file, offset, history_end);
  const os::Deadline deadline(step.time);
  const uint64_t start = offset;
  const bool is_cut_short = file->size() - start > step.bytes;
  bool is_late = false;
  const auto enough = [&](uint64_t at) {
    return is_late = at > start && at < file->size() && deadline.passed();
  };
  offset = read_from(*file, start, false, enough, is_cut_short ? start + step.bytes : UINT64_MAX);
  state_.cursor.move(*file, offset);
  state_.following = true;
  set_behind(is_cut_short || is_late);
}

// The file was cut or replaced. What the hooks have told about the session still holds.
void Session::start_over() {
  const Conversation old = std::exchange(state_.conversation, {});
  const WindowEvidence evidence = old.gauge.evidence();
  if (evidence.model_is_reported) note_model(evidence.model, evidence.reported_size);
  state_.conversation.first_prompt = state_.conversation.latest_prompt = old.first_prompt;
  decoder_ = client_.decoder(state_.agent, {});
  state_.overview.largest.clear();
  state_.cursor = {};
  state_.following = false;
  state_.last_stop = 0;
  take({.body = Reset{"transcript"}, .replay = true});
}

// It gives the offset at which it stopped.
uint64_t Session::read_history(const os::File& file, uint64_t from, uint64_t end, uint64_t size) {
  const uint64_t tail = facts_.scan ? from : find_tail(client_, file, from, state_.agent, size);
  Conversation& conversation = state_.conversation;
  if (from == 0 && tail > 0) {
    // The head has the first request, and the instructions that follow it.
    read_from(file, 0, true, [&](uint64_t at) {
      return at >= std::min(tail, head_limit) ||
             (!conversation.first_prompt.empty() && conversation.gauge.tokens() > 0);
    });
  }
  if (tail > from) {
    end_prose_turn();
    conversation.turn = {};
    conversation.gauge.set_tokens(0);
  }
  return read_from(file, tail, true, [end](uint64_t at) { return at >= end; });
}

// It gives the offset at which it stopped.
uint64_t Session::read_from(const os::File& file, uint64_t from, bool replay,
                            const std::function<bool(uint64_t)>& enough, uint64_t end) {
  Reader reader(file, from, *decoder_, end);
  while (!enough(reader.offset())) {
    auto line = reader.next();
    if (!line) break;
    if (line->agent == state_.agent) read(std::move(*line), replay);
  }
  if (reader.too_long() > 0)
    log_lines_.push_back(text::format("skipped {} transcript line(s) over 64 MB", reader.too_long()));
  return reader.offset();
}

// The file may have been copied elsewhere with its base, or the base may have been archived.
void Session::read_base(const Base& base) {
  constexpr int most_bases = 20;
  if (base.id.empty() || ++bases_read_ > most_bases) return;
  std::vector<std::string> folders{os::parent_of(os::real_path(state_.transcript))};
  if (matches(R"(/\d{4}/\d\d/\d\d$)", folders.front()))
    folders.push_back(os::real_path(folders.front() + "/../../.."));
  for (const TranscriptFolder& folder : client_.transcript_folders()) folders.push_back(folder.path);
  for (const std::string& folder : folders) {
    for (const std::string& path : transcripts_named(base.id + ".jsonl", folder)) {
      const auto file = os::File::open(path);
      if (!file) continue;
      auto own = std::exchange(decoder_, client_.decoder(state_.agent, {}));
      read_history(*file, 0, base.bytes, base.bytes);
      if (auto reply = state_.conversation.turn.close()) take(std::move(*reply));
      decoder_ = std::move(own);
      return;
    }
  }
}

void Session::read(Line line, bool replay) {
  if (const auto* base = line.find<Base>()) read_base(*base);
  if (const auto* title = line.find<Title>()) note_title(*title);
  replay = replay || line.is_history;
  // A line that ends a turn in an error is followed after the turn's own events.
  Activity& activity = state_.overview.activity;
  const bool ends_turn = line.find<UserTurn>() != nullptr && activity.state == Doing::failed;
  if (!ends_turn) activity.follow(line);
  state_.conversation.read(std::move(line), replay, [this](Event event) {
    const auto* instructions = event.as<Instructions>();
    if (instructions != nullptr && state_.instructions.has(instructions->text)) return;
    if (!state_.stand_ins.take_back(event)) take(std::move(event));
  });
}

void Session::end_turn() {
  if (auto reply = state_.conversation.turn.close()) take(std::move(*reply));
}

void Session::end_prose_turn() {
  if (state_.conversation.turn.is_prose()) end_turn();
}

void Session::end_turn_if_final() {
  if (!state_.conversation.turn.looks_final()) return;
  if (auto reply = state_.conversation.turn.finish()) take(std::move(*reply));
}

}  // namespace canary
