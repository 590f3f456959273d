#include "engine/outbox.hpp"

#include <algorithm>
#include <map>

#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_letters = 32;
constexpr size_t longest_letter = 10'000;

std::string_view gap_between_letters(Audience audience) {
  return audience == Audience::model ? "\n\n" : audience == Audience::user ? "\n" : "";
}

}  // namespace

void Outbox::put(Audience audience, const std::string& text, int64_t priority) {
  const std::string safe =
      text::clip(audience == Audience::user ? text::printable(text) : text, longest_letter);
  const auto is_same = [&](const Letter& letter) {
    return letter.audience == audience && letter.text == safe;
  };
  if (safe.empty() || std::ranges::any_of(letters_, is_same)) return;
  if (letters_.size() >= most_letters) letters_.erase(letters_.begin());
  letters_.push_back({audience, safe, priority});
}

void Outbox::put_remark(const std::string& text) {
  const auto last = std::find_if(letters_.rbegin(), letters_.rend(),
                                 [](const Letter& letter) { return letter.audience == Audience::user; });
  if (last == letters_.rend() || std::ranges::count(last->text, '\n') != 2) return put(Audience::user, text);
  last->text += " " + text::printable(text);
}

std::string Outbox::take(Audience audience, size_t limit) {
  std::multimap<int64_t, std::string> by_priority;
  for (const Letter& letter : letters_) {
    if (letter.audience == audience) by_priority.emplace(letter.priority, letter.text);
  }
  std::erase_if(letters_, [&](const Letter& letter) { return letter.audience == audience; });

  std::string out;
  for (const auto& [_, letter] : by_priority) {
    const std::string_view gap = out.empty() ? "" : gap_between_letters(audience);
    const size_t used = text::length(out) + gap.size();
    if (used < limit) out.append(gap).append(text::clip(letter, limit - used));
  }
  return out;
}

bool Outbox::has(Audience audience) const {
  return std::ranges::find(letters_, audience, &Letter::audience) != letters_.end();
}

}  // namespace canary
