// Splitting, repair, and all that follows from a transcript's lines.
#include "clients/registry.hpp"
#include "fuzz.hpp"
#include "model/abi.hpp"
#include "session/conversation.hpp"
#include "session/peek.hpp"
#include "session/progress.hpp"
#include "util/encoding.hpp"

using namespace canary;

void fuzz(std::string_view input) {
  const auto file = os::File::open(scratch_file(input));
  if (!file) std::abort();
  const auto decoder = default_client().decoder("", {});
  Reader reader(*file, 0, *decoder);
  Conversation conversation;
  Progress progress;
  while (auto line = reader.next()) {
    conversation.read(std::move(*line), false, [&](Event event) {
      conversation.follow(event);
      progress.follow(event);
      require(parse_json(to_json(to_abi(event))).has_value());
    });
  }
  require(reader.offset() <= input.size() && find_last_prompt(default_client(), *file) <= input.size());
  require(text::length(text::clip(text::printable(as_text(std::string(input))), 50)) <= 50);
}
