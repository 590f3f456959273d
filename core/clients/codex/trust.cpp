#include "clients/codex/trust.hpp"

#include "clients/codex/settings.hpp"
#include "clients/files.hpp"
#include "os/files.hpp"
#include "util/json.hpp"
#include "util/sha256.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

std::string snake_case(std::string_view name) {
  std::string out;
  for (const char c : name) out.append(c >= 'A' && c <= 'Z' && !out.empty() ? "_" : "").push_back(c);
  return text::lower(out);
}

// Codex hashes the entry with its defaults filled in, and with the keys in the order of the alphabet.
std::string hash_of(const std::string& event, const Value& group, const Value& entry) {
  const auto table_of = [](std::initializer_list<Value::Entry> members) {
    Value table;
    for (const auto& [key, value] : members) {
      if (!value.null()) table.add(key, value);
    }
    return table;
  };
  const int64_t usual_timeout = event == "session_end" || event == "interrupt" ? 1 : 600;
  const Value hook =
      table_of({{"additionalContextLimit", entry["additionalContextLimit"]},
                {"async", entry["async"].flag()},
                {"command", entry["command"]},
                {"statusMessage", entry["statusMessage"]},
                {"timeout", entry["timeout"].null() ? usual_timeout : entry["timeout"].integer()},
                {"type", entry["type"]}});
  const bool takes_matcher = event != "stop" && event != "user_prompt_submit";
  const std::string json = to_json(table_of({{"event_name", event},
                                             {"hooks", Value::list({hook})},
                                             {"matcher", takes_matcher ? group["matcher"] : Value()}}));
  // Codex has shorter escapes for a tab and a carriage return.
  return "sha256:" + sha256(text::replace(text::replace(json, "\\u0009", "\\t"), "\\u000d", "\\r"));
}

Trust trust_in(const Value& state, const std::string& hash) {
  if (!state["enabled"].null() && !state["enabled"].flag()) return Trust::disabled;
  if (state["trusted_hash"].null()) return Trust::untrusted;
  return state["trusted_hash"].is(hash) ? Trust::trusted : Trust::modified;
}

}  // namespace

std::vector<HookEntry> rate_hooks(const std::string& path, const Value& settings, const Value& user_config) {
  const Value& states = user_config["hooks"]["state"];
  // Codex follows the links in $CODEX_HOME, but not those in its usual home.
  const std::string real = os::real_path(os::parent_of(path)) + "/" + os::name_of(path);
  std::vector<HookEntry> entries;
  for (const auto& [event, groups] : settings["hooks"]) {
    for (size_t group = 0; group < groups.size(); ++group) {
      const Value& hooks = groups.at(group)["hooks"];
      for (size_t hook = 0; hook < hooks.size(); ++hook) {
        const std::string place = text::format(":{}:{}:{}", snake_case(event), group, hook);
        const std::string& named = under_path(states, path + place).null() ? real : path;
        const Value& state = under_path(states, named + place);
        const std::string hash = hash_of(snake_case(event), groups.at(group), hooks.at(hook));
        entries.push_back({event, hooks.at(hook)["command"].text(), trust_in(state, hash)});
      }
    }
  }
  return entries;
}

}  // namespace canary::codex
