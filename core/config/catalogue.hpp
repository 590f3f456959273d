// What canary says to people: one file per language, in config/lang/ or the user's own folder.
#pragma once

#include "model/problem.hpp"
#include "util/value.hpp"

namespace canary {

// It gives the text under `key`, with each $name taken from `fields`. English stands in for what a language
// lacks.
std::string phrase(const std::string& language, const std::string& key, const Value& fields = {},
                   const Value& spellings = {});

bool has_phrase(const std::string& key);

// It replaces each key of `spellings` by its value. phrase() does so before the user's own words go in.
std::string respelled(std::string text, const Value& spellings);

Value languages();

// It gives the first language whose `detect` pattern matches, or else "en".
std::string language_of(std::string_view prompt);

// It checks the user's own catalogues.
std::vector<Problem> catalogue_problems();

}  // namespace canary
