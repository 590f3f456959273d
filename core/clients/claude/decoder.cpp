#include "clients/claude/decoder.hpp"

#include <map>

#include "clients/claude/chain.hpp"
#include "clients/claude/message.hpp"
#include "clients/claude/wrapping.hpp"
#include "clients/json_decoder.hpp"
#include "clients/reading.hpp"
#include "util/fields.hpp"
#include "util/json_node.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

using Records = std::vector<Record>;

// Old clients write all subagents into the main transcript, with nothing to tell them apart.
constexpr std::string_view unnamed_agent = "sidechain";

// These are the keys of a line that canary uses. The line's type may come last, so they are all read first.
struct Entry {
  std::string_view type;
  std::string_view subtype;
  Chain::Link link;
  std::string_view agent_id;
  std::string_view cwd;
  std::string_view branch;
  std::string_view requested_model;
  std::string_view title;
  int64_t leaf = 0;  // An old client's title names the last line that it is about.
  size_t bytes = 0;
  std::string origin;
  std::string trigger;
  std::optional<Message> message;
  Value attachment;
  bool sidechain = false;
  bool headless = false;
  bool meta = false;
  bool summary = false;
  bool api_error = false;
  bool aborted = false;
  bool is_denied = false;
  bool is_from_fork = false;
};

int64_t print_of(std::string_view uuid) {
  return uuid.empty() ? 0 : text::fingerprint(uuid);
}

// Most attachments are large and of no use here. Their type comes first.
Value read_attachment(JsonNode json) {
  Value attachment;
  bool wanted = true;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (!wanted) return;
    const Value& value = attachment.add(key, member.value());
    wanted = key != "type" || value.is("instructions") || value.is("hook_additional_context") ||
             value.is("nested_memory") || value.is("queued_command");
  });
  return attachment;
}

// The views last until the next line is read.
void read_entry(JsonNode json, Entry& entry) {
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "type") entry.type = member.text_as_written();
    if (key == "subtype") entry.subtype = member.text();
    if (key == "uuid") entry.link.uuid = print_of(member.text_as_written());
    // A compaction has no parent, but names the line before it all the same.
    if ((key == "parentUuid" || key == "logicalParentUuid") && entry.link.parent == 0)
      entry.link.parent = print_of(member.text_as_written());
    if (key == "timestamp") entry.link.time = text::parse_time(member.text_as_written());
    if (key == "agentId") entry.agent_id = member.text();
    if (key == "cwd") entry.cwd = member.text();
    if (key == "gitBranch") entry.branch = member.text();
    if (key == "requestedModel") entry.requested_model = member.text();
    if (key == "customTitle" || key == "aiTitle" || key == "summary") entry.title = member.text();
    if (key == "leafUuid") entry.leaf = print_of(member.text_as_written());
    if (key == "origin") entry.origin = member.value()["kind"].text();
    if (key == "compactMetadata") entry.trigger = member.value()["trigger"].text();
    if (key == "message" && member.is_table()) entry.message = read_message(member);
    if (key == "attachment") entry.attachment = read_attachment(member);
    if (key == "isSidechain") entry.sidechain = member.flag();
    if (key == "entrypoint") entry.headless = member.text_as_written().starts_with("sdk");
    if (key == "toolDenialKind") entry.is_denied = member.is_text();
    if (key == "forkedFrom") entry.is_from_fork = member.is_table();
    if (key == "isMeta") entry.meta = member.flag();
    if (key == "isCompactSummary") entry.summary = member.flag();
    if (key == "isApiErrorMessage") entry.api_error = member.flag();
    if (key == "isAbortedMidStream") entry.aborted = member.flag();
  });
}

bool is_interruption(std::string_view block) {
  return text::trim(block).starts_with("[Request interrupted by user");
}

