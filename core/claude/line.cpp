#include "claude/line.hpp"

#include "claude/message.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

using Kind = Line::Kind;

// What a line says, before its type is known: that key may come last.
struct Fields {
  std::string_view type;
  std::string_view subtype;
  std::string_view agent;
  std::string_view requested_model;
  std::string_view origin;
  std::optional<Message> message;
  Value attachment;
  bool sidechain = false;
  bool summary = false;
  bool api_error = false;
  bool aborted = false;
};

[[gnu::noinline]] std::string_view member_text(JsonNode table, std::string_view wanted) {
  std::string_view found;
  table.each_member([&](JsonKey key, JsonNode member) {
    if (key.text() == wanted) found = member.text();
  });
  return found;
}

int64_t code_of(std::string_view uuid) {
  return uuid.empty() ? 0 : text::fingerprint(uuid);
}

// Most attachments are large and of no use here, and their type comes first.
[[gnu::noinline]] Value read_attachment(JsonNode json) {
  Value attachment;
  bool wanted = true;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (!wanted) return;
    const Value& value = attachment.add(key.text(), member.value());
    wanted = key != "type" || value.is("instructions") || value.is("hook_additional_context") ||
             value.is("queued_command");
  });
  return attachment;
}

// By its first letter, since most keys are of no use.
void read_field(JsonKey key, JsonNode json, Fields& fields, Line& line) {
  switch (key.front()) {
    case 'a':
      if (key == "agentId") fields.agent = json.text();
      if (key == "attachment") fields.attachment = read_attachment(json);
      break;
    case 'c':
      if (key == "cwd") line.cwd = json.text();
      if (key == "compactMetadata") line.trigger = member_text(json, "trigger");
      break;
    case 'i':
      if (key == "isSidechain") fields.sidechain = json.flag();
      if (key == "isMeta") line.meta = json.flag();
      if (key == "isCompactSummary") fields.summary = json.flag();
      if (key == "isApiErrorMessage") fields.api_error = json.flag();
      if (key == "isAbortedMidStream") fields.aborted = json.flag();
      break;
    case 't':
      if (key == "type") fields.type = json.word();
      if (key == "timestamp") line.time = text::parse_time(json.word());
      break;
    default:
      if (key == "uuid") line.uuid = code_of(json.word());
      if (key == "parentUuid") line.parent = code_of(json.word());
      if (key == "message" && json.is_table()) fields.message = read_message(json, line);
      if (key == "subtype") fields.subtype = json.text();
      if (key == "entrypoint") line.headless = json.word().starts_with("sdk");
      if (key == "requestedModel") fields.requested_model = json.text();
      if (key == "origin") fields.origin = member_text(json, "kind");
  }
}

void drop_content(Line& line) {
  line.texts.clear();
  line.events.clear();
}

void take_assistant(const Fields& fields, const Message& message, Line& line) {
  if (fields.api_error) line.kind = Kind::api_error;
  if (fields.api_error || message.model == "<synthetic>") return;
  line.kind = Kind::assistant;
  line.message_id = message.id;
  for (auto& call : line.events) call.add("message", message.id);
  line.model = fields.requested_model.empty() ? message.model : fields.requested_model;
  line.stop_reason = message.stop_reason;
  line.tokens = message.tokens;
  line.interrupt = fields.aborted;
}

[[gnu::noinline]] void read_prompt(const std::vector<std::string_view>& texts, std::string_view origin,
                                   bool image, Line& line) {
  std::string typed;
  for (const auto& block : texts) {
    const auto text = text::trim(block);
    if (text.starts_with("[Request interrupted by user")) {
      line.interrupt = true;
    } else if (text.starts_with("<task-notification")) {
      line.prompt = text;
      line.machine = true;
    } else if (!text.empty() && !is_client_text(text)) {
      typed.append(typed.empty() ? "" : "\n").append(text);
    }
  }
  if (!typed.empty() || image) {
    line.prompt = std::move(typed);
    line.machine = !origin.empty() && origin != "human";
  }
  if (line.meta) line.prompt.reset();
}

void take_user(const Fields& fields, const Message& message, Line& line) {
  line.kind = !line.events.empty() ? Kind::tool_results : fields.summary ? Kind::summary : Kind::user;
  if (line.kind == Kind::user) read_prompt(line.texts, fields.origin, message.has_image, line);
}

[[gnu::noinline]] void take_attachment(const Value& attachment, Line& line) {
  const auto add = [&](const char* source, const Value& path, const std::string& text) {
    line.kind = Kind::instructions;
    line.events.push_back(
        Value::table({{"kind", "instructions"}, {"source", source}, {"path", path}, {"text", text}}));
  };
  const Value& type = attachment["type"];
  if (type.is("instructions")) {
    for (const auto& [_, file] : attachment["files"])
      add("file", file["path"], content_text(file.is_text() ? file : file["content"]));
  } else if (type.is("hook_additional_context")) {
    if (attachment["content"].is_text()) add("hook", {}, attachment["content"].text());
    for (const auto& [_, text] : attachment["content"]) add("hook", {}, text.text());
  } else if (type.is("queued_command")) {
    line.kind = Kind::queued_prompt;
    read_prompt({content_text(attachment["prompt"])}, attachment["origin"]["kind"].text(), false, line);
  }
}

}  // namespace

bool parse_line(std::string_view text, Line& line, bool padded) {
  thread_local JsonReader reader;  // its own, since plugins read JSON while a line is in hand
  // Flattened, since simdjson is quick only inlined; what is rare is marked to stay out.
  const auto read = [&](JsonNode json) __attribute__((flatten)) {
    static_cast<LineFacts&>(line) = {};
    line.prompt.reset();
    drop_content(line);
    Fields fields;
    json.each_member([&](JsonKey key, JsonNode member) { read_field(key, member, fields, line); });
    if (fields.sidechain) line.agent = fields.agent.empty() ? unnamed_agent : fields.agent;
    if (same(fields.type, "assistant") && fields.message) take_assistant(fields, *fields.message, line);
    if (same(fields.type, "user") && fields.message) take_user(fields, *fields.message, line);
    if (line.kind == Kind::other || line.kind == Kind::api_error) drop_content(line);
    if (same(fields.type, "attachment")) take_attachment(fields.attachment, line);
    if (same(fields.type, "system") && fields.subtype == "compact_boundary") line.kind = Kind::boundary;
    if (same(fields.type, "system") && fields.subtype == "turn_duration") line.kind = Kind::turn_end;
  };
  return text::trim(text).starts_with('{') && reader.read(text, read, padded);
}

bool is_client_text(std::string_view text) {
  constexpr auto tags = std::to_array<std::string_view>(
      {"<command-", "<local-command-", "<bash-", "<ide_", "<task-notification", "<system-reminder"});
  return std::ranges::any_of(tags, [&](std::string_view tag) { return text.starts_with(tag); });
}

std::string content_text(const Value& content) {
  std::string out = content.text();
  for (const auto& [_, block] : content) {
    if (block["type"].is("text")) out.append(out.empty() ? "" : "\n").append(block["text"].text());
  }
  return out;
}

}  // namespace canary::claude
