// The two base classes of a plugin.
#pragma once

#include <canary/sdk/text.hpp>
#include <canary/sdk/values.hpp>

#include <array>
#include <optional>

namespace canary {

// A plugin's `static constexpr canary::About about`.
struct About {
  std::string_view name = {};
  std::string_view help = {};
  std::string_view events = {};        // kinds, separated by spaces
  bool subagents = false;              // also wants the events of subagents
  bool speaks = false;                 // a sink that is quick and answers in the session; others run detached
  std::string_view audience = "user";  // whose findings a sink takes: "user", "model" or "user model"
};

// What the host checks about an option, beyond the type of its default.
struct Limits {
  std::optional<double> min = {};
  std::string_view choices = {};  // separated by spaces
  bool pattern = false;           // must compile as PCRE2
  View items = {};                // describes the members of a list or table
  bool required = false;          // without it the instance is left out
};

enum class Severity : uint8_t { debug, info, warning, critical };
enum class Audience : uint8_t { user, model };
enum class Action : uint8_t { none, block, deny };
enum class Health : uint8_t { idle, ok, broken };

struct Finding {
  std::string_view code = {};
  Severity severity = Severity::warning;
  std::string_view message = {};
  View fields = {};
  Audience audience = Audience::user;
  Action action = Action::none;
  bool repeat = false;          // continues what was already said at this severity; the desktop leaves it out
  int priority = 0;             // among texts for the model, higher numbers come later and are trimmed first
  std::string_view brief = {};  // the message without what it quotes from the conversation, if it quotes any
  std::string_view topic = {};  // tells apart alarms that share a code, for cooldowns; it quotes nothing
};

// What option() gives. A member of this type is read where it is used; one of type T, at the start of each
// call.
template <class T>
struct Option {
  std::string_view key;
  T fallback;

  T operator()() const {
    return detail::call->options != nullptr ? View(detail::call->options)[key].as<T>() : fallback;
  }
  operator T() const { return (*this)(); }
};

namespace detail {

inline View words(std::string_view text) {
  const Ref out = list({});
  for (size_t start = 0; start < text.size();) {
    const auto word = text.substr(start, text.find_first_of(" ,", start) - start);
    if (!word.empty()) out.push(word);
    start += word.size() + 1;
  }
  return out;
}

template <class Enum, class... Names>
const char* name_of(Enum value, Names... names) {
  return std::array{names...}.at(static_cast<size_t>(value));
}

[[gnu::cold]] inline void declare(std::string_view key, View fallback, std::string_view help, Limits limits) {
  const Ref about = Ref(call->result).field("options").field(key);
  about.set("default", fallback);
  about.set("help", help);
  if (limits.min) about.set("min", *limits.min);
  if (!limits.choices.empty()) about.set("choices", words(limits.choices));
  if (limits.required) about.set("required", true);
  if (limits.pattern) about.set("type", "pattern");
  if (!limits.items.null()) about.set("items", limits.items);
}

class Plugin {
 protected:
  // Declares an option and gives its value: bool, integer, double, text, or a View of a list or table.
  template <class T>
  [[gnu::always_inline]] auto option(std::string_view key, T fallback, std::string_view help,
                                     const Limits& limits = {}) const {
    using Plain = std::conditional_t<std::is_base_of_v<View, T>, View, T>;
    using Wide = std::conditional_t<std::is_same_v<T, int>, int64_t, Plain>;
    using Result = std::conditional_t<std::is_pointer_v<T>, std::string_view, Wide>;
    // Only `describe` comes without options.
    if (call->options == nullptr) declare(key, Ref().assign(fallback), help, limits);
    return Option<Result>{key, Result(fallback)};
  }

  // A list of texts, whose default is built only when it is needed.
  [[gnu::always_inline]] Option<View> option(std::string_view key,
                                             std::initializer_list<std::string_view> fallback,
                                             std::string_view help) const {
    return call->options == nullptr ? option(key, list(fallback), help, {.items = table({{"type", "text"}})})
                                    : Option<View>{key, {}};
  }

  // The folder of the config file that set this instance up.
  std::string_view config_folder() const { return options["config_folder"].text(); }

  const View options{call->options};
  const View event{call->event};
  const std::string_view kind = event["kind"].text();
  const View session{call->session};
  const View prepared{call->prepared};
  const Ref state{call->state};
  const Ref result{call->result};
};

}  // namespace detail

// Needs `void handle()`, and may have `void prepare()`.
class Detector : public detail::Plugin {
 protected:
  void report(const Finding& finding) const {
    using detail::name_of;
    result.field("findings")
        .push(table({{"code", finding.code},
                     {"severity", name_of(finding.severity, "debug", "info", "warning", "critical")},
                     {"message", finding.message},
                     {"fields", finding.fields},
                     {"audience", name_of(finding.audience, "user", "model")},
                     {"action", name_of(finding.action, "none", "block", "deny")},
                     {"repeat", finding.repeat},
                     {"priority", finding.priority},
                     {"brief", finding.brief},
                     {"topic", finding.topic}}));
  }

  void publish(Health health) const { result.set("health", detail::name_of(health, "idle", "ok", "broken")); }
  void publish(View status) const { result.set("status", status); }
  void skip_rest() const { result.set("skip", true); }

  // From prepare(): the host keeps this text out of everything that is not for the model.
  void declare_secret(std::string_view secret) const { result.field("secrets").push(secret); }

  // From prepare(): of the events in its description, it wants only these.
  void want_only(View kinds) const { result.set("events", kinds); }

  // From prepare(): a rule of the user's, for `session.standing_rules`, which is restated after a compaction.
  void declare_rule(std::string_view rule) const { result.field("standing_rules").push(rule); }

  // Ask for `compaction` and `usage` events to hear of every compaction.
  bool compacted() const {
    for (const View finding : View(detail::call->earlier)) {
      if (finding["code"] == "compacted") return true;
    }
    return kind == "compaction";
  }
};

// Needs `void deliver(canary::View finding)`; may have `void prepare()`, and `void handle()` for events.
class Sink : public detail::Plugin {
 protected:
  // "canary: project (session)": with several sessions open, it says which one.
  std::string title() const {
    const auto project = session["project"].text();
    std::string out = "canary: " + text::clip(project.substr(project.rfind('/') + 1), 60);
    out.append(" (").append(session["id"].text().substr(0, 8)).append(")");
    return text::replace(text::printable(out), "\n", " ");
  }
  void tell_user(std::string_view text) const {
    result.field("say").push(table({{"audience", "user"}, {"text", text}}));
  }

  // An escape sequence for the terminal that the client runs in.
  void tell_terminal(std::string_view sequence) const {
    result.field("say").push(table({{"audience", "terminal"}, {"text", sequence}}));
  }

  void tell_model(std::string_view text, int64_t priority = 0) const {
    result.field("say").push(table({{"audience", "model"}, {"text", text}, {"priority", priority}}));
  }
};

}  // namespace canary
