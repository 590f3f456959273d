#include "clients/gemini/chat.hpp"

#include <array>

#include "clients/files.hpp"
#include "clients/gemini/tools.hpp"
#include "model/id.hpp"
#include "os/files.hpp"
#include "util/json.hpp"

namespace canary::gemini {
namespace {

constexpr size_t tail_size = size_t{128} * 1024;
constexpr int64_t moment = 10'000;   // It counts milliseconds.
constexpr size_t short_id_size = 8;  // A chat's name ends in this much of its id.

// It gives the calls of the model's latest message that has any.
Value latest_calls(const std::string& chat) {
  const std::string tail = tail_of(chat, tail_size);
  const size_t key = tail.rfind(R"("toolCalls":)");
  if (key == std::string::npos) return {};
  const size_t start = tail.rfind('\n', key) + 1;
  constexpr std::array<std::string_view, 1> keys{"toolCalls"};
  const std::string_view line = std::string_view(tail).substr(start, tail.find('\n', key) - start);
  return parse_json(line, keys).value_or(Value())["toolCalls"];
}

std::string id_among(const Value& calls, const Value& tool, const Value& input) {
  for (const auto& [_, call] : calls) {
    if (call["result"].null() && call["name"] == tool && call["args"] == input) return call["id"].text();
  }
  return "";
}

}  // namespace

std::optional<std::string> identify(const std::string& path, const Value& first) {
  const std::string& id = first["sessionId"].text();
  if (first["projectHash"].is_text()) return is_id(id) && !first["kind"].is("subagent") ? id : "";
  // The file may be an excerpt, or so new that its first line is not whole.
  const bool is_unwritten = first.null() && os::name_of(os::parent_of(path)) == "chats";
  const bool is_message = first["id"].is_text() && !first["content"].null() &&
                          text::is_among(first["type"].text(), "user gemini info");
  if (is_unwritten || is_message || first["$set"].is_table()) return "";
  return std::nullopt;
}

std::string resumed_chat(const std::string& named, const std::string& session_id) {
  const std::string ending = "-" + session_id.substr(0, short_id_size) + ".jsonl";
  for (const std::string& path : os::list_folder(os::parent_of(named))) {
    if (path.ends_with(ending) && os::name_of(path) != os::name_of(named)) return path;
  }
  return named;
}

// Only Gemini's screen keeps a list of past prompts, for the arrow keys. It adds to that before a hook runs.
bool has_just_typed(const Value& payload) {
  const std::string folder =
      os::parent_of(os::parent_of(pathname::normal(payload["transcript_path"].text())));
  // In a folder that is laid out in another way, a missing list would switch the canaries off in silence.
  if (!os::file_info(folder + "/.project_root")) return true;
  const std::string tail = tail_of(folder + "/logs.json", os::megabyte);
  const size_t start = std::min(tail.rfind(R"("sessionId":)"), tail.size());
  const Value latest = parse_json("[{" + tail.substr(start)).value_or(Value()).at(0);
  const int64_t age =
      text::parse_time(payload["timestamp"].text()) - text::parse_time(latest["timestamp"].text());
  const bool has_left = latest["message"].is("/quit") || latest["message"].is("/exit");
  return latest["sessionId"] == payload["session_id"] && age < moment && !has_left;
}

Caller find_caller(const std::string& chat, const std::string& session_id, const Value& tool,
                   const Value& input) {
  const Value calls = latest_calls(chat);
  Caller caller{.chat = chat, .call_id = id_among(calls, tool, input)};
  if (!caller.call_id.empty() || tool.is(agent_tool)) return caller;
  for (const auto& [_, call] : calls)
    caller.may_be_subagent = caller.may_be_subagent || (call["name"].is(agent_tool) && call["result"].null());
  if (!caller.may_be_subagent) return caller;

  for (const std::string& own : os::list_folder(os::parent_of(chat) + "/" + session_id)) {
    const std::string id = id_among(latest_calls(own), tool, input);
    if (!id.empty() && is_id(os::stem_of(own))) return {own, os::stem_of(own), id};
  }
  return caller;
}

}  // namespace canary::gemini
