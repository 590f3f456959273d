#include "model/abi.hpp"

#include <span>
#include <stdexcept>

#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

template <class T, class Kind>
concept Is = std::same_as<std::remove_const_t<T>, Kind>;

// This is the one place that spells the ABI's keys. It calls `key(name, member)` for each member of `it`.
// The keys are released, so they may only be added to.
template <class T>
void spell(T& it, auto&& key) {
  // Such a key is left out while it has nothing to say.
  [[maybe_unused]] const auto rare = [&]<class Member>(std::string_view name, Member& member) {
    if (!std::is_const_v<T> || member != std::remove_const_t<Member>()) key(name, member);
  };
  if constexpr (Is<T, Event>) {
    if constexpr (std::is_const_v<T>) key("kind", event_kinds.at(it.kind()));
    std::visit([&](auto& body) { spell(body, key); }, it.body);
    key("agent", it.agent);
    key("replay", it.replay);
    key("time", it.time);
    key("line", it.line);
  } else if constexpr (Is<T, Prompt>) {
    key("text", it.text);
    key("origin", it.origin);
    key("mid_turn", it.mid_turn);
    rare("outside", it.outside);
  } else if constexpr (Is<T, Instructions>) {
    key("source", it.source);
    key("path", it.path);
    key("text", it.text);
  } else if constexpr (Is<T, Usage>) {
    key("tokens", it.tokens);
    key("previous", it.previous);
  } else if constexpr (Is<T, ToolUse>) {
    key("tool", it.tool);
    key("action", it.action);
    key("network", it.network);
    key("outside", it.outside);
    key("target", it.target);
    key("folder", it.folder);
    key("message", it.message);
    rare("bash", it.bash);
    rare("truncated", it.truncated);
    rare("delegates", it.delegates);
    rare("background", it.background);
    rare("deletes", it.deletes);
    rare("only_comments", it.only_comments);
  } else if constexpr (Is<T, ToolCall>) {
    key("id", it.id);
    key("input", it.input);
    key("branch", it.branch);
    spell(static_cast<std::conditional_t<std::is_const_v<T>, const ToolUse&, ToolUse&>>(it), key);
    rare("written", it.written);
    rare("removed", it.removed);
    rare("whole_file", it.whole_file);
  } else if constexpr (Is<T, ToolResult>) {
    key("id", it.id);
    key("error", it.error);
    key("refused", it.refused);
    key("print", it.print);
    key("text", it.text);
    key("input_prints", it.input_prints);
    if (it.use) spell(*it.use, key);
    rare("timed_out", it.timed_out);
  } else if constexpr (Is<T, Reply>) {
    key("empty", it.empty);
    key("tool_call", it.tool_call);
    key("api_error", it.api_error);
    key("interrupted", it.interrupted);
    key("stop_reason", it.stop_reason);
    key("sent_back", it.sent_back);
    key("partial", it.partial);
    if constexpr (std::is_const_v<T>) key("final", it.is_final());
    key("text", it.text);
  } else if constexpr (Is<T, Compaction>) {
    key("source", it.source);
    key("trigger", it.trigger);
    key("previous", it.previous);
  } else if constexpr (Is<T, Summary> || Is<T, Save>) {
    key("text", it.text);
  } else if constexpr (Is<T, SessionStart> || Is<T, Load>) {
    key("source", it.source);
  } else if constexpr (Is<T, BeforePrompt>) {
    key("text", it.text);
    key("origin", it.origin);
    rare("mid_turn", it.mid_turn);
  } else if constexpr (Is<T, BeforeTool>) {
    spell(it.call, key);
  } else if constexpr (Is<T, FinishedCall>) {
    spell(it.call, key);
    key("text", it.result.text);
  } else if constexpr (Is<T, AfterTools>) {
    key("calls", it.calls);
  } else if constexpr (Is<T, BeforeCompact>) {
    key("trigger", it.trigger);
  } else if constexpr (Is<T, SessionEnd>) {
    key("reason", it.reason);
    key("level", it.level);
    key("summary", it.summary);
  } else if constexpr (Is<T, Reset>) {
    key("reason", it.reason);
  } else if constexpr (Is<T, HealthChange>) {
    key("detector", it.detector);
    key("health", it.health);
  } else if constexpr (Is<T, Doctor>) {
    key("files", it.files);
  } else if constexpr (Is<T, ModelAnswer>) {
    key("answer", it.answer);
    key("text", it.text);
    key("note", it.note);
  } else if constexpr (Is<T, Halt>) {
    key("reason", it.reason);
    key("text", it.text);
  } else if constexpr (Is<T, Finding>) {
    key("detector", it.detector);
    key("code", it.code);
    key("severity", it.severity);
    key("message", it.message);
    key("fields", it.fields);
    key("audience", it.audience);
    key("action", it.action);
    key("repeat", it.repeat);
    key("priority", it.priority);
    key("brief", it.brief);
    key("topic", it.topic);
    key("details", it.details);
    if constexpr (!std::is_const_v<T>) {
      key("commands", it.commands);
      key("quotes", it.quotes);
      key("offers", it.offers);
      key("compacts", it.compacts);
      key("suspect", it.suspect);
    }
    rare("urgent", it.urgent);
    rare("compaction", it.compaction);
  } else if constexpr (Is<T, Alarm>) {
    spell(it.finding, key);
    key("agent", it.agent);
    key("time", it.time);
    key("line", it.line);
    key("tokens", it.tokens);
    if (it.refused) key("call", std::string(*it.refused ? "refused" : "ran"));
  } else if constexpr (!std::is_empty_v<T>) {
    static_assert(Is<T, Facts>);
    key("id", it.id);
    key("agent", it.agent);
    key("project", it.project);
    key("repository", it.repository);
    key("process", it.process);
    key("transcript", it.transcript);
    key("home", it.home);
    key("data", it.data);
    key("language", it.language);
    key("reset_at", it.reset_at);
    key("can_refuse", it.can_refuse);
    key("now", it.now);
    key("read_only", it.read_only);
    key("scan", it.scan);
    key("unattended", it.unattended);
    key("behind", it.behind);
    key("can_instruct", it.can_instruct);
    key("can_ask", it.can_ask);
    key("client", it.client);
    key("branch", it.branch);
    key("model", it.model);
    key("resume_command", it.resume_command);
    key("first_prompt", it.first_prompt);
    key("latest_prompt", it.latest_prompt);
    key("turn", it.turn);
    key("changed_files", it.changed_files);
    key("subagent_edits", it.subagent_edits);
    key("todos", it.todos);
    key("tokens", it.tokens);
    key("started", it.started);
    key("window", it.window.size);
    key("window_guessed", it.window.guessed);
    key("compact_at", it.window.compact_at);
    key("standing_rules", it.standing_rules);
  }
}

