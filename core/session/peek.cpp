#include "session/peek.hpp"

#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary {

uint64_t find_tail(const Client& client, const os::File& file, uint64_t from, const std::string& agent,
                   uint64_t end) {
  const uint64_t size = std::min(file.size(), end);
  for (const uint64_t length : {os::megabyte, 8 * os::megabyte, line_limit + 8 * os::megabyte}) {
    if (size <= from + length) return from;
    // This is the middle of a line, whose rest reads as one unreadable line.
    const uint64_t start = size - length;
    const auto decoder = client.decoder(agent, {});
    Reader reader(file, start, *decoder, size);
    while (const auto line = reader.next()) {
      const auto* output = line->find<ModelOutput>();
      const bool shows_size =
          (output != nullptr && output->tokens > 0) || line->find<CompactionMark>() != nullptr;
      if (line->agent == agent && shows_size) return start;
    }
  }
  return size - os::megabyte;
}

uint64_t find_last_prompt(const Client& client, const os::File& file) {
  uint64_t found = file.size();
  const auto decoder = client.decoder("", {});
  Reader reader(file, find_tail(client, file, 0, ""), *decoder);
  for (uint64_t start = reader.offset(); const auto line = reader.next(); start = reader.offset()) {
    const auto* prompt = line->find<Prompt>();
    if (line->agent.empty() && prompt != nullptr && !prompt->mid_turn && prompt->origin == Origin::person)
      found = start;
  }
  return found;
}

std::optional<Line> opening_line(const Client& client, const os::File& file) {
  const auto decoder = client.decoder("", {});
  Reader reader(file, 0, *decoder);
  std::optional<Line> first;
  while (auto line = reader.next()) {
    if (!line->cwd.empty()) return line;
    if (!first) first = std::move(line);
    if (reader.offset() >= 4 * os::megabyte) break;
  }
  return first;
}

std::string last_output(const Client& client, const os::File& file) {
  std::string text;
  std::string message_id;
  const auto decoder = client.decoder("", {});
  Reader reader(file, find_tail(client, file, 0, ""), *decoder);
  while (const auto line = reader.next()) {
    const auto* output = line->find<ModelOutput>();
    if (output == nullptr || !line->agent.empty() || output->texts.empty()) continue;
    if (output->message_id.empty() || output->message_id != message_id) text.clear();
    message_id = output->message_id;
    for (const auto& block : output->texts) text.append(text.empty() ? "" : "\n\n").append(block);
  }
  return text;
}

bool has_turn_since(const Client& client, const os::File& file, uint64_t from, int64_t time) {
  const uint64_t size = file.size();
  if (size <= from) return false;
  const auto decoder = client.decoder("", {});
  Reader reader(file, std::max(from, size - std::min<uint64_t>(size, os::megabyte)), *decoder);
  for (bool replied = false; const auto line = reader.next();) {
    if (replied && (line->find<TurnEnd>() != nullptr || line->find<Prompt>() != nullptr)) return true;
    const auto* output = line->find<ModelOutput>();
    if (line->agent.empty() && output != nullptr && output->stop_reason == "end_turn" && line->time > time)
      replied = true;
  }
  return false;
}

std::vector<std::string> transcripts_named(const std::string& part, const std::string& folder) {
  std::vector<std::string> files = os::files_below(folder);
  std::erase_if(files, [&](const std::string& file) {
    return !file.ends_with(".jsonl") || !text::contains(os::name_of(file), part);
  });
  return files;
}

}  // namespace canary
