// Reads JSON in one pass, and builds only what is asked for. Like Value, it gives "" or 0 for another type.
#pragma once

#include <simdjson.h>

#include <cstring>
#include <functional>

#include "util/value.hpp"

namespace canary {

// A decoder compares each key with a dozen words. With this, that compiles to comparing a few numbers.
struct JsonKey : std::string_view {
  template <size_t bytes>
  bool operator==(const char (&word)[bytes]) const {  // NOLINT(*-avoid-c-arrays): it is a literal.
    return size() == bytes - 1 && std::memcmp(&front(), word, bytes - 1) == 0;
  }
};

// Each node can be read once, in the order of the text. Its views last until the reader reads other JSON.
class JsonNode {
 public:
  explicit JsonNode(simdjson::ondemand::value json) : json_(json) {}

  bool is_text() { return front() == '"'; }
  bool is_table() { return front() == '{'; }
  bool flag() { return json_.raw_json_token().starts_with("true"); }
  int64_t integer();
  std::string_view text();
  std::string_view text_as_written();  // Its escapes are not read.
  Value value(int depth = 0);

  // It calls `visit(key, node)`. The key is as it is written, so it suits only keys without escapes.
  void each_member(auto&& visit) {
    if (!is_table()) return;
    for (simdjson::ondemand::field member : json_.get_object()) {
      const char* key = member.key().raw();
      visit(JsonKey{{key, std::strchr(key, '"')}}, JsonNode(member.value()));
    }
  }

  void each_item(auto&& visit) {
    if (front() != '[') return;
    for (auto item : json_.get_array()) visit(JsonNode(item.value()));
  }

 private:
  char front() { return json_.raw_json_token().front(); }

  simdjson::ondemand::value json_;
};

class JsonReader {
 public:
  // It gives false unless `text` is an object or an array. If the text has bad UTF-8 or a lone surrogate,
  // `visit` is called a second time, with U+FFFD in their place. What `visit` steps over is checked only for
  // balance.
  bool read(std::string_view text, const std::function<void(JsonNode)>& visit);

 private:
  bool parse(std::string_view text, const std::function<void(JsonNode)>& visit);

  simdjson::ondemand::parser parser_;
  std::string padded_;  // simdjson reads a little past the end of its text.
};

}  // namespace canary
