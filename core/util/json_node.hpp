// Reads JSON in one pass, and builds only what is asked for. Like Value, it gives "" or 0 for another type.
#pragma once

#include <simdjson.h>

#include <functional>

#include "util/value.hpp"

namespace canary {

// A member's key, as it is written: an escape in it is not read.
class JsonKey {
 public:
  explicit JsonKey(const char* start) : start_(start) {}
  char front() const { return *start_; }
  std::string_view text() const { return {start_, std::strchr(start_, '"')}; }

  // The padding after the JSON makes it safe to look past a shorter key.
  template <size_t size>
    requires(size <= simdjson::SIMDJSON_PADDING)
  [[gnu::always_inline]] bool operator==(const char (&name)[size]) const {  // NOLINT(*-c-arrays): a literal
    return std::memcmp(start_, name, size - 1) == 0 && start_[size - 1] == '"';
  }

 private:
  const char* start_;
};

// Each node can be read once, in the order of the text. Texts last until its reader reads other JSON.
class JsonNode {
 public:
  explicit JsonNode(simdjson::ondemand::value json) : json_(json) {}

  bool is_text() { return front() == '"'; }
  bool is_table() { return front() == '{'; }
  std::string_view text() { return is_text() ? std::string_view(json_.get_string()) : std::string_view(); }
  // For ids and times, which have no escapes: the text as it is written.
  std::string_view word() {
    const std::string_view token = json_.raw_json_token();
    return token.starts_with('"') ? token.substr(1, token.rfind('"') - 1) : std::string_view();
  }
  bool flag() { return json_.raw_json_token().starts_with("true"); }
  int64_t integer() {
    int64_t whole = 0;
    if (json_.get_int64().get(whole) == simdjson::SUCCESS) return whole;
    return json_.type() == Type::number ? value().integer() : 0;
  }
  Value value(int depth = 0);

  // `visit(JsonKey, JsonNode)`
  void each_member(auto&& visit) {
    if (!is_table()) return;
    for (simdjson::ondemand::field member : json_.get_object())
      visit(JsonKey(member.key().raw()), JsonNode(member.value()));
  }

  void each_item(auto&& visit) {
    if (front() != '[') return;
    for (auto item : json_.get_array()) visit(JsonNode(item.value()));
  }

 private:
  using Type = simdjson::ondemand::json_type;

  char front() { return json_.raw_json_token().front(); }

  simdjson::ondemand::value json_;
};

class JsonReader {
 public:
  // False unless `text` is an object or an array. If it has bad UTF-8 or a lone surrogate, `visit` is called
  // again with U+FFFD in their place. What `visit` steps over is checked only for balance.
  // A text that is `padded` with json_padding bytes need not be copied.
  bool read(std::string_view text, const std::function<void(JsonNode)>& visit, bool padded = false);

 private:
  bool parse(std::string_view text, const std::function<void(JsonNode)>& visit, bool padded);

  simdjson::ondemand::parser parser_;
  std::string copy_;
};

}  // namespace canary
