// Lays text out so that it fits a terminal. What is printed here takes 80 columns.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace canary::cli {

struct Table {
  // A terminal shortens a column of `words` or `paths` to fit. A `share` is a percentage, and gets a bar.
  enum class Holds : uint8_t { names, numbers, share, words, paths };
  struct Column {
    std::string heading;
    Holds holds = Holds::numbers;
    size_t weight = 1;  // Columns that are shortened share the room by this.
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows = {};

  void remove(std::string_view heading);
};

std::vector<std::string> lines_of(const Table& table, size_t room);

// It breaks the text between words. Each line but the first is indented as far as the lead is long.
void print_wrapped(const std::string& lead, std::string_view words);

// It prints one line. If the text is too long, only its start and its last `tail` columns stay.
void print_clipped(const std::string& lead, std::string_view words, size_t tail = 0);

// It prints an empty line and the table, or nothing if the table has no rows.
void print_table(const Table& table);

}  // namespace canary::cli
