// This sink posts each record to an OpenTelemetry collector, as an OTLP/HTTP log record in JSON.
#include <array>

#include "poster.hpp"

using namespace canary;

namespace {

View attributes_of(View record, std::string_view prefix);

// In OTLP's JSON, a 64-bit number is a text.
View any_value(View value) {
  if (value.is_table()) return table({{"kvlistValue", table({{"values", attributes_of(value, "")}})}});
  if (value.is_list()) {
    const Ref items = list({});
    for (const View item : value) items.push(any_value(item));
    return table({{"arrayValue", table({{"values", items}})}});
  }
  const std::string_view json = to_json(value);
  if (json.starts_with('"')) return table({{"stringValue", value}});
  if (json == "true" || json == "false") return table({{"boolValue", value}});
  if (value.null()) return table({});
  return json.find_first_of(".eE") == std::string_view::npos ? table({{"intValue", json}})
                                                             : table({{"doubleValue", value}});
}

View attributes_of(View record, std::string_view prefix) {
  const Ref all = list({});
  for (size_t i = 0; i < record.size(); ++i) {
    if (!record.at(i).null())
      all.push(
          table({{"key", std::string(prefix).append(record.key_at(i))}, {"value", any_value(record.at(i))}}));
  }
  return all;
}

struct Otlp : Poster<Sink> {
  static constexpr About about{
      .name = "otlp",
      .help = "Posts each finding, and a summary of each session, to an OpenTelemetry collector.",
      .events = "session_end"};

  std::string_view url =
      option("url", "",
             "Post to this URL. One with no path gets /v1/logs. ${NAME} stands for an environment variable.",
             {.required = true, .variables = true});

  void prepare() const { require_way_to(url); }
  void deliver(typed::Finding finding) const { post_record(record_to_send(finding)); }
  void handle() const {
    if (wants_summary(options)) post_record(summary_of(event, session));
  }

  void post_record(View record) const {
    constexpr std::array numbers{5, 9, 13, 17};
    constexpr std::array names{"DEBUG", "INFO", "WARN", "ERROR"};
    const auto level = static_cast<size_t>(typed::Finding(record).severity());
    const Ref details = Ref().assign(record);
    details.set("message", View());
    details.set("time", View());
    const Ref log = table({{"timeUnixNano", std::to_string(record["time"].integer()) + "000000"},
                           {"severityNumber", numbers.at(level)},
                           {"severityText", names.at(level)},
                           {"eventName", "canary." + record["code"].as<std::string>()},
                           {"body", any_value(record["message"])},
                           {"attributes", attributes_of(details, "canary.")}});
    const Ref logs = table({});
    const Ref resource = logs.field("resourceLogs").append();
    resource.field("resource").set("attributes", attributes_of(table({{"service.name", "canary"}}), ""));
    const Ref scope = resource.field("scopeLogs").append();
    scope.field("scope").set("name", "canary");
    scope.field("logRecords").push(log);

    const View base = match(R"(^(https?://[^/?]+)/?$)", url);
    const std::string address = base.null() ? std::string(url) : base.at(1).as<std::string>() + "/v1/logs";
    const View refused = from_json(send_json(address, logs))["partialSuccess"];
    const View count = refused["rejectedLogRecords"];
    if (count.integer() > 0 || count == "1")
      throw std::runtime_error("the collector refused a record: " +
                               text::one_line(refused["errorMessage"].text(), 200));
  }
};

}  // namespace

CANARY_PLUGIN(Otlp)
