#include "shell/scripts.hpp"

#include "shell/programs.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::shell {
namespace {

constexpr size_t most_paths = 20;
constexpr size_t longest_searched = 100'000;

}  // namespace

std::string inline_script(const Command& command) {
  if (!is_among(command.program, role("interpreter")) && !command.program.starts_with("python3.")) return "";
  const auto takes_script = [](const std::string& word) {
    return is_among(word, "-c -e -E -p -r --eval --print eval");
  };
  const auto option = std::ranges::find_if(command.arguments, takes_script);
  return option == command.arguments.end() ? command.input
                                           : text::join(std::span(option, command.arguments.end()), " ");
}

bool fetches(std::string_view script) {
  static const std::string request = R"((?x)
      \b urlopen \b | \b (?: requests | httpx | axios | https? ) \W{0,3} \. (?: get | post | request ) \b | \b fetch \(
    | \b http\.client | Net::HTTP | open-uri | URI\.open | \b LWP \b | HTTP::Tiny | file_get_contents \( .http)";
  return !script.empty() && matches(request, script);
}

bool may_write_files(std::string_view script) {
  return text::contains_one_of(script, "open(|.write|writeFile|appendFile");
}

std::vector<Word> written_by_script(std::string_view script) {
  // The first group is a path in quotes, or the name of a variable.
  static const std::string writing = R"((?x) (?|
      (?<! [\w.] ) open \( \s* ( "[^"\n]+" | '[^'\n]+' | \w+ ) \s*, \s* (?: mode \s*=\s* )? ["'] (?: [wax] | rb?\+ )
    | (?| Path \( ( "[^"\n]+" | '[^'\n]+' | \w+ ) \) | (?<! [\w.] ) ( \w+ ) ) \. (?: write_text | write_bytes | open \( ["'] [wa] )
    | (?: (?: write | append ) File (?: Sync )? | File\.write ) \( \s* ( "[^"\n]+" | '[^'\n]+' | \w+ ) \s*, ))";
  std::vector<Word> paths;
  if (!may_write_files(script)) return paths;
  const std::string whole = text::mended(script.substr(0, longest_searched));
  for (const Span place : all_matches(writing, whole)) {
    std::string path = first_match(writing, place.in(whole)).at(1).text();
    if (path.find_first_of("'\"") != 0) {
      const std::string assignment =
          "(?m)(?:^|[;\\s])" + path + R"( *= *(?:(?:pathlib\.)?Path\()?("[^"\n]+"|'[^'\n]+')\)? *(?:;|$))";
      const auto places = all_matches(assignment, std::string_view(whole).substr(0, place.start));
      path = places.empty() ? "" : first_match(assignment, places.back().in(whole)).at(1).text();
    }
    if (!path.empty()) paths.push_back({path.substr(1, path.size() - 2), !text::contains(path, "$")});
    if (paths.size() == most_paths) break;
  }
  return paths;
}

}  // namespace canary::shell
