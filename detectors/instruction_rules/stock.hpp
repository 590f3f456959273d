// This finds the rules of tables/stock.toml in a sentence.
#pragma once

#include <canary/sdk.hpp>
#include <string>
#include <utility>
#include <vector>

#include "sentences.hpp"

namespace instructions {
namespace stock {

struct Stock {
  std::string_view name;
  std::string_view pattern;
  std::string_view in = {};
  std::string_view files = {};
  std::string_view never_run = {};
  std::string_view on_branch = {};
  bool unless_asked = false;
  std::string_view unless = {};
  std::string_view require = {};
  std::string_view forbid = {};
};

#include <tables/stock.inc>

inline const canary::tables::Patterns patterns(pattern_table);

inline View keys_of(const Stock& row, std::string_view group) {
  const canary::Ref keys = canary::table({});
  for (const auto& [key, value] :
       {std::pair{"in", row.in}, {"unless", row.unless}, {"require", row.require}, {"forbid", row.forbid}}) {
    if (!value.empty()) keys.set(key, text::replace(value, "$1", group));
  }
  for (const auto& [key, values] :
       {std::pair{"files", row.files}, {"never_run", row.never_run}, {"on_branch", row.on_branch}}) {
    for (const std::string_view value : text::split(values, ","))
      keys.field(key).push(text::replace(text::trim(value), "$1", group));
  }
  if (row.unless_asked) keys.set("unless_asked", true);
  return keys;
}

}  // namespace stock

// Returns the name and the keys of each.
inline std::vector<std::pair<std::string_view, View>> stock_rules_in(const Sentence& sentence) {
  Sentence whole;
  write_words(sentence.says, whole);
  std::string& words = whole.words;
  for (size_t i = 0; i < whole.codes.size(); ++i)
    words = text::replace(words, "`" + std::to_string(i) + "`", text::lower(whole.codes[i]));
  std::vector<std::pair<std::string_view, View>> found;
  for (const stock::Stock& row : stock::stock_table) {
    if (!row.unless_asked && (sentence.has_exception || sentence.unless_asked)) continue;
    const View fit = match(stock::patterns.spelt_out(row.pattern), words);
    if (fit.null()) continue;
    const size_t start = words.find(fit.at(0).text());
    if (fits(prose["condition"], words.substr(0, start + (row.unless_asked ? 0 : fit.at(0).text().size()))))
      continue;
    found.emplace_back(row.name, stock::keys_of(row, fit.at(1).text()));
  }
  return found;
}

}  // namespace instructions
