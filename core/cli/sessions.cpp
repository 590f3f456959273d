#include "cli/sessions.hpp"

#include "clients/registry.hpp"
#include "config/paths.hpp"
#include "session/state.hpp"
#include "util/strings.hpp"

namespace canary::cli {

std::string complete_id(const std::string& given, const std::vector<std::string>& ids,
                        std::string_view what) {
  Value matches = Value::list();
  for (const auto& id : ids) {
    if (id == given) return id;
    if (id.starts_with(given)) matches.push(id);
  }
  if (matches.size() == 1) return matches.at(0).text();
  throw std::runtime_error(
      matches.size() == 0
          ? text::format("there is no {} with the id {}", what, given)
          : text::format("{} could be any of these, so give more of it: {}", given, text::listed(matches)));
}

std::string choose_session(const std::string& given) {
  const std::string wanted = given.empty() ? current_session() : given;
  if (!wanted.empty()) return complete_id(wanted, stored_sessions(), "session known to canary");
  for (const auto& id : stored_sessions()) {
    if (const auto state = peek_session(id); state && state->project == paths::project()) return id;
  }
  throw std::runtime_error("canary has seen no session in this folder; give an id from `canary status`");
}

}  // namespace canary::cli
