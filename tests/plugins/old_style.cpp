// This plugin reads its event by key, and has names of its own that the SDK uses too.
#include <canary/sdk.hpp>

using namespace canary;

struct Event {
  View value;
};

struct Session {
  std::string_view project;
};

struct Reply {
  std::string_view text;
};

struct Call {
  size_t tables = 0;
};

struct OldStyle : Detector {
  static constexpr About about{.name = "old_style", .events = "reply before_prompt"};

  Option<std::string_view> word = option("word", "sorry", "Look for this word.");
  State<int64_t> count{"count"};

  void handle() {
    if (kind != "reply" || !event["text"].contains(word())) return;
    count = count + 1;

    Call call;
    for (const View value : {View(event), View(session), options}) call.tables += value.size() > 0 ? 1U : 0U;
    const Session where{session["project"].text()};
    const Reply reply{Event{event["text"]}.value.text()};
    const View fields = table({{"count", int64_t{count}},
                               {"text", reply.text},
                               {"project", where.project},
                               {"tables", call.tables}});
    report({.code = "old_style", .message = expand("$count: $text in $project, $tables", fields)});
  }
};

CANARY_PLUGIN(OldStyle)
