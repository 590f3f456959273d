#include "drivers/payload.hpp"

#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

// It tells whether any text was too long.
bool shorten_texts(Value& value) {
  bool shortened = value.text().size() > longest_text;
  if (shortened) value = text::within_bytes(value.text(), longest_text);
  for (size_t i = 0; i < value.size(); ++i) shortened = shorten_texts(value.member(i).value) || shortened;
  return shortened;
}

// Every client names the session, the hook and the tool before the parts that can be large.
std::optional<Value> heading_of(std::string_view payload) {
  const std::string_view start = payload.substr(0, 64'000);
  const size_t end = std::min(start.find("\"tool_input\""), start.find("\"tool_calls\""));
  return end == std::string_view::npos ? std::nullopt
                                       : parse_json(std::string(start.substr(0, end)) + "\"\":0}");
}

void mark_as_truncated(HookRequest& request) {
  auto* before = request.moment ? std::get_if<BeforeTool>(&request.moment->body) : nullptr;
  if (before == nullptr) return;
  before->call.truncated = true;
  // A patch names its files in the text that was lost.
  if (before->call.input["patch"].null() && !before->call.target.empty()) return;
  ToolCall unknown_write;
  unknown_write.tool = before->call.tool;
  unknown_write.action = ToolAction::write;
  unknown_write.truncated = true;
  request.further_moments.push_back({BeforeTool{std::move(unknown_write)}});
}

}  // namespace

std::optional<HookRequest> read_payload(const Client& client, std::string_view payload) {
  std::optional<Value> json = payload.size() > payload_limit ? std::nullopt : parse_json(payload);
  const bool is_whole = json && !shorten_texts(*json);
  if (!json) json = heading_of(payload);
  if (!json && payload.size() > payload_limit)
    throw std::runtime_error("its input is over the limit of 16 MB");
  if (!json) throw std::runtime_error("its input is not valid JSON, or came too slowly");
  auto request = client.read_hook(*json);
  if (request && !is_whole) mark_as_truncated(*request);
  return request;
}

}  // namespace canary
