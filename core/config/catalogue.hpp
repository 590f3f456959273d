// What canary says to people. The host's messages are in config/lang/, and each plugin has its own. A file in
// the user's own folder can translate or reword any of them.
#pragma once

#include <span>

#include "model/problem.hpp"
#include "util/value.hpp"

namespace canary {

// The first word is replaced by the second.
using Spelling = std::pair<std::string_view, std::string_view>;

// `own` has a plugin's messages by language. English stands in for what a language lacks. It may give null.
const std::string* find_phrase(const std::string& language, std::string_view key, const Value& own = {});

// It gives one of the host's messages, with each $name taken from `fields`.
std::string phrase(const std::string& language, std::string_view key, const Value& fields = {},
                   std::span<const Spelling> spellings = {});

// Do this before the user's own words go in.
std::string respelled(std::string text, std::span<const Spelling> spellings);

// A plugin can give a table as a text in TOML, which is read only when it is needed. `given` must stay in
// place.
const Value& table_in(const Value& given);

Value languages();

// It gives the first language whose `detect` pattern matches, or else "en".
std::string language_of(std::string_view prompt);

// It checks the user's own catalogues.
std::vector<Problem> catalogue_problems();

}  // namespace canary
