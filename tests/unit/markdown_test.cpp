#include "util/markdown.hpp"

#include "testing.hpp"

using namespace canary;

namespace {

// It gives one key of every block, as JSON.
std::string each(const char* key, std::string_view markdown) {
  Value all = Value::list();
  for (const auto& [_, block] : read_markdown(markdown)) all.push(block[key]);
  return to_json(all);
}

}  // namespace

TEST_CASE("each heading, paragraph and list item is a block with its line") {
  const char* text = "# Title\n\nOne\ntwo.\n\n- Three\n\n  Four\n1. Five\n\nSix\n===\n";
  CHECK(each("kind", text) == R"(["heading","paragraph","item","paragraph","item","heading"])");
  CHECK(each("text", text) == R"(["Title","One\ntwo.","Three","Four","Five","Six"])");
  CHECK(each("line", text) == "[1,3,6,8,9,11]");
  CHECK(each("line", "One\r\n\r\nTwo\r\n") == "[1,3]");
  CHECK(each("text", "") == "[]");
}

TEST_CASE("emphasis and links go, and only code is between backticks") {
  CHECK(each("text", "**Never** run [`npm *`](x) &amp; _stop_") == R"(["Never run `npm *` & stop"])");
  CHECK(each("text", "``a`b`` and a \\` tick") == R"(["`a'b` and a ' tick"])");
  CHECK(each("text", "Edit <file><!-- not this --> only") == R"(["Edit <file> only"])");
}

TEST_CASE("code blocks, comments and front matter are left out") {
  CHECK(each("text", "```\na\n```\n\n    b\n\n<!--\nc\n\nd\n-->\n\ne") == R"(["e"])");
  CHECK(each("line", "---\npaths: a\n---\nb") == "[4]");
  CHECK(each("text", "---\r\npaths:\r\n  - a\r\n---\r\nb") == R"(["b"])");
  CHECK(each("text", "---\nNo front matter\n\n---\nb") == R"(["No front matter","b"])");
}

TEST_CASE("a block knows the headings above it") {
  CHECK(each("headings", "# A\n### B\nx\n## C\ny") == R"([[],["A"],["A","B"],["A"],["A","C"]])");
}

TEST_CASE("an item knows its parent and what introduces its list") {
  const char* text = "Never:\n- a\n  - b\n- c\n\n```\n```\n- d";
  CHECK(each("parent", text) == "[null,null,1,null,null]");
  CHECK(each("introduction", text) == "[null,0,1,0,null]");
  CHECK(each("parent", "-\n  - a") == "[null]");
}

TEST_CASE("a block in a quotation is marked") {
  CHECK(each("quoted", "a\n\n> b\n> - c\n\nd") == "[false,true,true,false]");
}

TEST_CASE("bad bytes and deep nesting are read") {
  CHECK(each("text", std::string("a\xFF\0b", 4)) == "[\"a\uFFFD\uFFFDb\"]");
  CHECK(each("text", std::string(50'000, '>') + " a") == R"(["a"])");
}
