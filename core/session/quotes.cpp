#include "session/quotes.hpp"

#include <canary/sdk/fit.hpp>

#include "os/system.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr std::string_view gap = " […] ";
// With less than this, nobody would recognise a prompt.
constexpr size_t shortest = 60;
constexpr size_t longest_ban = 200;
constexpr size_t most_bans = 6;
constexpr size_t room_for_note = 40;
// Only this many bytes are searched for what they rule out, because a hook has little time.
constexpr size_t most_searched = 300'000;

struct Entry {
  const Quote* quote;
  std::vector<std::string_view> bans = {};  // These sentences rule something out.
  size_t length = 0;
  size_t least_room = 0;
  std::string date = {};
  std::string time = "earlier";
  std::string label = {};
};

std::vector<std::string_view> bans_in(std::string_view rest) {
  static const std::string ban =
      R"((?i)(?:^|(?<=[.!?]\s|\n|。))(?:[^.!?\n。]|[.!?](?=\S)){0,150}?)"
      R"((?:\b(?:never|(?<!\bi )(?<!\bthey )(?:don['’]?t|do not)|must(?:n['’]t| not)|should(?:n['’]t| not)|)"
      R"(not allowed|avoid|off limits|no new|leave \S+ alone|stop using)\b|不要|不许|禁止|不能))"
      R"((?:[^.!?\n。]|[.!?](?=\S)){0,150}[.!?。]?)";
  std::vector<std::string_view> found;
  while (found.size() < most_bans) {
    const Value match = first_match(ban, rest);
    if (match.null()) break;
    const std::string& sentence = match.at(0).text();
    rest.remove_prefix(std::min(rest.find(sentence), rest.size()));
    found.push_back(text::trim(rest.substr(0, sentence.size())));
    rest.remove_prefix(std::min(sentence.size(), rest.size()));
  }
  return found;
}

// It keeps the start, then what the rest rules out, and then the end if there is room.
std::string shortened(const Entry& entry, size_t room) {
  const std::string& whole = entry.quote->text;
  const size_t gap_length = text::length(gap);
  if (entry.length <= room) return whole;
  const auto without_middle = [&](size_t limit) {
    limit -= std::min(limit, gap_length);
    const size_t end = limit >= 3 * shortest ? limit / 3 : 0;
    return std::pair(text::head(whole, limit - end), text::tail(whole, end));
  };

  std::string bans;
  for (const std::string_view ban : entry.bans) {
    const std::string more = bans + std::string(gap) + text::clip(ban, longest_ban);
    if (text::length(more) + shortest > room) continue;
    const auto [start, end] = without_middle(room - text::length(more));
    if (!text::contains(start, ban) && !text::contains(end, ban)) bans = more;
  }
  const auto [start, end] = without_middle(room - text::length(bans));
  return std::string(text::trim(text::format("{}{}{}{}", start, bans, gap, end)));
}

Entry entry_for(const Quote& quote, bool search) {
  Entry entry{.quote = &quote, .length = text::length(quote.text)};
  if (search) entry.bans = bans_in(quote.text);
  const size_t ban =
      entry.bans.empty() ? 0 : std::min(text::length(entry.bans.front()), longest_ban) + gap.size();
  entry.least_room = std::min(entry.length, shortest + ban);
  if (quote.time) {
    entry.date = os::local_time(*quote.time, "%Y-%m-%d ");
    entry.time = os::local_time(*quote.time, "%H:%M");
  }
  return entry;
}

std::vector<Entry> entries_for(const std::vector<Quote>& quotes) {
  size_t bytes_to_come = 0;
  for (const Quote& quote : quotes) bytes_to_come += quote.text.size();
  std::vector<Entry> entries;
  entries.reserve(quotes.size());
  for (const Quote& quote : quotes) {
    entries.push_back(entry_for(quote, entries.empty() || bytes_to_come <= most_searched));
    bytes_to_come -= quote.text.size();
  }
  return entries;
}

// The date is written only when it changes.
void label(std::vector<Entry>& entries) {
  std::string_view day;
  for (Entry& entry : entries) {
    const std::string_view date = std::exchange(day, entry.date) == entry.date ? "" : day;
    entry.label = text::format("{}[{}{}] ", &entry == &entries.front() ? "" : "\n", date, entry.time);
  }
}

size_t least_room(const std::vector<Entry>& entries) {
  size_t room = 0;
  for (const Entry& entry : entries) room += entry.label.size() + entry.least_room;
  return room;
}

// The oldest goes first, unless it is the very first or rules something out.
void leave_one_out(std::vector<Entry>& entries) {
  constexpr ptrdiff_t latest_kept = 3;
  if (std::ssize(entries) <= latest_kept) return static_cast<void>(entries.erase(entries.begin()));
  const auto last = entries.end() - latest_kept;
  const auto plain =
      std::find_if(entries.begin() + 1, last, [](const Entry& entry) { return entry.bans.empty(); });
  entries.erase(plain != last ? plain : entries.begin() + 1);
}

}  // namespace

std::vector<Quote> quotes_in(std::string_view fitted) {
  std::vector<Quote> quotes;
  if (fitted.empty()) return quotes;
  const std::vector<Span> labels =
      all_matches(R"((?m)^\[(?:\d{4}-\d\d-\d\d )?(?:\d\d:\d\d|earlier)\] )", fitted);
  for (size_t i = 0; i < labels.size(); ++i) {
    const Span words{labels[i].end, i + 1 < labels.size() ? labels[i + 1].start : fitted.size()};
    quotes.push_back({std::nullopt, std::string(text::trim(words.in(fitted)))});
  }
  return quotes;
}

bool is_filler(std::string_view prompt) {
  static const std::string filler =
      R"((?i)^(?:[\s,.!，。！]|(?:ok(?:ay)?|y(?:es|ep|eah)?|sure|please|thanks|thank you|continue|proceed|next|)"
      R"(go(?: on| ahead)?|carry on|keep going|do it|try again|retry|resume|great|good|nice|hi|hello)\b|)"
      R"(继续|好的?|是的?|请|谢谢|可以)*$)";
  return prompt.size() < 40 && !first_match(filler, prompt).null();
}

std::string fit_quotes(const std::vector<Quote>& quotes, size_t room) {
  std::vector<Entry> entries = entries_for(quotes);
  label(entries);
  if (least_room(entries) > room) room -= std::min(room, room_for_note);
  for (; least_room(entries) > room; label(entries)) leave_one_out(entries);
  if (entries.empty()) return "";

  // Each gets its least, and they share what is left.
  std::vector<text::Need> needs;
  needs.reserve(entries.size());
  for (const Entry& entry : entries) {
    const bool is_at_an_end = &entry == &entries.front() || &entry == &entries.back();
    const size_t weight = entry.bans.empty() ? 1 : 2;
    needs.push_back({entry.length - entry.least_room, is_at_an_end ? 4 : weight});
  }
  const std::vector<size_t> shares = text::share_out(needs, room - least_room(entries));
  std::string out;
  for (size_t i = 0; i < entries.size(); ++i)
    out += entries[i].label + shortened(entries[i], entries[i].least_room + shares[i]);
  if (entries.size() < quotes.size())
    out += text::format("\n({} more are left out.)", quotes.size() - entries.size());
  return out;
}

}  // namespace canary
