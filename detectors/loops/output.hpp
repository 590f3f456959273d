// This reads the output of a command: what in it changes by itself, and whether it tells of success.
#pragma once

#include <canary/sdk.hpp>

namespace loops {

namespace text = canary::text;

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// Returns the length of the word at the start of a text. "1.5s" and "12:00:01" are one word each.
inline size_t word_length(std::string_view rest) {
  const auto joins_digits = [&](size_t at) {
    return (rest[at] == '.' || rest[at] == ':' || rest[at] == ',') && at > 0 && is_digit(rest[at - 1]) &&
           at + 1 < rest.size() && is_digit(rest[at + 1]);
  };
  size_t length = 0;
  while (length < rest.size() && (text::is_word(rest[length]) || joins_digits(length))) ++length;
  return length;
}

// Returns the length of the duration at the start of a text, such as "1.5s" or "20 ms", or 0.
inline size_t duration_length(std::string_view rest) {
  constexpr auto units =
      std::to_array<std::string_view>({"ns", "us", "µs", "ms", "s", "sec", "secs", "second", "seconds", "m",
                                       "min", "minute", "minutes", "h"});
  size_t start = rest.find_first_not_of("0123456789.,");
  if (!is_digit(rest.front()) || start == std::string_view::npos) return 0;
  if (rest[start] == ' ') ++start;
  for (const std::string_view unit : units) {
    if (!rest.substr(start).starts_with(unit)) continue;
    const size_t end = start + unit.size();
    if (end == rest.size() || !text::is_word(rest[end])) return end;
    // "1m30s" goes on.
    if (is_digit(rest[end]) && rest[word_length(rest) - 1] == 's') return word_length(rest);
  }
  return 0;
}

// Tells whether a word that has a digit is a time of day, an address or a long id.
inline bool looks_random(std::string_view word) {
  const auto digits = static_cast<size_t>(std::ranges::count_if(word, is_digit));
  const auto colons = std::ranges::count(word, ':');
  if (colons > 0) return (colons > 1 && digits >= 5) || text::contains(word.substr(word.find(':')), ".");
  if (word.starts_with("0x")) return word.size() >= 8;
  const bool is_hex = word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  // A name such as "base64" changes between letters and digits less often than an id does.
  size_t changes = 0;
  for (size_t at = 1; at < word.size(); ++at)
    changes += is_digit(word[at]) != is_digit(word[at - 1]) ? 1U : 0U;
  const bool is_mixed = changes >= 4 && word.size() >= 8 && !text::contains(word, ".");
  return digits >= 9 || is_mixed || (is_hex && word.size() >= 7 && digits < word.size());
}

// Returns the length of what changes by itself at the start of `rest`, or 0. `word` is its first word.
inline size_t noise_length(std::string_view before, std::string_view word, std::string_view rest) {
  // Any number after one of these is noise. Rust writes `thread 'name' (1234) panicked`.
  constexpr auto labels = std::to_array<std::string_view>(
      {"duration_ms ", "duration_ms: ", "seed ", "seed: ", "Seed: ", "seed=", "pid ", "pid=", "PID ",
       "(node:", "goroutine ", "pytest-", "' (", "Memory: "});
  constexpr size_t uuid_length = 36;
  if (word.size() == 8 && rest.size() >= uuid_length && rest[8] == '-' && rest[13] == '-' &&
      rest[18] == '-' && rest[23] == '-')
    return uuid_length;
  // Python and mktemp make names such as "tmpk3j_a9x1" and "tmp.Zx81LmQp0a".
  if (word.starts_with("tmp") && before.ends_with('/')) {
    const size_t length = std::min(rest.find_first_of("/ \n'\":", 3), rest.size());
    if (length >= 11) return length;
  }
  if (std::ranges::none_of(word, is_digit)) return 0;
  if (const size_t length = duration_length(rest)) return length;
  const auto is_label = [&](std::string_view label) { return before.ends_with(label); };
  return looks_random(word) || std::ranges::any_of(labels, is_label) ? word.size() : 0;
}

// A client says where it has put a slow command or a long output, under a name that is new each time.
inline std::string without_references(std::string_view output) {
  constexpr auto labels = std::to_array<std::string_view>({"saved to: ", "written to: ", "ID: "});
  std::string rest(output);
  for (const std::string_view label : labels) {
    const size_t at = output.substr(0, 300).find(label);
    if (at == std::string_view::npos) continue;
    const std::string_view name = output.substr(at + label.size());
    const size_t length = label == "ID: " ? word_length(name) : name.find('\n');
    if (length >= 6) rest = text::replace(rest, name.substr(0, length), "#");
  }
  return rest;
}

// Returns an output with "#" in place of each duration, timestamp and random id.
inline std::string without_noise(std::string_view output) {
  const std::string copy = without_references(text::without_colours(output));
  const std::string_view whole = copy;
  std::string steady;
  size_t copied = 0;
  const auto replace = [&](size_t at, size_t length, std::string_view with) {
    steady.append(whole.substr(copied, at - copied)).append(with);
    return copied = at + length;
  };
  for (size_t at = 0; at < whole.size();) {
    if (text::is_word(whole[at])) {
      const size_t word = word_length(whole.substr(at));
      const size_t noise = noise_length(whole.substr(0, at), whole.substr(at, word), whole.substr(at));
      at = noise > 0 ? replace(at, noise, "#") : at + word;
    } else {
      // pytest pads its lines to a width, so a longer duration leaves less padding.
      const bool pads = whole[at] == '=' && at > 0 && whole[at - 1] == '=';
      at = pads ? replace(at, 1, "") : at + 1;
    }
  }
  return steady.append(whole.substr(copied));
}

// A pipe hides an exit status, so the words must tell. Those in a file or a diff tell nothing.
inline bool hints_at_trouble(const canary::typed::Event& result) {
  constexpr size_t last_lines = 1000;
  const std::string_view output = result.text();
  if (result.timed_out() || result.truncated()) return true;
  const std::string_view end = output.substr(output.size() - std::min(output.size(), last_lines));
  if (!text::contains_one_of(end, "fail|Fail|FAIL|rror|ERR|Exception|denied|refused|not found")) return false;
  return output.size() <= last_lines ||
         std::ranges::any_of(text::split(result.as_bash(), ";&|\n"), [](std::string_view command) {
           const std::string_view program = text::trim(command).substr(0, text::trim(command).find(' '));
           return program.size() > 1 && !canary::typed::has_role(program, "handles_files");
         });
}

inline bool speaks_of_success(std::string_view output) {
  return canary::matches(R"((?i)\b(?:passed|succeeded|success(?:ful(?:ly)?)?)\b|\Aok\s*\z)", output);
}

inline bool speaks_of_trouble(std::string_view output) {
  return canary::matches(R"((?i)(?<!\b0 |\bno )\b(?:fail|error)(?![a-z]*:? +0\b))", output);
}

}  // namespace loops
