#include <algorithm>
#include <random>

#include "testing.hpp"
#include "util/fields.hpp"
#include "util/file_name.hpp"

using namespace canary;

TEST_CASE("a value can be replaced by its own member") {
  Value value = json(R"({"a":{"b":["text"]}})");
  value = value["a"];
  CHECK(to_json(value) == R"({"b":["text"]})");
  value = value["b"].at(0).text();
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
      if (round % 2 != 0) table.field(key) = round;
      plain.emplace_back(key, round);
      continue;
    }
    const auto index = static_cast<size_t>(place - plain.begin());
    REQUIRE(table[key].integer() == place->second);
    REQUIRE(&table.at(index) == &table[key]);
    if (round % 4 == 0) table.erase(index);
    if (round % 4 == 1 || round % 4 == 2) table.remove(key);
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

TEST_CASE("a member keeps its address while others come and go") {
  Value table = json(R"({"a":1,"b":2})");
  const Value* kept = &table["b"];
  for (int i = 0; i < 1000; ++i) table.add(std::to_string(i), i);
  table.erase(0);
  CHECK(&table["b"] == kept);
}

TEST_CASE("a file name reaches a worker byte for byte, even if it is not UTF-8") {
  for (const std::string path : {"/é.jsonl", "/caf\xE9.jsonl"})
    CHECK(from_value<FileName>(json(to_json(Value::list({to_value(FileName{path})}))).at(0)).path == path);
}
