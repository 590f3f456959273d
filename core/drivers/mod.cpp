#include "drivers/mod.hpp"

#include "clients/registry.hpp"
#include "config/catalogue.hpp"
#include "config/paths.hpp"
#include "drivers/display.hpp"
#include "drivers/slash_command.hpp"
#include "handoff/store.hpp"
#include "model/id.hpp"
#include "model/prompt_cache.hpp"
#include "session/mutes.hpp"
#include "session/state.hpp"
#include "util/pattern.hpp"

namespace canary {
namespace {

// A mute, a compaction or a /clear makes a line stale, and no event tells the mod of those.
constexpr int64_t redraw_time = 2000;

// It shows that the mod is alive, and holds the time of the latest compaction that it was told to make.
std::string mod_file(const std::string& session_id) {
  return paths::sessions() + "/" + session_id + ".mod";
}

class ModAnswer {
 public:
  ModAnswer(const Value& request, SessionState state) : request_(request), state_(std::move(state)) {}

  Value show() const {
    if (takes_due_compaction()) {
      if (offer_.is_suspect) return Value::table({{"say", say("mod_not_compacted")}});
      return Value::table({{"run", "compact"}, {"say", say("mod_compacted_by_itself")}});
    }
    const Mute mute = load_mute(state_.id);
    if (!offer_.remedies.empty() &&
        !mute.covers({.detector = offer_.detector, .code = offer_.code, .message = ""}))
      return band(offer_.line + (now_ < cache().tell_from() ? "" : "\n" + cache_line()), offer_.remedies);
    if (cache().tell_from() == INT64_MAX || mute.covers({})) return Value::table();
    if (now_ < cache().tell_from()) return Value::table({{"again", cache().tell_from() - now_}});
    return band(cache_line(), {"compact", "fresh"});
  }

  Value act(const std::string& action) const {
    if (action == "compact") return Value::table({{"run", "compact"}, {"say", say("mod_compacted")}});
    if (action == "mute") return Value::table({{"say", run_command("mute " + offer_.detector)}});
    if (action != "fresh") return Value::table();
    const std::string said = run_command("handoff");
    // Nothing is cleared unless the work is safe.
    const auto saved = handoff::load(state_.id);
    return saved && saved->time >= now_ ? Value::table({{"run", "clear"}}) : Value::table({{"say", said}});
  }

  std::string say(std::string_view key, const Value& fields = {}) const {
    return text::printable(phrase(state_.overview.language, key, fields));
  }

  // The client puts the mod's name in front.
  std::string run_command(const std::string& words) const {
    const std::string folder = state_.project.empty() ? request_["cwd"].text() : state_.project;
    const std::string said = text::printable(carry_out_command(words, state_.id, folder));
    constexpr std::string_view name = "canary: ";
    return said.starts_with(name) ? said.substr(name.size()) : said;
  }

 private:
  bool takes_due_compaction() const {
    const std::string due = std::to_string(offer_.compaction_due);
    if (os::read_file(mod_file(state_.id), os::megabyte) == due) return false;
    os::write_file(mod_file(state_.id), due);
    return offer_.compaction_due != 0;
  }

  PromptCache cache() const {
    const Value& given = request_["cache"];
    return {given["expiresAt"].integer(), given["ttl"].is("1h"), given["recacheTokens"].integer()};
  }

  std::string cache_line() const {
    const int64_t left = cache().expires_at - now_;
    const int64_t cents = std::llround(request_["cost"].real() * 100);
    const Value fields = Value::table({{"left", text::duration(left)},
                                       {"tokens", cache().tokens},
                                       {"cost", text::format("${}.{:02}", cents / 100, cents % 100)}});
    return say(left > 0 ? "cache_cooling" : "cache_cold", fields) +
           (cents > 0 ? " " + say("cache_cost", fields) : "");
  }

  Value band(const std::string& line, const std::vector<std::string>& remedies) const {
    Value keys = Value::list();
    for (const std::string& remedy : remedies) {
      // A summary would keep what the outside content has planted, and hide where it came from.
      if (remedy == "compact" && offer_.is_suspect) continue;
      keys.push(
          Value::table({{"key", remedy.substr(0, 1)}, {"label", say("mod_" + remedy)}, {"action", remedy}}));
    }
    return Value::table({{"line", text::printable(line)},
                         {"hint", keys.size() > 0 ? say("mod_hint") : ""},
                         {"keys", keys},
                         {"again", redraw_time}});
  }

  const Value& request_;
  SessionState state_;
  const Offer& offer_ = state_.overview.offer;
  int64_t now_ = os::now();
};

}  // namespace

Value answer_mod(const Value& request) {
  const Value& event = request["event"];
  const std::string& id = request["session"].text();
  const std::string& words = request["text"].text();
  if (!is_id(id)) throw std::runtime_error("the request names no session");
  const std::optional<SessionState> known = peek_session(id);
  if (event.is("hide")) {
    if (!known) return Value::table();
    const bool shows = is_token_to_show(default_client(), known->project);
    return Value::table({{"text", shows ? words : known->secrets.hide(words, true)}});
  }

  SessionState state = known.value_or(SessionState());
  state.id = id;
  const ModAnswer answer(request, std::move(state));
  if (event.is("show")) return answer.show();
  if (event.is("act")) return answer.act(words);
  if (event.is("failed")) {
    // The client puts the mod's name and the call in front.
    const Value why = first_match(R"(^(?:canary: )?(?:\$[\w.]+: )?(.*))", text::one_line(words, 200)).at(1);
    return Value::table({{"say", answer.say("mod_failed", Value::table({{"why", why}}))}});
  }
  if (!event.is("command") || !default_client().screen->mod_may_answer(request)) return Value::table();
  return Value::table({{"text", answer.run_command(std::string(text::trim(words)))}});
}

bool has_heard_from_mod(const std::string& session_id) {
  return os::file_info(mod_file(session_id)).has_value();
}

}  // namespace canary