// The client mixes its own blocks with what the person typed.
std::optional<Prompt> find_prompt(const std::vector<std::string>& blocks, std::string_view origin,
                                  bool has_image) {
  std::optional<Prompt> notification;
  std::string typed;
  for (const auto& block : blocks) {
    const auto text = text::trim(block);
    if (is_machine_prompt(text)) notification = Prompt{std::string(text), Origin::machine};
    if (!text.empty() && !is_client_text(text) && !is_interruption(text))
      typed.append(typed.empty() ? "" : "\n").append(text);
  }
  if (typed.empty() && !has_image) return notification;
  return Prompt{typed, origin.empty() || origin == "human" ? Origin::person : Origin::machine};
}

void add_assistant(const Entry& entry, ModelOutput&& output, Records& records) {
  if (entry.api_error) records.emplace_back(ApiError{text::join(output.texts, " ")});
  if (entry.api_error || output.model == "<synthetic>") return;
  if (!entry.requested_model.empty()) output.model = entry.requested_model;
  output.interrupted = entry.aborted;
  for (ToolCall& call : output.calls) {
    call.folder = pathname::normal(entry.cwd);
    call.branch = entry.branch;
  }
  // Each of these lines may be from another subagent than the line before.
  if (entry.sidechain && entry.agent_id.empty()) records.emplace_back(Rewind{});
  records.emplace_back(std::move(output));
}

// What is no prompt in a user's line comes from the client.
void add_client_text(const std::vector<std::string>& blocks, Records& records) {
  size_t bytes = 0;
  for (const std::string& block : blocks) bytes += block.size();
  for (const Record& record : records) {
    if (const auto* prompt = std::get_if<Prompt>(&record)) bytes -= std::min(bytes, prompt->text.size());
  }
  if (bytes > 0) records.emplace_back(ClientText{bytes});
}

// These attachments reach the model, and can be large. Their line is about this much longer than their text.
void add_attached_text(const Entry& entry, Records& records) {
  constexpr size_t envelope = 400;
  constexpr auto types = std::to_array<std::string_view>(
      {"instructions", "nested_memory", "hook_additional_context", "file", "edited_text_file", "diagnostics",
       "selected_lines_in_ide", "skill_listing", "agent_listing_delta", "deferred_tools_delta",
       "mcp_instructions_delta", "task_reminder"});
  if (entry.bytes > envelope && std::ranges::count(types, entry.attachment["type"].text()) > 0)
    records.emplace_back(ClientText{entry.bytes - envelope});
}

void add_user(const Entry& entry, Message& message, bool branches, Records& records) {
  const auto& blocks = message.content.texts;
  const std::string first = blocks.empty() ? "" : blocks.front();
  if (!message.results.empty()) {
    for (ToolResult& result : message.results) {
      result.refused = result.refused || entry.is_denied;
      records.emplace_back(std::move(result));
    }
  } else if (entry.summary) {
    records.emplace_back(Summary{first, gist_of_summary(first)});
  } else {
    records.emplace_back(
        UserTurn{.from_client = entry.meta,
                 .interrupts = std::ranges::any_of(blocks, is_interruption),
                 .sends_back = entry.meta && first.starts_with("Stop hook"),
                 .is_command = !entry.meta && std::ranges::any_of(blocks, is_typed_command),
                 .command = std::string(between("<command-name>", "</command-name>", first))});
    if (branches) records.emplace_back(Rewind{});
    if (auto prompt = find_prompt(blocks, entry.origin, message.has_image); prompt && !entry.meta)
      records.emplace_back(std::move(*prompt));
    if (auto command = typed_command(first); !command.empty())
      records.emplace_back(Aside{std::move(command)});
  }
}

