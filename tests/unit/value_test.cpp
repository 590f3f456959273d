#include <algorithm>
#include <random>

#include "testing.hpp"

using namespace canary;

TEST_CASE("a value can be replaced by its own member") {
  Value value = json(R"({"a":{"b":["text"]}})");
  value = value["a"];
  CHECK(to_json(value) == R"({"b":["text"]})");
  value.set_text(value["b"].at(0).text());
  CHECK(to_json(value) == R"("text")");
}

TEST_CASE("keys that differ in one byte are told apart, at any length") {
  for (size_t size = 1; size < 40; ++size) {
    const std::string plain(size, 'a');
    Value table = Value::table({{plain, -1}});
    for (size_t at = 0; at < size; ++at) table.field(std::string(plain).replace(at, 1, "b")) = at;
    CHECK(table.size() == size + 1);
    CHECK(table[plain].integer() == -1);
    CHECK(table[plain + "a"].null());
  }
}

TEST_CASE("a table finds what a plain list of its members would, after any changes") {
  std::mt19937 random(1);
  Value table = Value::table();
  std::vector<std::pair<std::string, int>> plain;
  const auto any_key = [&] { return std::to_string(random() % 150); };
  const auto place_of = [&](const std::string& key) {
    return std::ranges::find_if(plain, [&](const auto& member) { return member.first == key; });
  };
  for (int round = 1; round < 5000; ++round) {
    const std::string key = any_key();
    const auto place = place_of(key);
    if (place == plain.end()) {
      REQUIRE(table[key].null());
      if (round % 2 == 0) table.add(key, round);
      if (round % 2 != 0) table.take_members(Value::table({{key, round}}));
      plain.emplace_back(key, round);
      continue;
    }
    const auto index = static_cast<size_t>(place - plain.begin());
    REQUIRE(table[key].integer() == place->second);
    REQUIRE(&table.at(index) == &table[key]);
    if (round % 4 == 0) table.erase(index);
    if (round % 4 == 1) table.remove(key);
    if (round % 4 == 2) REQUIRE(table.take(key).integer() == place->second);
    if (round % 4 == 3) table = Value(table);
    if (round % 4 != 3) plain.erase(place);
    REQUIRE(table.size() == plain.size());
  }
}

TEST_CASE("of two equal keys, the last counts") {
  Value table = json(R"({"a":1,"a":2})");
  CHECK(Value(table)["a"].integer() == 2);
  table.erase(1);
  CHECK(table["a"].integer() == 1);
}

TEST_CASE("an escaped text is its plain text to every reader") {
  constexpr std::string_view written = R"(a\nb-1 \"\u00e9\" \ud83d)";
  const std::string plain = "a\nb-1 \"é\" \uFFFD";
  CHECK(Value::escaped(written).text() == plain);
  CHECK(Value::escaped(written) == Value(plain));
  CHECK(to_json(Value::escaped(written)) == to_json(plain));
  for (const char* part : {"b-1", "a\nb", "é", "nb", "u00e9", "c"}) {
    CAPTURE(part);
    CHECK(Value::escaped(written).contains(part) == text::contains(plain, part));
  }
  CHECK(Value::escaped(R"(li\u006ee)").contains("line"));
  CHECK_FALSE(Value::escaped(R"(a\nb)").contains("nb"));
  CHECK_FALSE(Value::escaped(R"(a\nb)").contains("c"));
  CHECK(Value::escaped(R"(\q)").text() == R"(\q)");
}

TEST_CASE("a copy of an escaped text outlives what it borrowed") {
  std::string written = R"(a\nb)";
  const Value borrowed = Value::escaped(written);
  const Value copy = Value::list({borrowed});
  written.assign(written.size(), '-');
  CHECK(copy.at(0).text() == "a\nb");
}
