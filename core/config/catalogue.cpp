#include "config/catalogue.hpp"

#include <map>

#include "config/built_in.hpp"
#include "config/paths.hpp"
#include "config/read_text.hpp"
#include "config/toml.hpp"
#include "os/files.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

std::string user_file(const std::string& language) {
  return text::format("{}/{}.toml", paths::user_languages(), language);
}

Value user_catalogue(const std::string& language) {
  KeyLines lines;
  Value texts = parse_toml(read_text(user_file(language), os::megabyte).value_or(""), &lines);
  for (const auto& [key, value] : texts) {
    if (!value.is_text()) throw TomlError(key + " must be text in quotes", lines[key]);
  }
  const std::string problem = pattern_problem(texts["detect"].text());
  if (!problem.empty()) throw TomlError("detect is not a valid pattern: " + problem, lines["detect"]);
  return texts;
}

struct Catalogue {
  Value hosts;
  Value users = {};
};

const Catalogue& catalogue(const std::string& language) {
  static std::map<std::string, Catalogue> loaded;
  if (const auto known = loaded.find(language); known != loaded.end()) return known->second;
  Catalogue& texts = loaded[language] = {parse_toml(built_in(text::format("config/lang/{}.toml", language)))};
  try {
    texts.users = user_catalogue(language);
  } catch (const std::runtime_error&) {
    return texts;  // An alarm in the wrong language is better than none, and `validate` names the problem.
  }
  return texts;
}

}  // namespace

const std::string* find_phrase(const std::string& language, std::string_view key, const Value& own) {
  const Catalogue& general = catalogue(language);
  for (const Value* texts : {&general.users, &table_in(own[language]), &general.hosts}) {
    if ((*texts)[key].is_text()) return &(*texts)[key].text();
  }
  return language == "en" ? nullptr : find_phrase("en", key, own);
}

std::string phrase(const std::string& language, std::string_view key, const Value& fields,
                   std::span<const Spelling> spellings) {
  const std::string* pattern = find_phrase(language, key);
  return pattern == nullptr ? std::string(key) : text::expand(respelled(*pattern, spellings), fields);
}

std::string respelled(std::string text, std::span<const Spelling> spellings) {
  for (const auto& [usual, own] : spellings) text = text::replace(text, usual, own);
  return text;
}

const Value& table_in(const Value& given) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it stays in place.
  if (!given.is_text()) return given;
  static std::map<const Value*, Value> parsed;
  if (!parsed.contains(&given)) parsed.emplace(&given, parse_toml(given.text()));
  return parsed.at(&given);
}

Value languages() {
  std::vector<std::string> files = os::list_folder(paths::user_languages());
  for (const auto& file : built_in_files()) {
    if (file.path.starts_with("config/lang/")) files.emplace_back(file.path);
  }
  Value names = Value::list();
  for (const auto& file : files) {
    if (file.ends_with(".toml") && !names.has(os::stem_of(file))) names.push(os::stem_of(file));
  }
  return names;
}

std::string language_of(std::string_view prompt) {
  // Most prompts end here, with no catalogue read.
  if (std::ranges::all_of(prompt, [](char c) { return static_cast<unsigned char>(c) < 0x80; })) return "en";
  static const Value known = languages();
  for (const auto& [_, name] : known) {
    const auto& [hosts, users] = catalogue(name.text());
    const std::string& pattern = (users["detect"].null() ? hosts : users)["detect"].text();
    try {
      if (!pattern.empty() && !first_match(pattern, prompt).null()) return name.text();
    } catch (const std::runtime_error&) {
      continue;  // The pattern is too costly on this prompt.
    }
  }
  return "en";
}

std::vector<Problem> catalogue_problems() {
  std::vector<Problem> problems;
  for (const auto& [_, name] : languages()) {
    const auto add = [&, path = user_file(name.text())](int line, const char* what) {
      problems.push_back({path, line, text::format("{}. Fix it; until then it is ignored", what)});
    };
    try {
      user_catalogue(name.text());
    } catch (const TomlError& error) {
      add(error.line, error.what());
    } catch (const std::runtime_error& error) {
      add(1, error.what());
    }
  }
  return problems;
}

}  // namespace canary
