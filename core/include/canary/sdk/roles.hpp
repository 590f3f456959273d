// The two base classes of a plugin, Detector and Sink.
#pragma once

#include <canary/sdk/event.hpp>
#include <canary/sdk/finding.hpp>
#include <canary/sdk/options.hpp>
#include <canary/sdk/session.hpp>
#include <canary/sdk/text.hpp>
#include <concepts>
#include <utility>
#include <vector>

namespace canary {

// Every plugin describes itself in a member `static constexpr canary::About about`.
struct About {
  std::string_view name = {};
  std::string_view help = {};    // `canary plugins` shows this sentence.
  std::string_view events = {};  // handle() is called for these kinds, which have spaces between them.
  bool subagents = false;        // It gets the events of subagents too.
  bool speaks =
      false;  // It is a quick sink that answers in the session. Others run after the hook has answered.
  std::string_view audience = "user";  // A sink takes the findings for "user", "model" or "user model".
  bool needs_table = false;            // It is not run until the config has a table for it.
  bool silent = false;                 // It is a sink that tells the user nothing of a finding.
  // While its health is idle, it needs no `outside`, no command's `network` and none of the files that
  // commands have changed. A scan works those out only on demand.
  bool thrifty = false;
  std::string_view runners = {};  // This option has test runners of the user's, which the host then knows.
  bool asks_model = false;        // It may call ask_model().
};

namespace detail {

class Plugin {
 protected:
  using Kind = typed::Kind;
  using Outcome = typed::Outcome;

  // Declares an option and returns its value. Use it to initialise a member. The default decides the type,
  // and is a bool, an integer, a double, a text, or a View of a list or table.
  template <class T>
  auto option(std::string_view key, T fallback, std::string_view help, const Limits& limits = {}) const {
    // A Ref is read as a View, an int as an int64_t, and a string literal as a string_view.
    using Plain = std::conditional_t<std::is_base_of_v<View, T>, View, T>;
    using Wide = std::conditional_t<std::is_same_v<T, int>, int64_t, Plain>;
    using Result = std::conditional_t<std::is_pointer_v<T>, std::string_view, Wide>;
    if (is_describing()) declare(key, Ref().assign(fallback), help, limits);
    return Option<Result>{key, Result(fallback)};
  }

  // Declares a list of texts. The host checks that each has this `format`, such as "command".
  Option<View> option(std::string_view key, std::initializer_list<std::string_view> fallback,
                      std::string_view help, std::string_view format = {}) const {
    if (!is_describing()) return {key, {}};
    const Ref items = table({{"type", "text"}});
    if (!format.empty()) items.set("format", format);
    return option(key, list(fallback), help, {.items = items});
  }

  // Declares a table of tables with names of the user's choice. `describe_keys` returns the keys of each.
  Option<View> tables(std::string_view key, std::string_view help, View (*describe_keys)()) const {
    if (!is_describing()) return {key, {}};
    return option(key, table({}), help, {.items = table({{"type", "table"}, {"options", describe_keys()}})});
  }

  // It is the folder of the config file that set this instance up.
  std::string_view config_folder() const { return options["config_folder"].text(); }

  // Tells whether the table of this name among the options comes from the project's own config.
  bool is_projects(std::string_view name) const { return options["project_tables"].has(name); }

  const View options{call->options};
  const typed::Event event{View(call->event)};  // For a sink's finding, it is the event that led to that.
  const std::string_view kind = event["kind"].text();
  const typed::Session session{View(call->session)};
  const View prepared{call->prepared};  // It holds what prepare() put into `result`.
  const Ref state{call->state};         // The host keeps it between calls. Each State is a part of it.
  const Ref result{call->result};       // The host reads it when the call returns.
};

}  // namespace detail

// A detector turns events into findings. It needs `void handle()`, and may have `void prepare()`.
// The host may repeat a call of handle(), so that must write nothing but its state and its result.
class Detector : public detail::Plugin {
 protected:
  void report(const Finding& finding) const {
    result.field("findings")
        .push(table({{"code", finding.code},
                     {"severity", stored::name_of(finding.severity)},
                     {"message", finding.message},
                     {"fields", finding.fields},
                     {"audience", stored::name_of(finding.audience)},
                     {"action", stored::name_of(finding.action)},
                     {"repeat", finding.repeat},
                     {"priority", finding.priority},
                     {"brief", finding.brief},
                     {"topic", finding.topic},
                     {"details", finding.details},
                     {"urgent", finding.urgent},
                     {"commands", finding.commands},
                     {"quotes", finding.quotes},
                     {"compaction", finding.compaction},
                     {"offers", finding.offers},
                     {"compacts", finding.compacts},
                     {"suspect", finding.suspect}}));
  }

