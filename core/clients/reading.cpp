#include "clients/reading.hpp"

#include "util/encoding.hpp"
#include "util/strings.hpp"

namespace canary {

int64_t figure(const Value& value) {
  constexpr int64_t most_tokens = 1'000'000'000;
  return value.integer() > 0 && value.integer() <= most_tokens ? value.integer() : 0;
}

std::string_view between(std::string_view start, std::string_view end, std::string_view text) {
  const size_t at = text.find(start);
  if (at == std::string_view::npos) return "";
  text.remove_prefix(at + start.size());
  return text.substr(0, text.rfind(end));
}

std::string path_of_url(std::string_view url) {
  constexpr std::string_view scheme = "file://";
  return url.starts_with(scheme) ? percent_decoded(url.substr(scheme.size())) : std::string(url);
}

std::optional<std::string> words_after(std::string_view command, const BeforePrompt* prompt) {
  const auto typed = prompt != nullptr ? text::trim(prompt->text) : "";
  if (typed.substr(0, typed.find_first_of(" \n")) != command) return std::nullopt;
  return std::string(text::trim(typed.substr(command.size())));
}

void PromptPlaces::note(int64_t place, const std::vector<Record>& records) {
  constexpr size_t most_places = 4096;
  if (places_.size() >= most_places) places_.erase(places_.begin(), places_.begin() + most_places / 2);
  places_.insert(places_.end(), static_cast<size_t>(std::ranges::count_if(records, starts_turn)), place);
}

int64_t PromptPlaces::take_back(int64_t place) {
  const auto first = std::ranges::find(places_, place);
  const int64_t lost = places_.end() - first;
  places_.erase(first, places_.end());
  return lost;
}

ToolResult result_of(std::string text, bool error) {
  ToolResult result;
  result.print = text::fingerprint(text);
  result.text = std::move(text);
  result.error = error;
  return result;
}

ToolResult command_result(std::string_view output, int64_t exit_code) {
  if (exit_code == 0) return result_of(std::string(output), false);
  return result_of(text::format("Exit code {}\n{}", exit_code, output), true);
}

}  // namespace canary
