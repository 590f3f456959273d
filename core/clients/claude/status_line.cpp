#include "clients/claude/hooks.hpp"
#include "os/files.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::claude {
namespace {

int64_t count(const Value& number) {
  return std::clamp<int64_t>(number.integer(), 0, int64_t{1} << 40U);
}

}  // namespace

StatusRequest read_status(const Value& payload) {
  Value json = payload;
  StatusRequest request;
  request.session_id = json["session_id"].text();
  if (request.session_id.empty())
    request.session_id = os::stem_of(pathname::normal(json["transcript_path"].text()));

  const Value& context = json["context_window"];
  request.model = json["model"]["id"].text();
  request.context_size = count(context["context_window_size"]);
  request.has_context = context.is_table();
  for (const char* key : {"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"}) {
    request.tokens += count(context["current_usage"][key]);
  }
  if (!context["used_percentage"].null()) request.percent = count(context["used_percentage"]);
  request.reset_at = count(json["rate_limits"]["five_hour"]["resets_at"]) * 1000;

  const Value& cache = json["prompt_cache"];
  request.cache = {count(cache["expires_at"]) * 1000, cache["ttl"].is("1h"),
                   count(cache["recache_tokens_if_cold"])};

  if (json["cost"].is_table()) json.field("cost").remove("total_duration_ms");
  request.mark = text::fingerprint(to_json(json));
  return request;
}

}  // namespace canary::claude