  // The status line and `canary status` show it.
  void publish(Health health) const { result.set("health", stored::name_of(health)); }
  // The host stores this table as the detector's status.
  void publish(View status) const { result.set("status", status); }

  // The host masks the prompt, and puts it to the user's model once nobody waits. If that gives JSON which
  // fits the
  // schema, this detector later gets an `answer` event, with the `note`. The host tells the user of a
  // failure.
  void ask_model(std::string_view system, std::string_view prompt, View schema, View note = {}) const {
    result.set("ask", table({{"system", system}, {"prompt", prompt}, {"schema", schema}, {"note", note}}));
  }

  // Keeps this event from the detectors that come later in the pipeline.
  void skip_rest() const { result.set("skip", true); }

  // Call this for a partial reply, or for a call while the session is behind. The host then reads on for a
  // moment, and asks again.
  void wait_for_reply() const { result.set("wait", true); }

  // Returns what has been found in this event so far, by earlier detectors and then by this one.
  std::vector<typed::Finding> found_so_far() const {
    std::vector<typed::Finding> all = detail::each<typed::Finding>(View(detail::call->earlier));
    for (const View own : result["findings"]) all.emplace_back(own);
    return all;
  }

  // To hear of every compaction, ask for `compaction` and `usage` events, and list a detector that finds
  // compactions earlier in the pipeline.
  bool compacted() const {
    for (const View finding : View(detail::call->earlier)) {
      if (finding["compaction"].flag()) return true;
    }
    return kind == "compaction";
  }

  // The calls below are for prepare().

  // The host hides this text in everything that is not meant for the model.
  void declare_secret(std::string_view secret) const { result.field("secrets").push(secret); }

  // A rule with these words forbids this pattern. If it is about keys, the host masks what the pattern
  // matches.
  void declare_forbidden(std::string_view pattern, std::string_view rule) const {
    result.field("forbidden").push(table({{"pattern", pattern}, {"rule", rule}}));
  }

  // This rule of the user's is restated after a compaction.
  void declare_rule(std::string_view rule) const { result.field("standing_rules").push(rule); }

  // The detector gets this list of kinds in place of `about.events`. handle() may call it too, to spare a
  // scan
  // the events that cannot matter yet. That holds until the next call of it, or until the process ends.
  void want_only(View kinds) const { result.set("events", kinds); }
};

// A sink delivers findings. It needs `void deliver(finding)`, and may have `void prepare()`.
// If it asks for events, it also needs `void handle()`.
class Sink : public detail::Plugin {
 protected:
  // Returns "canary: project (session)", which tells the user which session an alarm is from.
  std::string title() const {
    const std::string_view project = session.project();
    const std::string name = text::one_line(project.substr(project.rfind('/') + 1), 60);
    return text::printable("canary: " + name + " (" + std::string(text::short_id(session.id())) + ")");
  }

  // In prepare(), says why a finding may not arrive. The sink's fallback then gets each finding too.
  void doubt(std::string_view why) const { result.set("doubt", why); }
  // In prepare(), gives `canary notify` a line for a user who sees no notification.
  void advise(std::string_view advice) const { result.set("advice", advice); }

  // The calls below need `about.speaks`.

  void tell_user(std::string_view text) const { say("user", text); }
  // The remark joins the last line of the alarm before it, so that this stays within three lines.
  void add_remark(std::string_view text) const { say("user", text).set("remark", true); }
  void tell_terminal(std::string_view escape_sequence) const { say("terminal", escape_sequence); }
  void tell_model(std::string_view text, int64_t priority = 0) const {
    say("model", text).set("priority", priority);
  }

 private:
  Ref say(std::string_view audience, std::string_view text) const {
    return result.field("say").append().assign(table({{"audience", audience}, {"text", text}}));
  }
};

namespace typed {
using canary::Detector;
using canary::Sink;
}  // namespace typed

}  // namespace canary
