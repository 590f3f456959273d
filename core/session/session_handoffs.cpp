// The part of Session that lets a sink keep handoffs. sdk/handoff.hpp describes each service.
#include "config/read_text.hpp"
#include "handoff/offers.hpp"
#include "plugins/mirror.hpp"
#include "session/pins.hpp"
#include "session/session.hpp"
#include "util/fields.hpp"

namespace canary {
namespace {

Value describe_handoff(const std::optional<handoff::Record>& record) {
  if (!record) return {};
  Value described = to_value(*record);
  described.add("id", record->id);
  described.add("path", handoff::note_path(record->id));
  described.add("on_offer", record->is_on_offer());
  described.add("saved_on", os::local_time(record->time, "%Y-%m-%d %H:%M"));
  return described;
}

Value describe_offers(const Facts& facts, bool after_clear) {
  std::vector<handoff::Record> records;
  for (const std::string& id : handoff::all()) {
    auto record = handoff::load(id);
    if (!record || !record->is_promised()) continue;
    // Releases before 0.3 named the client only in the session's state.
    if (record->client.empty()) record->client = peek_session(id).value_or(SessionState()).client;
    if (record->client.empty()) record->client = "claude";
    records.push_back(std::move(*record));
  }
  const handoff::Offers offers = handoff::offers_for(facts, after_clear, std::move(records));
  Value described =
      Value::table({{"to_give", describe_handoff(offers.to_give)}, {"to_mention", Value::list()}});
  for (const handoff::Record& record : offers.to_mention)
    described.field("to_mention").push(describe_handoff(record));
  return described;
}

void save_handoff(const Facts& facts, const Value& given) {
  auto record = from_value<handoff::Record>(given);
  record.id = facts.id;
  record.time = facts.now;
  record.project = facts.project;
  record.repository = facts.repository;
  record.client = facts.client;
  record.process = facts.process;
  record.transcript = facts.transcript;
  os::write_file(handoff::note_path(facts.id), given["note"].text());
  handoff::save(record);
}

void amend_handoff(const std::string& id, const Value& changes) {
  const auto old = handoff::load(id);
  if (!old) return;
  Value keys = to_value(*old);
  for (const auto& [key, value] : changes) keys.field(key) = value;
  auto record = from_value<handoff::Record>(keys);
  record.id = id;
  handoff::save(record);
}

}  // namespace

std::optional<Value> Session::serve_handoffs(std::string_view name, const Value& in) {
  if (!text::contains(name, "handoff")) return std::nullopt;
  const std::string& id = in["id"].text();
  const std::optional<handoff::Record> record = handoff::load(id);
  if (name == "find_handoff") return describe_handoff(record);
  if (name == "offered_handoffs") return describe_offers(facts_, in["after_clear"].flag());
  if (name == "read_handoff") return Value(record ? read_text(handoff::note_path(id), os::megabyte) : "");
  if (mode_.read_only) throw std::runtime_error("no handoff can be changed here");
  if (name == "save_handoff") {
    save_handoff(facts_, in);
  } else if (name == "amend_handoff") {
    amend_handoff(id, in["changes"]);
  } else if (name == "copy_for_handoff") {
    if (id != state_.id && !record) return Value();
    mirror_file(record && id != state_.id ? record->transcript : state_.transcript, handoff::copy_path(id));
    return Value(handoff::copy_path(id));
  } else if (name == "take_up_handoff") {
    if (record && id != state_.id) state_.earlier_words = record->prompts;
    story_.reset();
    hand_down_pins(id, state_.id);
  } else {
    return std::nullopt;
  }
  return Value();
}

}  // namespace canary
