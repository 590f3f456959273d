#include "handoff/offers.hpp"

#include "config/checkout.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace canary::handoff {
namespace {

enum class Claim : uint8_t { none, mention, free, own };

// The work of a worktree that is gone has gone into the main one.
std::string tree_of(const std::string& project, const std::string& repository) {
  const auto checkout = checkout_of(project);
  if (checkout && checkout->repository == repository) return checkout->tree;
  return os::file_info(project) || repository.empty() ? project : repository;
}

Claim claim_to(const Record& record, const Facts& session, bool after_clear) {
  constexpr int64_t a_moment = 30'000;
  if (record.id == session.id ||
      (record.project != session.project && record.repository != session.repository))
    return Claim::none;
  if (!record.is_fresh()) return record.waits() ? Claim::mention : Claim::none;
  const bool is_this_terminal = record.process && record.process == session.process;
  if (record.process && !is_this_terminal && os::is_running(*record.process)) return Claim::none;

  const bool is_same_task =
      record.client == session.client &&
      (record.project == session.project ||
       tree_of(record.project, record.repository) == tree_of(session.project, session.repository));
  const bool was_just_cleared = is_same_task && after_clear && session.now - record.cleared < a_moment;
  // The user may have cleared the session in order to start something else.
  if (!record.offered) return was_just_cleared && record.reason == "clear" ? Claim::mention : Claim::none;
  if (!is_same_task) return Claim::mention;
  return is_this_terminal || was_just_cleared ? Claim::own : Claim::free;
}

}  // namespace

Offers offers_for(const Facts& session, bool after_clear, std::vector<Record> records) {
  std::vector<std::pair<Claim, Record>> claims;
  for (Record& record : records) {
    if (const Claim claim = claim_to(record, session, after_clear); claim != Claim::none)
      claims.emplace_back(claim, std::move(record));
  }
  const auto best = std::ranges::max_element(claims, {}, [](const auto& each) { return each.first; });
  // A terminal that has just cleared its own work gets no other's in its place.
  const bool has_just_cleared =
      std::ranges::any_of(claims, [](const auto& each) { return !each.second.offered; });
  Offers offers;
  for (auto each = claims.begin(); each != claims.end(); ++each) {
    auto& [claim, record] = *each;
    if (each == best && (claim == Claim::own || (claim == Claim::free && !has_just_cleared))) {
      offers.to_give = std::move(record);
    } else if (claim == Claim::mention || record.waits()) {
      offers.to_mention.push_back(std::move(record));
    }
  }
  return offers;
}

}  // namespace canary::handoff
