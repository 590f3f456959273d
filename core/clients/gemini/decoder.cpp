#include "clients/gemini/decoder.hpp"

#include "clients/gemini/instructions.hpp"
#include "clients/gemini/prompt.hpp"
#include "clients/gemini/tools.hpp"
#include "clients/json_decoder.hpp"
#include "clients/reading.hpp"
#include "util/fields.hpp"
#include "util/json_node.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary::gemini {
namespace {

using Records = std::vector<Record>;

constexpr size_t ids_kept = 64;
constexpr std::string_view context_tag = "<session_context>";
constexpr std::string_view summary_tag = "<state_snapshot>";
constexpr std::string_view thanks_for_summary = "Got it. Thanks for the additional context!";

// Only these keys of a line are used.
constexpr auto used_keys =
    std::to_array<std::string_view>({"id", "type", "timestamp", "content", "tokens", "model", "sessionId",
                                     "kind", "startTime", "$set", "$patch", "$rewindTo"});

// A call also holds its result, which comes again in the next message, and both versions of an edited file.
Value read_call(JsonNode json) {
  Value call;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "id" || key == "name" || key == "args") call.add(key, member.value(2));
  });
  return call;
}

std::string text_of(const Value& content) {
  std::string all = content.text();
  for (const auto& [_, part] : content) all += part["text"].text();
  return all;
}

void add_result(const Value& answer, Records& records) {
  const Value& error = answer["response"]["error"];
  const Value& told = error.null() ? answer["response"]["output"] : error;
  Output output = read_output(answer["name"].text(), told.text(), !error.null());
  output.result.id = answer["id"].text();
  output.result.beyond_text = answer["parts"].size() > 0;
  records.emplace_back(std::move(output.result));
  for (Instructions& file : output.files) records.emplace_back(std::move(file));
  if (output.added_bytes > 0) records.emplace_back(ClientText{output.added_bytes});
}

// While the model works, the person can steer it with words that go along with a tool's result.
void add_hint(std::string_view said, Records& records) {
  if (!said.starts_with("User steering update:")) return;
  const std::string_view hint = text::trim(between("<user_input>", "</user_input>", said));
  records.emplace_back(Prompt{std::string(hint), Origin::person, true});
}

// Gemini opens the file again when it compresses, and also when a session is resumed.
enum class Phase : uint8_t { talking, reopened, copying };
constexpr auto names_of(Phase /*any*/) {
  return std::to_array<std::string_view>({"talking", "reopened", "copying"});
}

// It is what the decoder remembers from one line to the next.
class Chat {
 public:
  using Entry = Value;

  static void read_entry(JsonNode json, Value& entry) {
    json.each_member([&](JsonKey key, JsonNode member) {
      if (key == "toolCalls")
        member.each_item([&](JsonNode call) { entry.field(key).push(read_call(call)); });
      if (std::ranges::find(used_keys, key) != used_keys.end()) entry.add(key, member.value(1));
    });
  }

  Line read(const Value& entry, std::string_view text, const std::string& agent) {
    Line line;
    if (entry["kind"].is("subagent")) subagent_ = entry["sessionId"].text();
    if (entry["type"].is("user")) read_user(entry, line.records);
    if (entry["type"].is("gemini")) read_model(entry, line.records);
    if (entry["type"].is("error") && text::contains(entry["content"].text(), "API Error"))
      line.records = {ApiError{entry["content"].text()}, TurnEnd{}};
    if (entry["type"].null()) read_change(entry, line.records);
    prompts_.note(text::fingerprint(entry["id"].text()), line.records);
    line.agent = agent.empty() ? subagent_ : agent;
    line.cwd = project_;
    line.id = text::fingerprint(text::trim(text));
    line.time = unless_zero(text::parse_time(entry[entry["type"].null() ? "startTime" : "timestamp"].text()));
    return line;
  }

  CANARY_FIELDS(project_, subagent_, phase_, message_, seen_, summary_)

 private:
  void read_change(const Value& entry, Records& records) {
    const Value& set = entry["$set"];
    if (set["summary"].is_text()) records.emplace_back(Title{set["summary"].text()});
    for (const auto& [_, update] : entry["$patch"]["updates"])
      read_context(text_of(update["content"]), records);
    read_history(set["messages"], records);
    const bool removes = entry["$rewindTo"].is_text() || entry["$patch"]["removeIds"].size() > 0;
    if (removes && phase_ != Phase::copying)
      records.emplace_back(Rewind{prompts_.take_back(text::fingerprint(entry["$rewindTo"].text()))});
    // Nothing comes between the copies, so any change ends them.
    phase_ = set["sessionId"].is_text() ? Phase::reopened : Phase::talking;
  }

