#include "cli/columns.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using Holds = Table::Holds;

constexpr size_t screen = 80;
constexpr size_t gap = 2;
constexpr size_t least_room = 6;

// A name from a transcript may hold anything, and must not start a line of its own.
std::string flat(std::string_view words) {
  return text::replace(text::replace(text::printable(words), "\n", " "), "\t", " ");
}

// It gives the longest start of the text that takes at most this many columns.
std::string_view start_of(std::string_view line, size_t room) {
  std::string_view rest = line;
  for (size_t used = 0; !rest.empty();) {
    const std::string_view before = rest;
    text::take(rest);
    used += text::width(before.substr(0, before.size() - rest.size()));
    if (used > room) return line.substr(0, line.size() - before.size());
  }
  return line;
}

// The last `tail` columns stay, because a path ends in what matters.
std::string shortened(const std::string& line, size_t room, size_t tail) {
  const size_t width = text::width(line);
  if (width <= room) return line;
  const std::string end = line.substr(start_of(line, width - tail).size());
  return std::string(start_of(line, room - 1 - text::width(end))) + "…" + end;
}

std::vector<size_t> widths_of(const Table& table, size_t room) {
  std::vector<size_t> widths;
  size_t total = 0;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    size_t& width = widths.emplace_back(text::width(table.columns[i].heading));
    for (const auto& row : table.rows) width = std::max(width, text::width(flat(row.at(i))));
    total += gap + width;
  }
  for (; total - gap > room; --total) {
    std::vector<size_t> excess;
    for (size_t i = 0; i < widths.size(); ++i) {
      const Table::Column& column = table.columns[i];
      const bool can_shrink =
          (column.holds == Holds::words || column.holds == Holds::paths) && widths[i] > least_room;
      excess.push_back(can_shrink ? widths[i] / column.weight : 0);
    }
    const auto widest = std::ranges::max_element(excess);
    if (*widest == 0) break;
    --widths[static_cast<size_t>(widest - excess.begin())];
  }
  return widths;
}

std::string line_of(const Table& table, const std::vector<size_t>& widths,
                    const std::vector<std::string>& cells) {
  std::string line;
  for (size_t i = 0; i < cells.size(); ++i) {
    const Holds holds = table.columns[i].holds;
    const std::string cell =
        shortened(flat(cells[i]), widths[i], holds == Holds::paths ? widths[i] * 2 / 3 : 0);
    const std::string padding(widths[i] - text::width(cell), ' ');
    line.append(gap, ' ').append(holds == Holds::numbers || holds == Holds::share ? padding + cell
                                                                                  : cell + padding);
  }
  line.resize(line.find_last_not_of(' ') + 1);
  return line.erase(0, gap);
}

}  // namespace

void print_wrapped(const std::string& lead, std::string_view words) {
  const std::string all = flat(words);
  const size_t indent = text::width(lead);
  std::string margin = lead;
  for (std::string_view rest = text::trim(all); !rest.empty(); margin.assign(indent, ' ')) {
    std::string_view line = start_of(rest, screen - indent);
    if (line.size() < rest.size() && rest[line.size()] != ' ') line = line.substr(0, line.rfind(' '));
    print(margin + std::string(line));
    rest = text::trim(rest.substr(line.size()));
  }
}

void print_clipped(const std::string& lead, std::string_view words, size_t tail) {
  if (!words.empty()) print(lead + shortened(flat(words), screen - text::width(lead), tail));
}

void Table::remove(std::string_view heading) {
  const auto place = std::ranges::find(columns, heading, &Column::heading) - columns.begin();
  columns.erase(columns.begin() + place);
  for (auto& row : rows) row.erase(row.begin() + place);
}

std::vector<std::string> lines_of(const Table& table, size_t room) {
  const std::vector<size_t> widths = widths_of(table, room);
  std::vector<std::string> headings;
  headings.reserve(table.columns.size());
  for (const Table::Column& column : table.columns) headings.push_back(column.heading);
  std::vector<std::string> lines{line_of(table, widths, headings)};
  for (const auto& row : table.rows) lines.push_back(line_of(table, widths, row));
  for (std::string& line : lines) line.resize(start_of(line, room).size());
  return lines;
}

void print_table(const Table& table) {
  if (table.rows.empty()) return;
  print("");
  for (const std::string& line : lines_of(table, screen - gap)) print(std::string(gap, ' ') + line);
}

}  // namespace canary::cli
