#include "clients/registry.hpp"
#include "fuzz.hpp"

using namespace canary;

void fuzz(std::string_view input) {
  const Value payload = parse_json(input).value_or(Value());
  for (const Client* client : all_clients()) {
    if (const Screen* screen = client->screen) {
      require(screen->read_status(payload).tokens >= 0);
      if (const auto display = screen->read_display(input))
        require(parse_json(screen->write_display(display->lines)).has_value());
    }
    const std::string model(input.substr(0, 100));
    require(client->window({.model = model}, {}, 0).size > 0);
    const auto request = client->read_hook(payload);
    if (!request) continue;
    require(!text::contains(request->session_id + request->agent, "/"));
    const std::string said = "x" + std::string(input);
    const std::string answer =
        client->write_answer(*request, {said, said, said, said, {canary::Action::deny, said}});
    require(request->can.guide_summary || parse_json(answer).has_value());
  }
}
