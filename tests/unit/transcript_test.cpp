#include <random>

#include "clients/registry.hpp"
#include "model/abi.hpp"
#include "session/conversation.hpp"
#include "session/reader.hpp"
#include "testing.hpp"
#include "util/fields.hpp"

using namespace canary;

namespace {

// Reads `bytes` as they arrive in pieces, storing and loading all state between pieces, as hooks do.
std::vector<std::string> events_of(std::string_view bytes, const std::function<size_t()>& next_piece) {
  const Scratch scratch;
  const std::string path = scratch.write("t.jsonl", "");
  std::vector<std::string> events;
  const auto emit = [&](const Event& event) { events.push_back(to_json(to_abi(event))); };
  std::string stored = "{}";
  for (uint64_t offset = 0; !bytes.empty();) {
    const auto piece = bytes.substr(0, next_piece());
    os::append_file(path, piece);
    bytes.remove_prefix(piece.size());
    auto conversation = from_value<Conversation>(json(stored));
    const auto decoder = default_client().decoder("", conversation.decoder);
    if (const auto file = os::File::open(path)) {
      Reader reader(*file, offset, *decoder);
      while (auto line = reader.next()) conversation.read(std::move(*line), false, emit);
      offset = reader.offset();
    }
    if (const auto reply = bytes.empty() ? conversation.turn.close() : std::nullopt) emit(*reply);
    conversation.decoder = decoder->save();
    stored = to_json(to_value(conversation));
  }
  return events;
}

std::vector<std::string> events_of(std::string_view bytes) {
  return events_of(bytes, [] { return std::string::npos; });
}

std::string recording(const std::string& name) {
  return contents(text::format("{}/transcripts/{}.jsonl", RECORDINGS, name));
}

// The text of each reply, after the flags that it has.
std::vector<std::string> replies_in(const std::string& name) {
  std::vector<std::string> replies;
  for (const auto& text : events_of(recording(name))) {
    const Value event = json(text);
    if (!event["kind"].is("reply")) continue;
    std::string flags;
    for (const char* flag : {"tool_call", "api_error", "interrupted"}) {
      if (event[flag].flag()) flags += text::format("[{}]", flag);
    }
    replies.push_back(flags + event["text"].text());
  }
  return replies;
}

std::string chained_prompts(int from, int to) {
  std::string out;
  for (int i = from; i < to; ++i) {
    const std::string time = os::local_time(int64_t{i / 3} * 1000, "%Y-%m-%dT%H:%M:%S.000Z");
    out += text::format(
        "{{\"type\":\"user\",\"uuid\":\"u{}\",\"parentUuid\":\"u{}\",\"timestamp\":\"{}\",\"message\":{{"
        "\"content\":\"hi\"}}}}\n",
        i, i - 1, time);
  }
  return out;
}

using Texts = std::vector<std::string>;

}  // namespace

TEST_CASE("a reply is the last message of its turn, with its blocks and pieces joined") {
  CHECK(replies_in("plain") ==
        Texts{"/// Hello. TOKEN-7f3a", "/// Part one.\n\nPart two. TOKEN-7f3a", "I forgot the rule."});
  CHECK(replies_in("tools") == Texts{"The check fails."});
  CHECK(replies_in("errors") == Texts{"One.", "[api_error]", "This reply is cut in the middle.", "No.",
                                      "Something else.", "[api_error]"});
  CHECK(replies_in("interrupt") == Texts{"One.", "[interrupted]Half a thought", "[tool_call][interrupted]",
                                         "Both done.", "Abandoned.", "Kept."});
}

TEST_CASE("a transcript gives the same events in pieces of any size") {
  std::mt19937 random(2);
  for (const char* name :
       {"plain", "tools", "errors", "interrupt", "subagent", "compact-auto", "compact-manual"}) {
    CAPTURE(name);
    const auto whole = events_of(recording(name));
    CHECK(whole.size() > 5);
    for (const size_t largest : {300U, 3000U, 20'000U}) {
      CHECK(events_of(recording(name), [&] { return random() % largest + 1; }) == whole);
    }
  }
}

TEST_CASE("history that is written again counts once, however long it is") {
  for (const int length : {5, 511, 513, 3000}) {
    CAPTURE(length);
    const std::string history = chained_prompts(10, 10 + length);
    const auto events =
        events_of(text::format("{}{}{}", history, history, chained_prompts(10 + length, 12 + length)));
    CHECK(events.size() == static_cast<size_t>(length) + 2);
  }
}

TEST_CASE("a clock that is set back loses no line") {
  const std::string late = text::replace(chained_prompts(10, 1000), "1970", "2030");
  CHECK(events_of(late + chained_prompts(1000, 1005)).size() == 995);
}

TEST_CASE("a bad line costs only itself") {
  const std::string good = R"({"type":"user","message":{"content":"hi"}})";
  CHECK(events_of(text::format("\uFEFF{}\r\n{{\"type\":\"us\n\n[1]\n\xFF\n{}\n{{\"type\"", good, good))
            .size() == 2);
}

TEST_CASE("a line stays whole while a plugin reads other JSON") {
  const auto decoder = default_client().decoder("", {});
  const Line line =
      decoder->decode(R"({"type":"assistant","cwd":"/a","message":{"model":"m","content":"hi"}})")
          .value_or(Line());
  json(R"({"pins":["what would overwrite it"]})");
  const auto& output = std::get<ModelOutput>(line.records.at(0));
  CHECK(line.cwd + output.model + output.texts.at(0) == "/amhi");
}

TEST_CASE("a line has nothing of the one before") {
  const auto events = events_of(
      R"({"type":"assistant","isSidechain":true,"message":{"content":[{"type":"tool_use","id":"1"}]}})"
      "\n"
      R"({"type":"progress","message":{"content":[{"type":"tool_use","id":"2"}]}})"
      "\n"
      R"({"type":"user","isMeta":true,"message":{"content":"torn"},)"
      "\n"
      R"({"type":"user","message":{"content":"hi"}})"
      "\n");
  REQUIRE(events.size() == 3);  // the call, the reply that held it, and the prompt
  CHECK(json(events.back())["text"].text() == "hi");
}

TEST_CASE("a result's text and fingerprint are its own, however long the lines around it") {
  const auto result = [](const std::string& content) {
    return R"({"type":"user","message":{"content":[{"type":"tool_result","content":")" + content + "\"}]}}\n";
  };
  const std::string lines = result(R"(a\nb)");
  const auto events = events_of(
      text::format("{}{}{}{}", lines, result(std::string(3 * os::megabyte, 'x')), lines, result(R"(a\nc)")));
  REQUIRE(events.size() == 4);
  CHECK(json(events[0])["text"].text() == "a\nb");
  CHECK(json(events[1])["text"].text().size() == 3 * os::megabyte);
  CHECK(events[2] == events[0]);
  CHECK(json(events[3])["print"] != json(events[0])["print"]);
}

TEST_CASE("a result's text is read with its escapes, and with U+FFFD for half a character") {
  const auto events = events_of(
      R"({"type":"user","message":{"content":[{"type":"tool_result","content":"a\nb \"\u00e9\" \ud83d"}]}})");
  CHECK(json(events.at(0))["text"].text() == "a\nb \"é\" \uFFFD");
}
