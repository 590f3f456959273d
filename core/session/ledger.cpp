#include "session/ledger.hpp"

#include "os/files.hpp"
#include "util/pathname.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

// In real sessions, a token of code or of a command's output has two to three bytes.
constexpr int64_t bytes_per_token = 3;
// The client wraps each call and each result in about this much text.
constexpr int64_t wrapping_bytes = 100;
constexpr int64_t picture_bytes = 1500 * bytes_per_token;
constexpr size_t most_results = 32;
constexpr size_t longest_target = 300;

int64_t bytes_of(const Value& value) {
  int64_t bytes = std::ssize(value.text());
  for (const auto& [key, member] : value) bytes += std::ssize(key) + bytes_of(member);
  return bytes;
}

}  // namespace

// A long target has lost its middle. A secret that was cut there can no longer be recognised, so the text
// ends before the word that was cut.
std::string masked_target(const std::string& target, const Secrets& secrets) {
  const size_t gap = target.find(" […] ");
  if (gap == std::string::npos) return secrets.redact(target);
  const std::string head = target.substr(0, gap);
  return secrets.redact(head.substr(0, head.find_last_of(" \n") + 1)) + "…";
}

bool Largest::offer(const Share& result, size_t most) {
  if (size() >= most && result.tokens <= back().tokens) return false;
  const auto place = std::ranges::upper_bound(*this, result.tokens, std::greater(), &Share::tokens);
  insert(place, result);
  if (size() > most) pop_back();
  return true;
}

void Largest::mask(const Secrets& secrets) {
  for (Share& result : *this) {
    if (!std::exchange(result.is_masked, true)) result.use.target = masked_target(result.use.target, secrets);
  }
}

void Largest::cut_back_to(int64_t tokens) {
  std::erase_if(*this, [&](const Share& result) { return result.reading > tokens; });
}

Value Largest::describe() const {
  Value list = Value::list();
  for (const Share& result : *this) {
    Value& item = list.push(
        Value::table({{"tool", result.use.tool}, {"target", result.use.target}, {"tokens", result.tokens}}));
    if (result.line) item.add("line", result.line);
  }
  return list;
}

void Ledger::add(const ModelOutput& output) {
  // Each line of a message repeats the count for the whole message.
  reply_tokens_ = std::max(reply_tokens_, output.output_tokens);
  reply_bytes_ += static_cast<int64_t>(output.thinking_bytes);
  for (const std::string& block : output.texts) reply_bytes_ += std::ssize(block);
  for (const ToolCall& call : output.calls) reply_bytes_ += wrapping_bytes + bytes_of(call.input);
}

void Ledger::follow(const Event& event) {
  if (const auto* result = event.as<ToolResult>()) add_result(*result, event.line);
  if (const auto* prompt = event.as<Prompt>())
    (prompt->origin == Origin::person ? prompt_bytes_ : client_bytes_) += std::ssize(prompt->text);
  if (const auto* usage = event.as<Usage>()) settle(*usage);
  if (event.as<Compaction>() != nullptr) {
    clear_arrivals();
    compacted_ = true;
  }
}

void Ledger::add_result(const ToolResult& result, std::optional<int64_t> line) {
  const int64_t bytes = wrapping_bytes + std::ssize(result.text) + (result.beyond_text ? picture_bytes : 0);
  ToolUse& use =
      results_.emplace_back(Result{{.tool = "unknown", .target = ""}, line, bytes, result.beyond_text, false})
          .use;
  if (const auto& call = result.use) {
    use = {.tool = call->tool,
           .action = call->action,
           .target = text::clip(call->target, longest_target),
           .searches = call->searches,
           .lines = call->lines};
  }
  if (results_.size() <= most_results) return;
  const auto smallest = std::ranges::min_element(results_, {}, &Result::bytes);
  client_bytes_ += smallest->bytes;
  results_.erase(smallest);
}

void Ledger::settle(const Usage& usage) {
  shares_.clear();
  if (usage.previous) {
    share_growth(usage.tokens - *usage.previous, usage.tokens);
  } else if (last_ == 0 || compacted_) {
    share_start(usage.tokens);
  } else {
    // After a rewind, nothing tells which of the arrivals the context still holds.
    shares_.push_back({Source::other, usage.tokens - last_});
  }
  std::erase_if(shares_, [](const Share& share) { return share.tokens <= 0; });
  last_ = usage.tokens;
  compacted_ = false;
  clear_arrivals();
}

void Ledger::share_start(int64_t tokens) {
  const int64_t prompts = std::min(prompt_bytes_ / bytes_per_token, tokens);
  shares_.push_back({compacted_ ? Source::restart : Source::start_up, tokens - prompts});
  shares_.push_back({Source::prompts, prompts});
}

void Ledger::share_growth(int64_t growth, int64_t reading) {
  if (growth <= 0) return;
  // Some clients write down their count before the reply has ended. It is then far too low for its text.
  const bool is_counted = 2 * bytes_per_token * reply_tokens_ >= reply_bytes_;
  const int64_t counted = is_counted ? std::min(reply_tokens_, growth) : 0;
  const int64_t reply_bytes = is_counted ? 0 : reply_bytes_;

  int64_t bytes = reply_bytes + prompt_bytes_ + client_bytes_;
  for (const Result& result : results_) bytes += result.bytes;
  // No text has more tokens than bytes. What goes beyond that is something that the transcript leaves out.
  const bool all_text = std::ranges::none_of(results_, &Result::beyond_text);
  int64_t tokens = all_text ? std::min(growth - counted, bytes) : growth - counted;
  const int64_t unexplained = growth - counted - tokens;

  // Each part is taken from what is left, so that no token is lost by rounding.
  const auto take = [&](int64_t size) {
    if (size <= 0) return int64_t{0};
    const double part = static_cast<double>(size) / static_cast<double>(bytes);
    const int64_t taken = text::rounded(part * static_cast<double>(tokens));
    bytes -= size;
    tokens -= taken;
    return taken;
  };
  shares_.push_back({Source::replies, counted + take(reply_bytes)});
  shares_.push_back({Source::prompts, take(prompt_bytes_)});
  for (Result& result : results_)
    shares_.push_back(
        {Source::result, take(result.bytes), std::move(result.use), result.line, reading, result.is_masked});
  shares_.push_back({Source::other, tokens + unexplained});
}

void Ledger::clear_arrivals() {
  prompt_bytes_ = reply_bytes_ = reply_tokens_ = client_bytes_ = 0;
  results_.clear();
}

void Ledger::redact(const Secrets& secrets) {
  for (Result& result : results_) {
    if (!std::exchange(result.is_masked, true)) result.use.target = masked_target(result.use.target, secrets);
  }
}

std::string name_in_brief(const Share& result) {
  constexpr size_t longest = 24;
  const std::string& target = result.use.target;
  const bool is_path = pathname::is_absolute(target) && !text::contains(target, " ");
  const std::string name = is_path ? os::name_of(target) : target.substr(0, target.find('\n'));
  const std::string_view shown = text::head(name, longest);
  return text::format("{}{}{}{} ({})", result.use.tool, name.empty() ? "" : " ", text::printable(shown),
                      shown.size() < name.size() ? "…" : "", text::grouped(result.tokens));
}

}  // namespace canary