using FinishedCalls = std::vector<FinishedCall>;

template <class T>
void write(Value& table, const T& thing);

// A table of the same size keeps its members, and a text its memory. It gives false for any other value.
bool overwrite(Value& place, const Value& value) {
  if (value.is_text()) {
    place.set_text(value.text());
    return true;
  }
  if (!value.is_table() || !place.is_table() || place.size() != value.size()) return false;
  for (size_t i = 0; i < value.size(); ++i) {
    place.member(i).key = value.member(i).key;
    if (!overwrite(place.member(i).value, value.at(i))) place.member(i).value = value.at(i);
  }
  return true;
}

template <class Member>
void write_member(Value& place, const Member& member) {
  if constexpr (std::convertible_to<Member, std::string_view>) {
    place.set_text(member);
  } else if constexpr (std::same_as<Member, std::optional<std::string>>) {
    member ? place.set_text(*member) : place.assign({});
  } else if constexpr (std::same_as<Member, std::vector<std::string>>) {
    bool same = place.is_list() && place.size() == member.size();
    for (size_t i = 0; same && i < member.size(); ++i) same = place.at(i).is(member[i]);
    if (!same) place = to_value(member);
  } else if constexpr (std::same_as<Member, Value>) {
    if (!overwrite(place, member)) place = member;
  } else if constexpr (std::same_as<Member, FinishedCalls>) {
    place = Value::list();
    for (const FinishedCall& call : member) write(place.push({}), call);
  } else {
    place = to_value(member);
  }
}

