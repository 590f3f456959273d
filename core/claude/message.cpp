#include "claude/message.hpp"

#include "claude/tools.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

// A figure above this is corrupt, and sums of such figures could overflow.
constexpr int64_t most_tokens = 1'000'000'000;

struct Usage {
  std::string_view type;
  int64_t tokens = 0;
};

Usage read_usage(JsonNode json, bool is_total) {
  Usage usage;
  std::optional<int64_t> last_message;
  bool corrupt = false;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "type") usage.type = member.word();
    if (key == "input_tokens" || key == "cache_read_input_tokens" || key == "cache_creation_input_tokens") {
      const int64_t part = member.integer();
      corrupt = corrupt || part < 0 || part > most_tokens;
      usage.tokens = corrupt ? 0 : usage.tokens + part;
    }
    // The total adds up every request of the turn, an advisor's too; only the last is the context.
    if (key != "iterations" || !is_total) return;
    member.each_item([&](JsonNode item) {
      if (const Usage iteration = read_usage(item, false); iteration.type == "message")
        last_message = iteration.tokens;
    });
  });
  usage.tokens = last_message.value_or(usage.tokens);
  return usage;
}

struct Result {
  Value text = "";
  int64_t print = text::fingerprint("");
};

// Pictures are compressed, so two that differ do so in their size or their end.
int64_t print_of_picture(JsonNode source) {
  std::string_view data;
  source.each_member([&](JsonKey key, JsonNode member) {
    if (key == "data") data = member.word();
  });
  return text::fingerprint(data.substr(data.size() - std::min<size_t>(data.size(), 4096))) ^ std::ssize(data);
}

// Of a string, or of the text blocks of a list.
Result read_result(JsonNode json) {
  // Results are most of a transcript's text, and few are ever read.
  if (json.is_text()) return {Value::escaped(json.word()), text::fingerprint(json.word())};
  std::string written;
  int64_t pictures = 0;
  json.each_item([&](JsonNode block) {
    block.each_member([&](JsonKey key, JsonNode member) {
      if (key == "text" && !written.empty()) written += "\\n";
      if (key == "text") written += member.word();
      if (key == "source") pictures = text::fingerprint(std::to_string(pictures ^ print_of_picture(member)));
    });
  });
  const Value joined = Value::escaped(written);
  return {joined.text(), text::fingerprint(written) ^ pictures};
}

void read_block(JsonNode json, Message& message, Line& line) {
  std::string_view type;
  std::string_view text;
  std::string_view id;
  std::string_view tool;
  Result result;
  Value input;
  bool error = false;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "type") type = member.word();
    if (key == "text") text = member.text();
    if (key == "id" || key == "tool_use_id") id = member.word();
    if (key == "name") tool = member.text();
    if (key == "input") input = member.value();
    if (key == "content") result = read_result(member);
    if (key == "is_error") error = member.flag();
  });

  message.has_image = message.has_image || same(type, "image");
  if (same(type, "text")) line.texts.emplace_back(text);
  if (!same(type, "tool_use") && !same(type, "tool_result")) return;
  Value& event = line.events.emplace_back();
  event.add("kind", same(type, "tool_use") ? std::string_view("tool_call") : "tool_result");
  event.add("id", id);
  if (same(type, "tool_use")) {
    event.add("tool", tool);
    event.add("input", std::move(input));
    describe_call(event);
  } else {
    event.add("error", error);
    event.add("refused", error && did_not_run(result.text.text()));
    event.add("print", result.print);
    event.add("text", std::move(result.text));
  }
}

}  // namespace

[[gnu::noinline, gnu::flatten]] Message read_message(JsonNode json, Line& line) {
  Message message;
  json.each_member([&](JsonKey key, JsonNode member) {
    if (key == "id") message.id = member.word();
    if (key == "model") message.model = member.text();
    if (key == "stop_reason") message.stop_reason = member.word();
    if (key == "usage") message.tokens = read_usage(member, true).tokens;
    if (key != "content") return;
    if (member.is_text()) {
      line.texts.emplace_back(member.text());
    } else {
      member.each_item([&](JsonNode block) { read_block(block, message, line); });
    }
  });
  return message;
}

}  // namespace canary::claude
