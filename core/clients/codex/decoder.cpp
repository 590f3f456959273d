#include "clients/codex/decoder.hpp"

#include "clients/codex/calls.hpp"
#include "clients/codex/instructions.hpp"
#include "clients/codex/rollout.hpp"
#include "clients/codex/tools.hpp"
#include "clients/json_decoder.hpp"
#include "util/fields.hpp"
#include "util/json_node.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

using Records = std::vector<Record>;

constexpr std::string_view notes_key = "internal_chat_message_metadata_passthrough";

// These keys of a payload are used. The others hold most of a transcript's bytes.
constexpr auto used_keys = std::to_array<std::string_view>({"type",
                                                            "id",
                                                            "call_id",
                                                            "turn_id",
                                                            "item",
                                                            "role",
                                                            "content",
                                                            "name",
                                                            "namespace",
                                                            "arguments",
                                                            "input",
                                                            "output",
                                                            "action",
                                                            "message",
                                                            "phase",
                                                            "usage",
                                                            "info",
                                                            "model",
                                                            "model_context_window",
                                                            "cwd",
                                                            "error",
                                                            "changes",
                                                            "status",
                                                            "stdout",
                                                            "stderr",
                                                            "originator",
                                                            "source",
                                                            "num_turns",
                                                            "history_mode",
                                                            "history_base",
                                                            "forked_from_id",
                                                            "invocation",
                                                            "result",
                                                            "subagent_history_start_ordinal",
                                                            notes_key});

// It gives the text after the mark, or all of it.
std::string after(std::string_view mark, std::string_view text) {
  const size_t at = text.find(mark);
  return std::string(text::trim(at == std::string_view::npos ? text : text.substr(at + mark.size())));
}

// These messages are from the client, or repeat a prompt.
void add_context(const Value& message, Records& records) {
  const Value& kinds = message[notes_key]["content_item_kinds"];
  for (const auto& [_, block] : message["content"]) {
    const std::string& text = block["text"].text();
    if (message["role"].is("developer") || text.starts_with('<'))
      records.emplace_back(ClientText{text.size()});
    if (message["role"].is("developer")) {
      // Older clients do not say where a text is from, but put their own in tags.
      if (kinds.null() ? !text.starts_with('<') : kinds.has("hooks.additional_context"))
        records.emplace_back(Instructions{text, "hook"});
    } else if (text.starts_with("<hook_prompt")) {
      records.emplace_back(UserTurn{.from_client = true, .sends_back = true});
    } else {
      for (Instructions& file : instructions_in(text)) records.emplace_back(std::move(file));
    }
  }
}

// It is what the decoder remembers from one line to the next.
class Thread {
 public:
  struct Entry {
    std::string type;
    int64_t time = 0;
    int64_t ordinal = 0;
    Value payload;
  };

  static void read_entry(JsonNode json, Entry& entry) {
    json.each_member([&](JsonKey key, JsonNode member) {
      if (key == "type") entry.type = member.text_as_written();
      if (key == "timestamp") entry.time = text::parse_time(member.text_as_written());
      if (key == "ordinal") entry.ordinal = member.integer();
      if (key != "payload") return;
      member.each_member([&](std::string_view name, JsonNode part) {
        if (std::ranges::find(used_keys, name) != used_keys.end()) entry.payload.add(name, part.value(2));
      });
    });
  }

  Line read(Entry& entry, std::string_view text, const std::string& agent) {
    Line line;
    if (entry.type == "session_meta" && cwd_.empty()) read_opening(entry.payload, line.records);
    line.agent = agent.empty() ? subagent_ : agent;
    // A subagent starts with a copy of its parent's history, of which only the instructions concern it.
    if (entry.payload["type"].is("task_started") && entry.payload["turn_id"].text() >= forked_at_)
      forked_at_.clear();
    const bool is_own = entry.ordinal >= first_own_line_ && (forked_at_.empty() || subagent_.empty());
    line.is_history = !forked_at_.empty() && subagent_.empty();
    line.id = entry.time == 0 ? 0 : text::fingerprint(text::trim(text).substr(0, 1000));
    if (entry.payload["type"].is("message")) {
      if (!entry.payload["role"].is("assistant")) add_context(entry.payload, line.records);
    } else if (is_own) {
      read_payload(entry.type, entry.payload, line.records);
    }
    line.cwd = cwd_;
    line.time = unless_zero(entry.time);
    line.headless = headless_;
    return line;
  }

