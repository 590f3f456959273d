#include "clients/claude/chain.hpp"

#include <algorithm>
#include <charconv>

namespace canary::claude {
namespace {

// Memory is bounded: the oldest lines are forgotten a batch at a time.
constexpr size_t batch_size = 64;
constexpr size_t batches = 8;

}  // namespace

bool Chain::remembers(int64_t uuid) const {
  return uuid != 0 && std::find(recent_.rbegin(), recent_.rend(), uuid) != recent_.rend();
}

bool Chain::looks_old(int64_t time) const {
  if (time == 0 || time > horizon_) return false;
  // Once the clock has gone back, new lines are behind the horizon too. They go on from the last new line.
  const bool goes_on = last_time_ != 0 && time >= last_time_;
  return repeating_ || (time < horizon_ && !goes_on);
}

Chain::Fit Chain::add(const Link& link) {
  if (link.uuid == 0) return Fit::next;
  const bool follows_last = !recent_.empty() && recent_.back() == link.parent;
  const bool known_parent = follows_last || remembers(link.parent);
  // Times also go backwards, so age decides only for a line with no link to what is remembered.
  repeating_ = remembers(link.uuid) || (!known_parent && looks_old(link.time));
  if (repeating_) return Fit::repeat;
  if (link.time != 0) last_time_ = link.time;

  if (recent_.size() % batch_size == 0 || times_.empty()) times_.push_back(0);
  times_.back() = std::max(times_.back(), link.time);
  recent_.push_back(link.uuid);
  if (times_.size() > batches && recent_.size() > batch_size) {
    horizon_ = times_.front();
    times_.erase(times_.begin());
    recent_.erase(recent_.begin(), recent_.begin() + batch_size);
  }
  return known_parent && !follows_last ? Fit::branch : Fit::next;
}

Value Chain::Numbers::save() const {
  std::string text;
  for (const int64_t number : *this) text += std::to_string(number) + ' ';
  return text;
}

void Chain::Numbers::load(const Value& stored) {
  const std::string& text = stored.text();
  for (size_t start = 0, space = 0; (space = text.find(' ', start)) != std::string::npos; start = space + 1)
    std::from_chars(&text[start], &text[space], emplace_back());
}

}  // namespace canary::claude