// The table's members are used again for as long as their keys come in the same order.
template <class T>
void write(Value& table, const T& thing) {
  size_t count = 0;
  spell(thing, [&](std::string_view name, const auto& member) {
    if (count < table.size() && table.member(count).key != name) table.truncate(count);
    write_member(count < table.size() ? table.member(count).value : table.add(name, {}), member);
    ++count;
  });
  table.truncate(count);
  if constexpr (requires { thing.given; }) {
    for (const auto& [key, value] : thing.given) table.field(key) = value;
  }
}

template <class T>
Value table_of(const T& thing) {
  Value table;
  write(table, thing);
  return table;
}

template <class T>
void read(T& thing, const Value& table) {
  spell(thing, [&]<class Member>(std::string_view name, Member& member) {
    // The host has no use for these calls, and plugins get them through Event::given.
    if constexpr (!std::same_as<Member, FinishedCalls>) stored::load(member, table[name]);
  });
}

template <size_t kind = 0>
std::optional<EventBody> empty_body(std::string_view name) {
  if constexpr (kind == event_kinds.size()) {
    return std::nullopt;
  } else {
    return event_kinds[kind] == name ? EventBody(std::in_place_index<kind>) : empty_body<kind + 1>(name);
  }
}

void require_one_of(const Value& reported, std::string_view key, std::span<const std::string_view> names) {
  const Value choices = to_value(names);
  if (reported[key].null() || choices.has(reported[key].text())) return;
  throw std::runtime_error(text::format("a finding's {} must be one of: {}", key, text::listed(choices)));
}

}  // namespace

Value to_abi(const Event& event) {
  return table_of(event);
}

Value to_abi(const ToolUse& use) {
  return table_of(use);
}
Value to_abi(const Facts& facts) {
  return table_of(facts);
}

Value to_abi(const Finding& finding) {
  return table_of(finding);
}

Value to_abi(const Alarm& alarm) {
  return table_of(alarm);
}

void rewrite(Value& table, const Event& event) {
  write(table, event);
}

void rewrite(Value& table, const Facts& facts) {
  write(table, facts);
}

std::optional<Event> event_from_abi(const Value& table) {
  auto body = empty_body(table["kind"].text());
  if (!body) return std::nullopt;
  Event event{.body = std::move(*body), .given = table};
  read(event, table);
  return event;
}

Finding finding_from_abi(const Value& reported, const std::string& detector) {
  if (!reported.is_table()) throw std::runtime_error("a finding must be a table");
  Finding finding;
  read(finding, reported);
  if (finding.code.empty()) throw std::runtime_error("a finding needs a code");
  require_one_of(reported, "severity", names_of(Severity{}));
  require_one_of(reported, "audience", std::array{name_of(Audience::user), name_of(Audience::model)});
  require_one_of(reported, "action", names_of(Action{}));
  const auto is_remedy = [](const std::string& offer) { return text::is_among(offer, "compact fresh mute"); };
  if (!std::ranges::all_of(finding.offers, is_remedy))
    throw std::runtime_error("a finding's offers must be among: compact, fresh, mute");

  finding.detector = detector;
  if (finding.message.empty()) finding.message = finding.code;
  if (!finding.fields.is_table()) finding.fields = Value::table();
  return finding;
}

}  // namespace canary
