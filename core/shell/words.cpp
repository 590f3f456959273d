#include "shell/words.hpp"

#include <bitset>
#include <canary/sdk/text.hpp>

#include "util/pathname.hpp"

namespace canary::shell {
namespace {

// It tells whether `word` is in the text with no letter or digit on either side.
bool has_whole(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !text::is_word(text[at - 1])) && (end == text.size() || !text::is_word(text[end])))
      return true;
  }
  return false;
}

// It has a bit for the first two signs of each word of a line, which spares most names the search.
using Openings = std::bitset<4096>;

size_t opening_of(std::string_view word) {
  return static_cast<size_t>(word[0] & 63) << 6U | static_cast<size_t>(word[1] & 63);
}

Openings openings_in(std::string_view text) {
  Openings openings;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    if (at == 0 || !text::is_word(text[at - 1])) openings.set(opening_of(text.substr(at)));
  }
  return openings;
}

std::string without_quoting(std::string_view line) {
  std::string bare(line);
  size_t size = 0;
  char before = 0;
  for (const char c : line) {
    if (c != '\'' && c != '"' && c != '\\' && (c != '\n' || before != '\\')) bare[size++] = c;
    before = c;
  }
  bare.resize(size);
  return bare;
}

}  // namespace

std::string_view base_name(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  return path.substr(path.rfind('/') + 1);
}

std::string program_name(std::string_view path) {
  if (!pathname::on_windows) return std::string(base_name(path));
  return std::string(pathname::without_program_ending(base_name(pathname::normal(path))));
}

bool looks_like_name(std::string_view word) {
  const auto fits = [](char c) {
    return text::is_word(c) || static_cast<unsigned char>(c) > 127 || text::contains("-_.:+", {&c, 1});
  };
  return !word.empty() && std::ranges::all_of(word, fits);
}

bool is_assignment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return !name.empty() && name.size() < word.size() &&
         std::ranges::all_of(name, [](char c) { return text::is_word(c) || c == '_'; });
}

std::vector<std::string> expand_braces(const std::string& word) {
  constexpr size_t most_bytes = 2048;
  std::vector<std::string> words{word};
  for (size_t i = 0; i < words.size();) {
    const size_t close = words[i].find('}');
    const size_t open = words[i].rfind('{', close);
    if (close == std::string::npos || open == std::string::npos || words[i].find(',', open) > close) {
      ++i;
      continue;
    }
    const std::string whole = words[i];
    auto place = words.erase(words.begin() + static_cast<std::ptrdiff_t>(i));
    for (size_t start = open + 1, end = 0; start <= close; start = end + 1) {
      if (words.size() * word.size() > most_bytes) return {word};
      end = whole.find_first_of(",}", start);
      const std::string choice = whole.substr(start, end - start);
      place = words.insert(place, std::string(whole).replace(open, close + 1 - open, choice)) + 1;
    }
  }
  return words;
}

bool mentions(std::string_view line, std::string_view names) {
  // Each rule asks about the same line.
  static std::string latest;
  static std::string bare;
  static Openings openings;
  if (line != latest) {
    latest = line;
    bare = without_quoting(line);
    // Removing a backslash can also join two words, as at the end of a comment or in printf's "a\nb". So the
    // line is also searched with those words apart.
    if (text::contains_any(line, {"\\\n", "\\n"})) bare += " " + text::replace(line, "\\n", " ");
    openings = openings_in(bare);
  }
  for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
    for (end = start; end < names.size() && names[end] != ' ' && names[end] != '\n';) ++end;
    const std::string_view name = names.substr(start, end - start);
    if (!name.empty() && (name.size() == 1 || openings[opening_of(name)]) && has_whole(bare, name))
      return true;
  }
  return false;
}

}  // namespace canary::shell
