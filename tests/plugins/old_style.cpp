// This plugin uses only the SDK of release 0.1, and has names of its own that the SDK has since come to use.
// It must go on building as it is.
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

enum class Kind : uint8_t { reply, other };

struct OldStyle : Detector {
  static constexpr About about{.name = "old_style", .events = "reply before_prompt"};

  Option<std::string_view> word = option("word", "sorry", "Look for this word.");
  State<int64_t> count{"count"};

  void handle() {
    const Kind sort = kind == "reply" ? Kind::reply : Kind::other;
    if (sort != Kind::reply || !event["text"].contains(word())) return;
    count = count + 1;

    Call call;
    for (auto value : {event, session, options}) call.tables += value.size() > 0 ? 1U : 0U;
    const Session where{session["project"].text()};
    // `event` is a plain View, so a copy of it can be pointed at one of its members.
    auto member = event;
    member = member["text"];
    const Reply reply{Event{member}.value.text()};
    const View fields = table({{"count", int64_t{count}},
                               {"text", reply.text},
                               {"project", where.project},
                               {"tables", call.tables}});
    report({.code = "old_style", .message = expand("$count: $text in $project, $tables", fields)});
  }
};

CANARY_PLUGIN(OldStyle)
