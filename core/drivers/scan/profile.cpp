#include "drivers/scan/profile.hpp"

namespace canary {

Stretch& Stretch::operator+=(const Stretch& other) {
  turns += other.turns;
  calls += other.calls;
  slips += other.slips;
  errors += other.errors;
  interrupts += other.interrupts;
  return *this;
}

void add_up(Tallies& sum, const Tallies& more) {
  for (const auto& [name, tally] : more) {
    const auto [known, is_new] = sum.emplace(name, tally);
    if (is_new) continue;
    known->second.count += tally.count;
    known->second.tokens += tally.tokens;
    known->second.sessions += tally.sessions;
  }
}

Tally total_of(const Tallies& tallies) {
  Tally total;
  for (const auto& [_, tally] : tallies) {
    total.count += tally.count;
    total.tokens += tally.tokens;
  }
  return total;
}

int64_t Fill::total() const {
  return total_of(sources).tokens + total_of(tools).tokens;
}

void Fill::add(const Fill& other) {
  for (const auto part : {&Fill::sources, &Fill::tools, &Fill::rereads, &Fill::long_reads, &Fill::long_output,
                          &Fill::long_results})
    add_up(this->*part, other.*part);
}

}  // namespace canary