  // Some releases write the whole history in one line. Of that, only a new summary is news.
  void read_history(const Value& messages, Records& records) {
    const bool is_all_new = seen_.empty();
    for (const auto& [_, message] : messages) {
      const std::string said = text_of(message["content"]);
      if (is_all_new) {
        message["type"].is("user") ? read_user(message, records) : read_model(message, records);
      } else if (!read_context(said, records) && text::contains(said, summary_tag) &&
                 text::fingerprint(said) != summary_) {
        add_summary(said, records);
      }
    }
  }

  void add_summary(const std::string& said, Records& records) {
    start_compression(records);
    summary_ = text::fingerprint(said);
    records.emplace_back(
        Summary{said, std::string(text::trim(between(summary_tag, "</state_snapshot>", said)))});
  }

  // It tells whether this is the message that opens every history.
  bool read_context(std::string_view message, Records& records) {
    if (!message.starts_with(context_tag)) return false;
    const std::string_view folders = between("**Workspace Directories:**\n  - ", "\n", message);
    if (!folders.empty()) project_ = pathname::normal(folders.substr(0, folders.find('\n')));
    for (Instructions& file : instructions_in(message)) records.emplace_back(std::move(file));
    return true;
  }

  void read_user(const Value& message, Records& records) {
    const std::string said = text_of(message["content"]);
    if (read_context(said, records) || phase_ == Phase::copying || !is_new(message["id"])) return;
    if (std::exchange(phase_, Phase::talking) == Phase::reopened && text::contains(said, summary_tag))
      return add_summary(said, records);
    for (const auto& [_, part] : message["content"]) {
      if (part["functionResponse"].is_table()) add_result(part["functionResponse"], records);
    }
    if (!records.empty()) return add_hint(said, records);
    if (is_client_text(said)) {
      records.emplace_back(ClientText{said.size()});
    } else {
      add_prompt(said, records);
    }
  }

  void add_prompt(const std::string& said, Records& records) const {
    Typed typed = read_typed(said);
    const size_t added = said.size() - typed.words.size();
    if (!typed.words.empty())
      records.emplace_back(UserTurn{.from_client = typed.sends_back, .sends_back = typed.sends_back});
    if (!typed.words.empty() && !typed.sends_back)
      records.emplace_back(
          Prompt{std::move(typed.words), subagent_.empty() ? Origin::person : Origin::machine});
    for (std::string& given : typed.from_hooks) records.emplace_back(Instructions{std::move(given), "hook"});
    if (added > 0) records.emplace_back(ClientText{added});
  }

  void start_compression(Records& records) {
    records.emplace_back(CompactionMark{.trigger = "", .has_no_hook = true});
    phase_ = Phase::copying;
  }

  void read_model(const Value& message, Records& records) {
    // A copy, or a reply that Gemini has made up, has a list of parts. The model's own has a text.
    if (!message["content"].is_text()) {
      // The model may have left the tag out of its summary.
      if (phase_ != Phase::copying && text_of(message["content"]) == thanks_for_summary &&
          is_new(message["id"]))
        start_compression(records);
      return;
    }
    phase_ = Phase::talking;
    ModelOutput output{.message_id = message["id"].text(), .model = message["model"].text()};
    const bool is_first_line = is_new(message["id"]);
    if (!is_first_line && output.message_id != message_) return;
    if (is_first_line) {
      message_ = output.message_id;
      output.texts.push_back(message["content"].text());
      if (seen_.size() > ids_kept) seen_.erase(seen_.begin(), seen_.end() - ids_kept);
    }
    for (const auto& [_, made] : message["toolCalls"]) {
      if (!is_new(made["id"])) continue;
      ToolCall& call = output.calls.emplace_back(describe_call(made["name"].text(), made["args"], project_));
      call.id = made["id"].text();
      call.message = message_;
    }
    // The calls follow the text at once, so a message that is left without any has ended the turn.
    output.stop_reason = message["toolCalls"].size() > 0 ? "tool_use" : "end_turn";
    output.follows_up = !is_first_line && output.calls.empty();
    output.tokens = figure(message["tokens"]["input"]);
    output.output_tokens = figure(message["tokens"]["output"]);
    records.emplace_back(std::move(output));
  }

  bool is_new(const Value& id) {
    const int64_t print = text::fingerprint(id.text());
    if (std::ranges::find(seen_, print) != seen_.end()) return false;
    seen_.push_back(print);
    return true;
  }

  std::string project_;
  std::string subagent_;  // It is "" in a main transcript.
  PromptPlaces prompts_;
  int64_t summary_ = 0;  // This is a fingerprint of the latest.
  Phase phase_ = Phase::talking;
  std::string message_;        // This is the id of the model's latest message.
  std::vector<int64_t> seen_;  // These are fingerprints of the ids of the latest messages and calls.
};

}  // namespace

std::unique_ptr<Decoder> make_decoder(const std::string& agent, const Value& saved) {
  return std::make_unique<JsonDecoder<Chat>>(agent, saved);
}

}  // namespace canary::gemini
