// Says what has filled the context. The growth between two usage readings is measured. The ledger shares it
// out among the things that came in between, by their sizes, so that the shares add up to it.
#pragma once

#include <canary/sdk/fields.hpp>
#include "engine/secrets.hpp"
#include "model/record.hpp"

namespace canary {

// `restart` is what a context holds right after a compaction. `other` is what the client has added itself.
// `carried` takes the place of `start_up` in a transcript that begins in the middle of a conversation.
enum class Source : uint8_t { start_up, carried, restart, prompts, replies, result, other };
constexpr auto names_of(Source /*any*/) {
  return std::to_array<std::string_view>(
      {"start-up", "carried", "restart", "prompts", "replies", "result", "other"});
}

struct Share {
  Source source = Source::result;
  int64_t tokens = 0;
  ToolUse use = {};  // Only a result has this, and the two members below.
  std::optional<int64_t> line = {};
  int64_t reading = 0;    // This is the first reading that held it.
  bool is_masked = true;  // All that is stored is.

  void fields(auto&& field) {
    field("tool", use.tool);
    field("target", use.target);
    field("tokens", tokens);
    field("line", line);
    field("reading", reading);
  }
};

// The results that have added most, largest first.
struct Largest : std::vector<Share> {
  // It keeps `most` results, and tells whether this one is among them.
  bool offer(const Share& result, size_t most);
  void mask(const Secrets& secrets);

  // It drops those that a context of this size no longer holds, as after a rewind.
  void cut_back_to(int64_t tokens);

  // It gives a list with the keys that `scan --json` documents.
  Value describe() const;
};

class Ledger {
 public:
  void add(const ModelOutput& output);
  void add_client_text(size_t bytes) { client_bytes_ += static_cast<int64_t>(bytes); }

  // It takes any event. A tool result must already know its call.
  void follow(const Event& event);

  // These are the shares of the latest Usage. There are none if the context has shrunk.
  const std::vector<Share>& shares() const { return shares_; }

  void redact(const Secrets& secrets);

  CANARY_FIELDS(last_, compacted_, prompt_bytes_, reply_bytes_, reply_tokens_, client_bytes_, results_)

 private:
  struct Result {
    ToolUse use;
    std::optional<int64_t> line;
    int64_t bytes = 0;
    bool beyond_text = false;
    bool is_masked = true;

    void fields(auto&& field) {
      field("tool", use.tool);
      field("target", use.target);
      field("bytes", bytes);
      field("beyond_text", beyond_text);
    }
  };

  void add_result(const ToolResult& result, std::optional<int64_t> line);
  void settle(const Usage& usage);
  void share_start(int64_t tokens);
  void share_growth(int64_t growth, int64_t reading);
  void clear_arrivals();

  int64_t last_ = 0;  // This is the latest reading.
  bool compacted_ = false;

  // These have come since that reading.
  int64_t prompt_bytes_ = 0;
  int64_t reply_bytes_ = 0;
  int64_t reply_tokens_ = 0;  // This is the client's own count.
  int64_t client_bytes_ = 0;
  std::vector<Result> results_;

  std::vector<Share> shares_;
};

std::string masked_target(const std::string& target, const Secrets& secrets);

// It names a result in a few words, as in "Read parser.go (24,100)".
std::string name_in_brief(const Share& result);

}  // namespace canary
