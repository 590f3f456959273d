#include "claude/chain.hpp"

#include <algorithm>

namespace canary::claude {
namespace {

constexpr size_t batch_size = 64;  // lines are forgotten a batch at a time
constexpr size_t batches = 8;

}  // namespace

bool Chain::remembers(int64_t uuid) {
  const auto bit = [&](int64_t known) { return sieve_[static_cast<size_t>(known) % sieve_.size()]; };
  for (; sieved_ < recent_.size(); ++sieved_) bit(recent_[sieved_]) = true;
  return uuid != 0 && bit(uuid) && std::find(recent_.rbegin(), recent_.rend(), uuid) != recent_.rend();
}

Chain::Link Chain::add(const Line& line) {
  if (line.uuid == 0) return Link::next;
  const bool follows_last = !recent_.empty() && recent_.back() == line.parent;
  const bool known_parent = follows_last || remembers(line.parent);
  // Times also go backwards, so age decides only for a line with no link to what is remembered.
  const bool old = line.time != 0 && (line.time < horizon_ || (line.time == horizon_ && repeating_));
  repeating_ = remembers(line.uuid) || (old && !known_parent);
  if (repeating_) return Link::repeat;

  if (recent_.size() % batch_size == 0 || times_.empty()) times_.push_back(0);
  times_.back() = std::max(times_.back(), line.time);
  recent_.push_back(line.uuid);
  if (times_.size() > batches && recent_.size() > batch_size) {
    horizon_ = times_.front();
    times_.erase(times_.begin());
    recent_.erase(recent_.begin(), recent_.begin() + batch_size);
    sieve_.reset();
    sieved_ = 0;
  }
  return known_parent && !follows_last ? Link::branch : Link::next;
}

}  // namespace canary::claude
