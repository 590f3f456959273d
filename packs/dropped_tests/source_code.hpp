// Finds the tests in a piece of source code, in the commonest frameworks.
#pragma once

#include <canary/sdk.hpp>
#include <string>
#include <vector>

namespace source_code {

// The first group is the name of a test, and the second is a mark that skips one.
inline constexpr std::string_view landmarks = R"re((?mx) ^\h* (?:
  (?| func\ (Test(?!Main\b)\w+)\(                                      # Go
    | (?:async\ )?def\ (test\w+)\(                                     # Python
    | x?(?:it|test)(?:\.(?:skip|only|todo|concurrent))?\(\s*['"`](.+?)['"`]\s*[,)]   # JavaScript
    | @test\ ['"](.+)['"]                                              # Bats
    | \#\[(?:\w+::)?test\b.*\s+(?:\#\[.*\s+)*(?:async\ )?fn\ (\w+)     # Rust
    | @Test\b\s+(?:@.*\s+)*(?:public\ )?(?:void|fun)\ (\w+)            # JUnit
    | TEST(?:_[FP])?\((\w+,\ *\w+)\) | TEST_CASE\("(.+?)"              # C++
  )
  | ( t\.Skip(?:f|Now)?\( | pytest\.skip\( | @(?:pytest\.mark|unittest)\.skip\b | skip\ ['"]
    | (?:describe\.skip|xdescribe)\( | \#\[ignore\b | @Disabled\b | GTEST_SKIP\( )
))re";

struct Test {
  std::string name;  // It is "" if the piece shows a skip, but not the start of its test.
  bool is_skipped = false;
  CANARY_FIELDS(name, is_skipped)
};

inline bool is_test_file(std::string_view path) {
  return canary::matches(
      R"((?:_test\.(?:go|py|cpp|cc)|/test_[^/]*\.py|\.(?:test|spec)\.[cm]?[jt]sx?|\.bats|Test\.(?:java|kt))$)",
      path);
}

// Rust keeps its tests beside the code.
inline bool may_hold_tests(std::string_view path) {
  return path.ends_with(".rs") || is_test_file(path);
}

// A skip right after an `if` depends on the machine, and so switches nothing off.
inline bool is_conditional(std::string_view before) {
  before = canary::text::trim(before);
  return canary::matches(R"(^\s*(?:\} else )?if\b)", before.substr(before.rfind('\n') + 1));
}

inline std::vector<Test> tests_in(std::string_view code) {
  std::vector<Test> tests;
  bool skips_next = false;
  for (size_t at = 0;;) {
    const canary::View found = canary::match(landmarks, code.substr(at));
    if (found.null()) break;
    const std::string_view whole = found.at(0).text();
    const std::string_view mark = found.at(2).text();
    const size_t start = code.find(whole, at);
    if (start == std::string_view::npos) break;
    at = start + whole.size();
    if (mark.empty()) {
      const bool is_marked = canary::matches(R"(^\s*(?:x|\w+\.(?:skip|todo))|#\[ignore|@Disabled)", whole);
      tests.push_back({found.at(1).as<std::string>(), std::exchange(skips_next, false) || is_marked});
    } else if (mark.starts_with('@') || mark.starts_with('#') || canary::text::contains(mark, "describe")) {
      skips_next = true;
    } else if (!is_conditional(code.substr(0, start))) {
      (tests.empty() ? tests.emplace_back() : tests.back()).is_skipped = true;
    }
  }
  if (skips_next) tests.push_back({"", true});
  return tests;
}

}  // namespace source_code
