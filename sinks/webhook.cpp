// This sink posts a finding to a URL. It uses curl, so that canary needs no HTTP or TLS code.
#include "discreet.hpp"
#include "notification.hpp"
#include "record.hpp"

namespace {

using namespace canary;

// Writes one line of a curl config. The config goes to curl's standard input, because every user of the
// machine can read a command line.
std::string setting(const char* name, std::string_view value) {
  std::string quoted = text::replace(value, "\\", "\\\\");
  quoted = text::replace(quoted, "\"", "\\\"");
  quoted = text::replace(quoted, "\n", "\\n");
  quoted = text::replace(quoted, "\r", "\\r");
  return std::string(name) + " = \"" + quoted + "\"\n";
}

std::string header(std::string_view name, std::string_view value) {
  return setting("header", std::string(name).append(": ").append(value));
}

std::string content(std::string_view type, std::string_view data) {
  return header("Content-Type", type) + setting("data-raw", data);
}

std::string_view ntfy_priority(Severity severity) {
  if (severity == Severity::critical) return "urgent";
  if (severity == Severity::warning) return "default";
  return "low";
}

// curl prints each try's answer with its head, and then a line with the last status and where it redirects.
// A redirect is not followed, since that would drop the finding or hand it to another server.
void require_success(std::string_view printed) {
  const std::string_view summary = printed.substr(printed.rfind('\n') + 1);
  if (summary.starts_with('2')) return;
  const std::string status(summary.substr(0, 3));
  std::string what = "the server answered " + status;

  const std::string phrase_and_body = R"(([^\r\n]{0,60}).*?\r?\n\r?\n((?:(?!HTTP/[\d.]+ \d).){0,200}))";
  const View answer = match(R"((?s)HTTP/[\d.]+ )" + status + phrase_and_body,
                            printed.substr(0, printed.size() - summary.size()));
  if (answer.at(1) != " ") what += answer.at(1).text();
  // The rest of the new URL may be as secret as the old one.
  if (const View server = match(R"( (\w+://)(?:[^/]*@)?([^/?#]+))", summary); !server.null()) {
    what += ", and points to " + server.at(1).as<std::string>() + server.at(2).as<std::string>() +
            "; put the new address into `url`";
  } else if (const std::string_view reason = text::trim(answer.at(2).text());
             !reason.empty() && reason[0] != '<') {
    what += ": " + std::string(reason);
  }
  throw std::runtime_error(text::replace(text::printable(what), "\n", " "));
}

struct Webhook : Notification {
  static constexpr About about{
      .name = "webhook",
      .help = "Posts each finding to a URL, as plain JSON or as a message for Slack or ntfy."};

  std::string_view url = option(
      "url", "",
      "Post to this URL. For ntfy, give the URL of the topic. ${NAME} stands for an environment variable.",
      {.required = true, .variables = true});
  std::string_view format =
      option("format", "json", "Choose the format that the server expects.", {.choices = "json slack ntfy"});
  View headers =
      option("headers", table({}),
             "Send these HTTP headers too. Each key is the name of a header. ${NAME} works as in `url`.",
             {.items = table({{"type", "text"}}), .variables = true});
  double timeout =
      option("timeout", 5.0, "Each try may take this many seconds. All tries together end after 25 seconds.",
             {.min = 0.1});
  int64_t retries = option("retries", 2,
                           "Try again this many times after a refused connection, a status of 408, 429, 500 "
                           "or 502 to 504, or a timeout. A slow server may then get a finding twice, and one "
                           "that asks to wait over 20 seconds gets no further try.",
                           {.min = 0});
  bool include_text = option("include_text", false,
                             "Also send words from the conversation: what the finding quotes, the text of "
                             "the event and your latest prompt.");

  void prepare() const {
    if (!url.starts_with("https://") && !url.starts_with("http://")) {
      throw std::runtime_error("url must start with https:// or http://");
    }
    if (!has_program("curl")) throw std::runtime_error("no webhook, since curl is missing (install curl)");
  }

  void deliver(typed::Finding finding) const {
    std::string config = setting("url", url) + setting("max-time", std::to_string(timeout)) +
                         setting("retry", std::to_string(retries));
    for (size_t i = 0; i < headers.size(); ++i) {
      config += header(headers.key_at(i), headers.at(i).text());
    }
    config += request(record_to_send(finding));
    require_success(run(list({"curl", "--disable", "--silent", "--show-error", "--globoff",
                              "--retry-connrefused", "--retry-max-time", "20", "--include", "--write-out",
                              "\\n%{http_code} %{redirect_url}", "--config", "-"}),
                        config, 25'000));
  }

  // Returns the record that may leave the machine.
  View record_to_send(typed::Finding finding) const {
    const Ref record = record_of(finding, session);
    if (include_text) {
      record.set("text", text::clip(event.text(), 4000));
      record.set("prompt", session.latest_prompt());
    } else {
      record.set("message", discreet::message(finding, event, session));
      record.set("fields", discreet::figures(finding.fields()));
    }
    return record;
  }

  // A record has the keys of a finding, so it can be shown like one.
  std::string request(typed::Finding record) const {
    if (format == "json") return content("application/json", to_json(record));

    std::string message = body(record);
    const std::string_view quote = record["text"].text();
    if (!quote.empty()) message += "\n\n" + text::printable(text::clip(quote, 300));
    if (format == "slack") {
      // The text is escaped, so that it cannot make a link or call @channel.
      const View payload =
          table({{"text", text::escape_markup(title() + "\n" + message)}, {"mrkdwn", false}});
      return content("application/json", to_json(payload));
    }
    return header("Title", title()) + header("Priority", ntfy_priority(record.severity())) +
           content("text/plain; charset=utf-8", message);
  }
};

}  // namespace

CANARY_PLUGIN(Webhook)
