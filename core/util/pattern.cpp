#include "util/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <ctime>
#include <map>
#include <stdexcept>
#include <utility>

#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

PCRE2_SPTR units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.data());
}

std::string describe(int error) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(error, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

struct Compiled {
  Owned<pcre2_code> code;
  Owned<pcre2_match_data> data;
  size_t work = 0;  // It is about the number of bytes that the pattern has been tried on.
  bool is_jitted = false;
};

// It counts the processor's time, so that a busy machine makes no pattern look slow.
struct Stopwatch {
  int64_t limit_ms;
  int64_t steps = 0;
  std::clock_t start = 0;
};

// PCRE2 calls this at each step of a match. Most matches end before the clock is first read.
int check_time(pcre2_callout_block* /*where*/, void* stopwatch) {
  constexpr int64_t steps_per_reading = 512;
  auto& [limit_ms, steps, start] = *static_cast<Stopwatch*>(stopwatch);
  if (++steps % steps_per_reading != 0) return 0;
  if (steps == steps_per_reading) start = std::clock();
  const auto spent_ms = static_cast<int64_t>((std::clock() - start) / (CLOCKS_PER_SEC / 1000));
  return spent_ms >= limit_ms ? PCRE2_ERROR_MATCHLIMIT : 0;
}

Compiled& compile(const std::string& pattern, bool timed = false) {
  static std::array<std::map<std::string, Compiled>, 2> untimed_and_timed;
  auto& compiled = untimed_and_timed.at(timed ? 1 : 0);
  if (const auto found = compiled.find(pattern); found != compiled.end()) return found->second;
  int error = 0;
  size_t at = 0;
  const uint32_t options = PCRE2_UTF | (timed ? PCRE2_AUTO_CALLOUT : 0);
  Owned<pcre2_code> code(pcre2_compile(units(pattern), pattern.size(), options, &error, &at, nullptr),
                         pcre2_code_free);
  // The calls of check_time() make a pattern several times as large, and a long list of words has no room for
  // them.
  if (!code && timed) return compile(pattern);
  if (!code) throw std::runtime_error(describe(error) + " at character " + std::to_string(at));
  Owned<pcre2_match_data> data(pcre2_match_data_create_from_pattern(code.get(), nullptr),
                               pcre2_match_data_free);
  return compiled.emplace(pattern, Compiled{std::move(code), std::move(data)}).first->second;
}

// Machine code for a pattern is worth making only for a long text, or for many.
constexpr size_t work_before_jit = 4000;
constexpr size_t work_of_a_search = 100;
constexpr size_t most_kibibytes = size_t{64} * 1024;

pcre2_jit_stack* jit_stack() {
  static const Owned<pcre2_jit_stack> stack(pcre2_jit_stack_create(32'768, most_kibibytes * 1024, nullptr),
                                            pcre2_jit_stack_free);
  return stack.get();
}

// The time limit holds for all of its matches together.
class Search {
 public:
  Search(const std::string& pattern, size_t bytes, std::optional<int64_t> timeout_ms)
      : pattern_(pattern),
        compiled_(compile(pattern, timeout_ms.has_value())),
        stopwatch_{timeout_ms.value_or(0)} {
    pcre2_set_match_limit(limits_.get(), 2'000'000);
    pcre2_set_heap_limit(limits_.get(), most_kibibytes);
    if (timeout_ms) pcre2_set_callout(limits_.get(), check_time, &stopwatch_);
    compiled_.work += work_of_a_search + bytes;
    if (!timeout_ms && compiled_.work >= work_before_jit && !std::exchange(compiled_.is_jitted, true))
      pcre2_jit_compile(compiled_.code.get(), PCRE2_JIT_COMPLETE);
    if (compiled_.is_jitted) pcre2_jit_stack_assign(limits_.get(), nullptr, jit_stack());
  }

  // It gives the number of groups, the whole match included, or 0 for no match. The text must be UTF-8.
  int next(std::string_view text, size_t from = 0, uint32_t options = 0) {
    const int groups = pcre2_match(compiled_.code.get(), units(text), text.size(), from,
                                   options | PCRE2_NO_UTF_CHECK, compiled_.data.get(), limits_.get());
    if (groups == PCRE2_ERROR_NOMATCH) return 0;
    if (groups < 0)
      throw std::runtime_error("the pattern " + pattern_ + " is too costly (" + describe(groups) + ")");
    return groups;
  }

  // It has the start and the end of each group of the latest match.
  const size_t* spans() const { return pcre2_get_ovector_pointer(compiled_.data.get()); }

 private:
  const std::string& pattern_;
  Compiled& compiled_;
  Stopwatch stopwatch_;
  Owned<pcre2_match_context> limits_{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

}  // namespace

std::string pattern_problem(const std::string& pattern) {
  try {
    compile(pattern);
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

Value first_match(const std::string& pattern, std::string_view text, std::optional<int64_t> timeout_ms) {
  // PCRE2's own check takes longer than most matches.
  if (!is_utf8(text)) return first_match(pattern, text::mended(text), timeout_ms);
  Search search(pattern, text.size(), timeout_ms);
  const int groups = search.next(text);
  if (groups == 0) return {};
  Value found = Value::list();
  const size_t* span = search.spans();
  for (int i = 0; i < groups; ++i, span += 2) {
    found.push(span[0] < span[1] ? text.substr(span[0], span[1] - span[0]) : "");
  }
  return found;
}

std::vector<Span> all_matches(const std::string& pattern, std::string_view text,
                              std::optional<int64_t> timeout_ms) {
  if (!is_utf8(text)) throw std::runtime_error("the text is not UTF-8");
  Search search(pattern, text.size(), timeout_ms);
  std::vector<Span> found;
  for (size_t from = 0; from < text.size() && search.next(text, from, PCRE2_NOTEMPTY) > 0;) {
    const Span span{search.spans()[0], search.spans()[1]};
    if (span.start >= span.end || span.start < from) break;  // A \K in a lookaround can do that.
    from = found.emplace_back(span).end;
  }
  return found;
}

}  // namespace canary
