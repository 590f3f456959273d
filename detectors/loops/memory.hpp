// What the loops detector remembers about tool calls. Sessions outlive an upgrade, so the fingerprints must
// never change.
#pragma once

#include <canary/sdk.hpp>

namespace loops {

// A step is a call together with its result.
struct Step {
  int64_t call_and_result = 0;
  int64_t error = 0;  // Steps that failed in the same way share this. It is 0 if the call succeeded.
  int64_t batch = 0;  // Calls that the model made in one message share this. It is 0 if that is unknown.
  bool reported = false;
  bool passed =
      false;  // It is a check that passed. That is found out only when the step has come often enough.

  int64_t aim = 0;  // Steps that try the same sort of thing share this.

  CANARY_FIELDS(call_and_result, error, batch, reported, passed, aim)
};

inline int64_t combine(int64_t first, int64_t second) {
  const auto bytes = std::bit_cast<std::array<char, 16>>(std::array{first, second});
  return canary::text::fingerprint({bytes.data(), bytes.size()});
}

// The call counts as eight letters of six bits each.
inline int64_t print_of_step(int64_t call, int64_t result) {
  std::array<char, 8> letters{};
  for (size_t i = 0; i < letters.size(); ++i)
    letters.at(i) = static_cast<char>('0' + ((call >> (6 * i)) & 63));
  return combine(std::bit_cast<int64_t>(letters), result);
}

// Releases 0.1 and 0.2 stored three fingerprints in such letters and then a flag, with the latest step first.
inline std::vector<Step> steps_stored_by_0_2(std::string_view stored) {
  const auto number_at = [&](size_t start) {
    int64_t number = 0;
    for (size_t i = 0; i < 8; ++i) number |= static_cast<int64_t>((stored[start + i] - '0') & 63) << (6 * i);
    return number;
  };
  std::vector<Step> steps;
  for (; stored.size() >= 25; stored.remove_prefix(25))
    steps.insert(steps.begin(),
                 {number_at(0), number_at(8), number_at(16), stored[24] == 'y', stored[24] == 'p'});
  return steps;
}

}  // namespace loops
