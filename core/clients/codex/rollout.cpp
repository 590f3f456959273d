#include "clients/codex/rollout.hpp"

#include "clients/codex/settings.hpp"
#include "model/id.hpp"
#include "os/files.hpp"
#include "shell/words.hpp"
#include "util/json.hpp"

namespace canary::codex {
namespace {

constexpr size_t start_size = 2048;
constexpr size_t tail_size = size_t{256} * 1024;

// It gives the first text with this key, in JSON that may be cut short.
std::string text_of(std::string_view key, std::string_view json) {
  const std::string name = text::format("\"{}\":", key);
  const size_t at = json.find(name);
  if (at == std::string_view::npos) return "";
  const size_t start = json.find_first_not_of(' ', at + name.size());
  if (start == std::string_view::npos || json[start] != '"') return "";
  size_t end = start + 1;
  while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2U : 1U;
  const std::string_view written = json.substr(start + 1, end - start - 1);
  if (!text::contains(written, "\\")) return std::string(written);
  return parse_json(text::format("[\"{}\"]", written)).value_or(Value()).at(0).text();
}

std::string_view from_last(std::string_view mark, std::string_view text) {
  return text.substr(std::min(text.rfind(mark), text.size()));
}

}  // namespace

std::optional<std::string> identify(const std::string& path, const Value& first) {
  const std::string& type = first["type"].text();
  if (type == "session_meta") {
    const std::string& id = first["payload"]["id"].text();
    return is_id(id) && first["payload"]["source"]["subagent"].null() ? id : "";
  }
  // The file may be an excerpt, or so new that its first line is not whole.
  const bool is_unwritten = first.null() && os::name_of(path).starts_with("rollout-");
  if (is_unwritten || text::is_among(type, "event_msg response_item turn_context")) return "";
  return std::nullopt;
}

std::string title_of(const std::string& session_id) {
  const std::string index = text_if_readable(home() + "/session_index.jsonl");
  const std::string_view latest = from_last(text::format("\"{}\"", session_id), index);
  return text_of("thread_name", latest.substr(0, latest.find('\n')));
}

bool is_program(std::string_view originator, std::string_view source) {
  return originator == "codex_exec" || source == "exec" || source == "mcp";
}

Setting setting_of(const std::string& transcript, const std::string& cwd) try {
  // Only a program's session, or a side conversation, has no transcript.
  if (transcript.empty()) return {cwd, true};
  const auto file = os::File::open(transcript);
  if (!file) return {cwd};
  const std::string start = file->read_at(0, start_size);
  Setting first{pathname::normal(text_of("cwd", start)),
                is_program(text_of("originator", start), text_of("source", start))};
  if (first.folder == cwd && !first.headless) return first;

  // The session may have been resumed in another folder, or by a person.
  const std::string tail = tail_of(transcript, tail_size);
  const std::string folder = pathname::normal(text_of("cwd", from_last(R"("type":"turn_context")", tail)));
  const bool by_person = text_of("turn_trigger", from_last(R"("turn_trigger":)", tail)) == "user";
  if (first.folder.empty()) first.folder = cwd;
  return {folder.empty() ? first.folder : folder, first.headless && !by_person};
} catch (const std::runtime_error&) {
  return {cwd};  // The session logs why the file cannot be read.
}

}  // namespace canary::codex