  CANARY_FIELDS(cwd_, subagent_, first_own_line_, headless_, model_, window_, turn_, message_, is_answering_,
                uses_tools_, calls_, forked_at_, follows_review_)

 private:
  void read_opening(const Value& meta, Records& records) {
    cwd_ = pathname::normal(meta["cwd"].text());
    headless_ = is_program(meta["originator"].text(), meta["source"].text());
    if (!meta["source"]["subagent"].null()) subagent_ = meta["id"].text();
    first_own_line_ = meta["subagent_history_start_ordinal"].integer();
    calls_.has_no_items = meta["history_mode"].null() || meta["history_mode"].is("legacy");
    if (const Value& base = meta["history_base"]; base.is_table()) {
      const bool is_rewind = meta["forked_from_id"].null() || meta["forked_from_id"] == meta["id"] ||
                             base["thread_id"] == meta["id"];
      if (subagent_.empty())
        records.emplace_back(Base{base["thread_id"].text(),
                                  static_cast<uint64_t>(base["end_byte_offset"].integer()), is_rewind});
    } else if (meta["forked_from_id"].is_text() && first_own_line_ == 0) {
      forked_at_ = meta["id"].text();
    }
    if (std::string title = title_of(meta["id"].text()); !title.empty())
      records.emplace_back(Title{std::move(title)});
  }

  void read_payload(const std::string& type, Value& payload, Records& records) {
    if (type == "response_item") {
      read_response(payload, records);
    } else if (type == "event_msg") {
      read_event(payload, records);
    } else if (type == "token_usage_record") {
      add_reading(payload["usage"], records);
    } else if (type == "turn_context") {
      if (payload["cwd"].is_text()) cwd_ = pathname::normal(payload["cwd"].text());
      model_ = payload["model"].text();
      records.emplace_back(output(true));
    } else if (type == "compacted") {
      records.emplace_back(CompactionMark{});
      const std::string& summary = payload["message"].text();
      if (!summary.empty()) records.emplace_back(Summary{summary, after("your own analysis:", summary)});
    }
  }

  void read_response(const Value& item, Records& records) {
    const std::string& type = item["type"].text();
    if (type == "function_call" || type == "custom_tool_call") {
      go_on(true);
      add_activity(calls_.read_call(item, cwd_), false, records);
    } else if (type == "web_search_call") {
      go_on(true);
      add_activity(calls_.read_search(item, cwd_), false, records);
    } else if (type.ends_with("_call_output")) {
      add_activity(calls_.read_output(item, cwd_), true, records);
    }
  }

  void read_event(Value& event, Records& records) {
    const std::string type = event["type"].text();
    if (type == "item_completed") return read_item(event["item"], event["turn_id"].text(), records);
    if (type == "task_started") window_ = figure(event["model_context_window"]);
    if (type == "token_count" && !event["info"].null()) {
      window_ = figure(event["info"]["model_context_window"]);
      add_reading(event["info"]["last_token_usage"], records);
    }
    if (type == "task_complete" && !event["error"].null())
      records.emplace_back(ApiError{event["error"]["message"].text()});
    if (type == "task_complete") records.emplace_back(TurnEnd{});
    if (type == "turn_aborted") records.emplace_back(UserTurn{.interrupts = true});
    if (type == "task_complete" || type == "turn_aborted") is_answering_ = false;
    if (type == "thread_rolled_back") records.emplace_back(Rewind{event["num_turns"].integer()});

    // The older format has these in place of items.
    if (type == "user_message") add_prompt(event["message"].text(), "", records);
    if (type == "agent_message") add_text(event["message"].text(), event["phase"], records);
    if (type == "exited_review_mode") follows_review_ = true;
    if (type == "mcp_tool_call_end" && event["call_id"].text().starts_with("exec-")) {
      Value item = event["invocation"];
      item.add("type", "McpToolCall");
      item.add("id", event["call_id"]);
      item.add("result", event["result"]["Ok"]);
      read_item(item, "", records);
    }
    if (type == "web_search_end" && event["call_id"].text().starts_with("exec-"))
      read_item(Value::table({{"type", "WebSearch"}, {"id", event["call_id"]}, {"action", event["action"]}}),
                "", records);
    if (type == "patch_apply_end") {
      event.field("type") = "FileChange";
      event.field("id") = Value(event["call_id"]);
      read_item(event, "", records);
    }
  }

