// Splitting, repair, and all that follows from a transcript's lines.
#include "claude/conversation.hpp"
#include "claude/progress.hpp"
#include "claude/reader.hpp"
#include "fuzz.hpp"

using namespace canary;

void fuzz(std::string_view input) {
  const auto file = os::File::open(scratch_file(input));
  if (!file) std::abort();
  claude::Reader reader(*file, 0);
  claude::Conversation conversation;
  claude::Progress progress;
  while (claude::Line* line = reader.next()) {
    conversation.read(std::move(*line), false, [&](Value event) {
      progress.read(event);
      require(event.null() || parse_json(to_json(event)).has_value());
    });
  }
  require(reader.offset() <= input.size() && claude::find_last_prompt(*file) <= input.size());
  require(text::length(text::clip(text::printable(text::decode(input)), 50)) <= 50);
}
