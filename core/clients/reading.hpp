// Several clients need these to read a payload or a transcript.
#pragma once

#include "model/event.hpp"
#include "model/record.hpp"

namespace canary {

// It gives a count of tokens, or 0 for one that is corrupt.
int64_t figure(const Value& value);

// It gives what is between the first `start` and the last `end`, or "" if there is no `start`.
std::string_view between(std::string_view start, std::string_view end, std::string_view text);

// It gives any other text than a file's URL as it is.
std::string path_of_url(std::string_view url);

// It gives the words after a slash command, if the prompt is that command.
std::optional<std::string> words_after(std::string_view command, const BeforePrompt* prompt);

// A client names the place that a rewind goes back to, and this counts the prompts that are lost by that.
class PromptPlaces {
 public:
  void note(int64_t place, const std::vector<Record>& records);
  int64_t take_back(int64_t place);  // It gives 0 unless a prompt was at this place.

 private:
  std::vector<int64_t> places_;
};

ToolResult result_of(std::string text, bool error);

// Detectors expect a failed command to read as it does in Claude Code.
ToolResult command_result(std::string_view output, int64_t exit_code);

}  // namespace canary
