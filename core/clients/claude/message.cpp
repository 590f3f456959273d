#include "clients/claude/message.hpp"

#include "clients/claude/tools.hpp"
#include "util/json_node.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

// A figure above this is corrupt, and sums of such figures could overflow.
constexpr int64_t most_tokens = 1'000'000'000;

struct Reading {
  std::string_view type;
  int64_t tokens = 0;
  int64_t output = 0;
  int64_t written = 0;
  bool lives_long = false;
};

Reading read_usage(JsonNode json, bool is_total) {
  Reading reading;
  std::optional<Reading> last_message;
  bool corrupt = false;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "type") reading.type = member.text_as_written();
    if (key == "output_tokens") reading.output = std::clamp<int64_t>(member.integer(), 0, most_tokens);
    if (key == "input_tokens" || key == "cache_read_input_tokens" || key == "cache_creation_input_tokens") {
      const int64_t part = member.integer();
      corrupt = corrupt || part < 0 || part > most_tokens;
      reading.tokens = corrupt ? 0 : reading.tokens + part;
      if (key == "cache_creation_input_tokens" && !corrupt) reading.written = part;
    }
    if (key == "cache_creation") {
      member.each_member([&](JsonKey life, JsonNode part) {
        if (life == "ephemeral_1h_input_tokens") reading.lives_long = part.integer() > 0;
      });
    }
    // The total adds up every request of the turn, even an advisor's. Only the last one is the context.
    if (key != "iterations" || !is_total) return;
    member.each_item([&](JsonNode item) {
      if (const Reading iteration = read_usage(item, false); iteration.type == "message")
        last_message = iteration;
    });
  });
  return last_message.value_or(reading);
}

// Pictures are compressed, so two that differ do so in their size or their end.
int64_t print_of_picture(JsonNode source) {
  std::string_view data;
  source.each_member([&](JsonKey key, JsonNode member) {
    if (key == "data") data = member.text_as_written();
  });
  return text::fingerprint(data.substr(data.size() - std::min<size_t>(data.size(), 4096))) ^ std::ssize(data);
}

// The content is a string or a list of blocks. Prints are stored, so they stay those of the text as it is
// written.
void read_result(JsonNode content, ToolResult& result) {
  if (content.is_text()) {
    result.print = text::fingerprint(content.text_as_written());
    result.text = content.text();
    return;
  }
  std::string written;
  int64_t pictures = 0;
  content.each_item([&](JsonNode block) {
    block.each_member([&](JsonKey key, JsonNode member) {
      if (key == "type" && member.text_as_written() != "text") result.beyond_text = true;
      if (key == "source") pictures = text::fingerprint(std::to_string(pictures ^ print_of_picture(member)));
      if (key != "text") return;
      written.append(written.empty() ? "" : "\\n").append(member.text_as_written());
      result.text.append(result.text.empty() ? "" : "\n").append(member.text());
    });
  });
  result.print = text::fingerprint(written) ^ pictures;
}

// The block's type may come last, so all its keys are read first.
void read_block(JsonNode json, Message& message) {
  std::string_view type;
  std::string_view text;
  std::string_view id;
  std::string_view tool;
  Value input;
  ToolResult result;
  result.print = text::fingerprint("");
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "type") type = member.text_as_written();
    if (key == "text") text = member.text();
    if (key == "id" || key == "tool_use_id") id = member.text_as_written();
    if (key == "thinking") message.content.thinking_bytes += member.text_as_written().size();
    if (key == "name") tool = member.text();
    if (key == "input") input = member.value();
    if (key == "content") read_result(member, result);
    if (key == "is_error") result.error = member.flag();
  });

  if (type == "text") {
    message.content.texts.emplace_back(text);
  } else if (type == "image") {
    message.has_image = true;
  } else if (type == "tool_use") {
    message.content.calls.emplace_back(describe_call(std::string(tool), std::move(input))).id = id;
  } else if (type == "tool_result") {
    result.id = id;
    describe_result(result);
    message.results.push_back(std::move(result));
  }
}

}  // namespace

Message read_message(JsonNode json) {
  Message message;
  ModelOutput& content = message.content;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "id") content.message_id = member.text_as_written();
    if (key == "model") content.model = member.text();
    if (key == "stop_reason") content.stop_reason = member.text_as_written();
    if (key == "usage") {
      const Reading reading = read_usage(member, true);
      content.tokens = reading.tokens;
      content.output_tokens = reading.output;
      content.cache_written = reading.written;
      content.cache_lives_long = reading.lives_long;
    }
    if (key != "content") return;
    if (member.is_text()) {
      content.texts.emplace_back(member.text());
    } else {
      member.each_item([&](JsonNode block) { read_block(block, message); });
    }
  });
  for (ToolCall& call : content.calls) call.message = content.message_id;
  return message;
}

std::string content_text(const Value& content) {
  std::string out = content.text();
  for (const auto& [_, block] : content) {
    if (block["type"].is("text")) out.append(out.empty() ? "" : "\n").append(block["text"].text());
  }
  return out;
}

bool is_machine_prompt(std::string_view text) {
  constexpr auto starts = std::to_array<std::string_view>(
      {"<task-notification", "<teammate-message", "<agent-message", "<cross-session-message",
       "<channel source=", "Another Claude session sent a message:\n"});
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool is_client_text(std::string_view text) {
  constexpr auto tags = std::to_array<std::string_view>(
      {"<command-", "<local-command-", "<bash-", "<ide_", "<system-reminder"});
  return is_machine_prompt(text) ||
         std::ranges::any_of(tags, [&](std::string_view tag) { return text.starts_with(tag); });
}

}  // namespace canary::claude
