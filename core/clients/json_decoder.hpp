// Every client's transcript has one JSON object on each line.
#pragma once

#include "clients/client.hpp"
#include "util/fields.hpp"
#include "util/json_node.hpp"
#include "util/strings.hpp"

namespace canary {

// A Format is what one client's decoder remembers from line to line. It has a type `Entry` for the keys that
// canary uses, `read_entry(json, entry)` to fill that, and `read(entry, text, agent)` to make a Line of it.
template <class Format>
class JsonDecoder : public Decoder {
 public:
  JsonDecoder(std::string agent, const Value& saved)
      : agent_(std::move(agent)), format_(from_value<Format>(saved)) {}

  std::optional<Line> decode(std::string_view text) override {
    static JsonReader reader;  // It keeps its memory from one file to the next.
    std::optional<typename Format::Entry> entry;
    const auto visit = [&](JsonNode json) { Format::read_entry(json, entry.emplace()); };
    if (!text::trim(text).starts_with('{') || !reader.read(text, visit) || !entry) return std::nullopt;
    return format_.read(*entry, text, agent_);
  }

  Value save() const override { return to_value(format_); }

 private:
  std::string agent_;
  Format format_;
};

}  // namespace canary
