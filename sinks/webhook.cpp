// This sink posts a finding to a URL.
#include <canary/sdk.hpp>

#include "notification.hpp"
#include "poster.hpp"

using namespace canary;

struct Webhook : Poster<Notification> {
  static constexpr About about{
      .name = "webhook",
      .help = "Posts each finding to a URL, as plain JSON or as a message for Slack or ntfy.",
      .events = "session_end"};

  std::string_view url = option(
      "url", "",
      "Post to this URL. For ntfy, give the URL of the topic. ${NAME} stands for an environment variable.",
      {.required = true, .variables = true});
  std::string_view format =
      option("format", "json", "Choose the format that the server expects.", {.choices = "json slack ntfy"});

  void prepare() const { require_way_to(url); }

  void handle() const {
    if (format == "json" && wants_summary(options)) send_json(url, summary_of(event, session));
  }

  void deliver(typed::Finding finding) const {
    // A record has the keys of a finding, so it can be shown like one.
    const typed::Finding record = record_to_send(finding);
    std::string message = body(record);
    const std::string_view quote = record["text"].text();
    if (!quote.empty()) message += "\n\n" + text::printable(text::clip(quote, 300));

    if (format == "json") {
      send_json(url, record);
    } else if (format == "slack") {
      // The text is escaped, so that it cannot make a link or call @channel.
      send_json(url, table({{"text", text::escape_markup(title() + "\n" + message)}, {"mrkdwn", false}}));
    } else {
      const Severity severity = record.severity();
      const char* priority = severity == Severity::critical  ? "urgent"
                             : severity == Severity::warning ? "default"
                                                             : "low";
      send(url,
           table({{"Content-Type", "text/plain; charset=utf-8"}, {"Title", title()}, {"Priority", priority}}),
           message);
    }
  }
};

CANARY_PLUGIN(Webhook)