  void read_item(const Value& item, const std::string& turn, Records& records) {
    if (item["type"].is("UserMessage")) {
      add_prompt(content_text(item["content"]), turn, records);
    } else if (item["type"].is("AgentMessage")) {
      add_text(content_text(item["content"]), item["phase"], records);
    } else if (item["type"].is("ExitedReviewMode")) {
      follows_review_ = true;
    } else if (item["source"].is("user_shell")) {
      records.emplace_back(UserTurn{});
    } else {
      add_activity(calls_.read_item(item, cwd_), true, records);
    }
  }

  void add_prompt(const std::string& text, const std::string& turn, Records& records) {
    const bool mid_turn = std::exchange(turn_, turn) == turn && !turn.empty();
    is_answering_ = follows_review_ = false;
    if (!mid_turn) records.emplace_back(UserTurn{});
    // An editor puts its open files before what the person typed.
    records.emplace_back(Prompt{after("## My request for Codex:", text),
                                subagent_.empty() ? Origin::person : Origin::machine, mid_turn});
  }

  void add_text(std::string text, const Value& phase, Records& records) {
    if (std::exchange(follows_review_, false)) return;
    go_on(phase.is("commentary"));
    ModelOutput said = output(false);
    said.texts.push_back(std::move(text));
    if (phase.is("final_answer")) said.stop_reason = "end_turn";
    records.emplace_back(std::move(said));
  }

  void add_activity(Activity activity, bool follows_up, Records& records) const {
    if (!follows_up || !activity.calls.empty()) {
      ModelOutput made = output(follows_up);
      made.calls = std::move(activity.calls);
      for (ToolCall& call : made.calls) call.message = made.message_id;
      records.emplace_back(std::move(made));
    }
    records.insert(records.end(), activity.unread, UnreadCall{});
    for (ToolResult& result : activity.results) records.emplace_back(std::move(result));
  }

  // Only the first count after an answer is a reading. Others repeat it, or belong to a compaction.
  void add_reading(const Value& usage, Records& records) {
    if (!std::exchange(is_answering_, false)) return;
    // The total includes the answer, so the ledger must hear of the answer's share first.
    ModelOutput answer = output(true);
    answer.output_tokens = figure(usage["output_tokens"]);
    records.emplace_back(std::move(answer));
    ModelOutput counted = output(true);
    counted.tokens = figure(usage["total_tokens"]);
    records.emplace_back(std::move(counted));
  }

  // All that comes before one count of tokens is one message, except that a reply stands alone.
  void go_on(bool uses_tools) {
    if (!is_answering_ || (uses_tools_ && !uses_tools)) ++message_;
    is_answering_ = true;
    uses_tools_ = uses_tools;
  }

  ModelOutput output(bool follows_up) const {
    return {.message_id = std::to_string(message_),
            .model = model_,
            .stop_reason = uses_tools_ ? "tool_use" : "",
            .follows_up = follows_up,
            .context_size = window_};
  }

  std::string cwd_;
  std::string subagent_;  // It is "" in a main transcript.
  int64_t first_own_line_ = 0;
  // An older fork starts with a copy of its parent. Ids grow with time, so its own turns come after this one.
  std::string forked_at_;
  bool follows_review_ = false;  // Codex writes a review's text as if the model had replied with it.
  bool headless_ = false;
  std::string model_;
  int64_t window_ = 0;
  std::string turn_;           // This is the id of the turn of the latest prompt.
  uint32_t message_ = 0;       // It counts the model's messages, which have no ids in the older format.
  bool is_answering_ = false;  // The latest message has no count of tokens yet.
  bool uses_tools_ = false;
  Calls calls_;
};

}  // namespace

std::unique_ptr<Decoder> make_decoder(const std::string& agent, const Value& saved) {
  return std::make_unique<JsonDecoder<Thread>>(agent, saved);
}

}  // namespace canary::codex