void add_attachment(const Value& attachment, Records& records) {
  const Value& type = attachment["type"];
  if (type.is("instructions")) {
    for (const auto& [_, file] : attachment["files"]) {
      const auto path =
          file["path"].is_text() ? std::optional(pathname::normal(file["path"].text())) : std::nullopt;
      records.emplace_back(Instructions{content_text(file.is_text() ? file : file["content"]), "file", path});
    }
  } else if (type.is("nested_memory")) {
    records.emplace_back(Instructions{attachment["content"]["content"].text(), "file",
                                      pathname::normal(attachment["path"].text())});
  } else if (type.is("hook_additional_context")) {
    const Value& content = attachment["content"];
    if (content.is_text()) records.emplace_back(Instructions{content.text(), "hook"});
    for (const auto& [_, text] : content) records.emplace_back(Instructions{text.text(), "hook"});
  } else if (type.is("queued_command")) {
    const auto prompt =
        find_prompt({content_text(attachment["prompt"])}, attachment["origin"]["kind"].text(), false);
    if (prompt) records.emplace_back(Prompt{prompt->text, prompt->origin, true});
  }
}

Records records_of(Entry& entry, bool branches) {
  Records records;
  if (entry.type == "assistant" && entry.message) {
    add_assistant(entry, std::move(entry.message->content), records);
  } else if (entry.type == "user" && entry.message) {
    add_user(entry, *entry.message, branches, records);
    add_client_text(entry.message->content.texts, records);
  } else if (entry.type == "attachment") {
    add_attachment(entry.attachment, records);
    add_attached_text(entry, records);
  } else if (!entry.title.empty() && (entry.type.ends_with("-title") || entry.type == "summary")) {
    records.emplace_back(Title{std::string(entry.title), entry.type == "custom-title"});
  } else if (entry.type == "system" && entry.subtype == "compact_boundary") {
    records.emplace_back(CompactionMark{entry.trigger});
  } else if (entry.type == "system" && entry.subtype == "turn_duration") {
    records.emplace_back(TurnEnd{});
  }
  return records;
}

// It is what the decoder remembers from one line to the next.
class Transcript {
 public:
  using Entry = claude::Entry;
  static constexpr auto read_entry = claude::read_entry;

  Line read(Entry& entry, std::string_view text, const std::string& agent) {
    const auto chain_of = [&](const std::string& name) -> Chain& {
      return name == agent ? own_chain_ : other_chains_[name];
    };
    entry.bytes = text.size();
    // Old clients also write the titles of other sessions into this file.
    if (entry.type == "summary" && entry.leaf != 0 && !chain_of("").remembers(entry.leaf)) entry.title = {};

    Line line;
    if (entry.sidechain) line.agent = entry.agent_id.empty() ? unnamed_agent : entry.agent_id;
    line.cwd = pathname::normal(entry.cwd);
    line.time = unless_zero(entry.link.time);
    line.headless = entry.headless;
    line.id = entry.link.uuid;
    line.is_from_fork = entry.is_from_fork;
    Chain& chain = chain_of(line.agent);
    line.has_unseen_past = chain.is_empty() && entry.link.parent != 0;
    const Chain::Fit fit = chain.add(entry.link);
    if (fit == Chain::Fit::repeat) return line;
    line.records = records_of(entry, fit == Chain::Fit::branch);
    line.rewinds_unseen = entry.type == "last-prompt";
    if (line.agent.empty() && entry.link.uuid != 0) follow_rewinds(entry, line);
    return line;
  }

  void fields(auto&& field) { own_chain_.fields(field); }

 private:
  // After a rewind, the next line has the same parent as the first prompt that was taken back.
  void follow_rewinds(const Entry& entry, Line& line) {
    const bool goes_on =
        line.find<UserTurn>() != nullptr || text::is_among(entry.subtype, "compact_boundary informational");
    const bool has_parent = entry.link.parent != 0 || (entry.type == "user" && entry.origin == "human");
    const int64_t lost = goes_on && has_parent ? prompts_.take_back(entry.link.parent) : 0;
    prompts_.note(entry.link.parent, line.records);
    if (lost > 0) line.records.insert(line.records.begin(), Rewind{lost});
  }

  PromptPlaces prompts_;
  Chain own_chain_;
  std::map<std::string, Chain> other_chains_;  // One file can hold several agents.
};

}  // namespace

std::unique_ptr<Decoder> make_decoder(const std::string& agent, const Value& saved) {
  return std::make_unique<JsonDecoder<Transcript>>(agent, saved);
}

}  // namespace canary::claude
