// These functions make several texts fit into one limit, so that no text crowds out the others.
#pragma once

#include <canary/sdk/text.hpp>

#include <numeric>
#include <vector>

namespace canary::text {

// A Need describes one of the texts.
struct Need {
  // This is the room that the whole text would take.
  size_t length = 0;
  // A text of twice the weight gets twice the share.
  size_t weight = 1;
};

// Divides `room` by weight. A text that needs less than its share leaves the rest to the others.
inline std::vector<size_t> share_out(const std::vector<Need>& needs, size_t room) {
  std::vector<size_t> modest_first(needs.size());
  std::iota(modest_first.begin(), modest_first.end(), 0);
  std::sort(modest_first.begin(), modest_first.end(), [&](size_t one, size_t other) {
    return needs[one].length * needs[other].weight < needs[other].length * needs[one].weight;
  });
  size_t weights = 0;
  for (const Need& need : needs) weights += need.weight;

  std::vector<size_t> shares(needs.size());
  for (const size_t i : modest_first) {
    shares[i] = std::min(needs[i].length, room * needs[i].weight / std::max<size_t>(weights, 1));
    room -= shares[i];
    weights -= needs[i].weight;
  }
  return shares;
}

// Returns the end of a text, with a length() of at most `limit`.
inline std::string_view tail(std::string_view text, size_t limit) {
  for (size_t units = length(text); units > limit;) units -= take_units(text);
  return text;
}

// Writes a bulleted list of at most `room`. It shortens long items first, and then leaves out the last ones.
inline std::string bullets(const std::vector<std::string>& items, size_t room = SIZE_MAX / 2) {
  constexpr size_t shortest = 200;
  constexpr size_t room_for_count = 24;
  std::vector<std::string> lines;
  std::vector<Need> needs;
  size_t needed = 0;
  for (const std::string& item : items) {
    lines.push_back((lines.empty() ? "- " : "\n- ") + replace(item, "\n", "\n  "));
    needs.push_back({length(lines.back())});
    needed += needs.back().length;
  }
  if (needed > room) room -= std::min(room, room_for_count);

  const std::vector<size_t> shares = share_out(needs, room);
  std::string out;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string line = clip(lines[i], std::max(shares[i], shortest));
    if (length(line) > room)
      return out + (i == 0 ? "(" : "\n(and ") + std::to_string(lines.size() - i) + " more)";
    room -= length(line);
    out += line;
  }
  return out;
}

}  // namespace canary::text
