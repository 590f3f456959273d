// This is the base class of the sinks that post to a server.
#pragma once

#include <canary/sdk.hpp>
#include <stdexcept>

#include "discreet.hpp"
#include "record.hpp"

template <class Base>
struct Poster : Base {
  canary::View headers = this->option(
      "headers", canary::table({}),
      "Send these HTTP headers too. Each key is the name of a header. ${NAME} works as in `url`.",
      {.items = canary::table({{"type", "text"}}), .variables = true});
  double timeout = this->option(
      "timeout", 5.0, "Each try may take this many seconds. All tries together end after 25 seconds.",
      {.min = 0.1});
  int64_t retries = this->option("retries", 2,
                                 "Try again this many times after a refused connection, a status of 408, "
                                 "429, 500 or 502 to 504, or a timeout. A slow server may then get a finding "
                                 "twice, and one that asks to wait over 20 seconds gets no further try.",
                                 {.min = 0});
  bool include_text = this->option("include_text", false,
                                   "Also send words from the conversation: what the finding quotes, the text "
                                   "of the event and your latest prompt.");

  static void require_way_to(std::string_view url) {
    if (!url.starts_with("https://") && !url.starts_with("http://"))
      throw std::runtime_error("url must start with https:// or http://");
    if (!canary::has_program("curl"))
      throw std::runtime_error("nothing is posted, since curl is missing (install curl)");
  }

  // Returns the server's answer.
  std::string_view send(std::string_view url, canary::Ref own_headers, std::string_view body) const {
    for (size_t i = 0; i < headers.size(); ++i) own_headers.set(headers.key_at(i), headers.at(i));
    return canary::post(url, own_headers, body, timeout, retries);
  }

  std::string_view send_json(std::string_view url, canary::View body) const {
    return send(url, canary::table({{"Content-Type", "application/json"}}), canary::to_json(body));
  }

  // Returns the record that may leave the machine.
  canary::View record_to_send(canary::typed::Finding finding) const {
    const canary::Ref record = record_of(finding, this->session);
    if (include_text) {
      record.set("text", canary::text::clip(this->event.text(), 4000));
      record.set("prompt", this->session.latest_prompt());
    } else {
      record.set("message", discreet::message(finding, this->event, this->session));
      record.set("fields", discreet::figures(finding.fields()));
    }
    return record;
  }
};
