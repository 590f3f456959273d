#include "cli/scan/review.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "llm/answers.hpp"
#include "llm/usage.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

constexpr size_t side_by_side = 4;
constexpr size_t most_failures_in_a_row = 8;

std::vector<Inquiry> open_questions(const std::vector<std::string>& files, ScanOrder order) {
  order.json = order.profiles = order.only_with_findings = false;
  std::vector<Inquiry> all;
  std::set<int64_t> seen;
  ProgressLine progress;
  const auto gather = [&](FileReport report) {
    for (Inquiry& inquiry : report.unanswered) {
      if (seen.insert(text::fingerprint(to_json(inquiry.question))).second) all.push_back(std::move(inquiry));
    }
  };
  scan_files(files, order, {gather, [&](double share) { progress.show(share); }});
  return all;
}

// It gives how often each error came up.
std::map<std::string, size_t> ask_all(const llm::Model& model, const std::vector<Inquiry>& inquiries,
                                      size_t& answered) {
  std::atomic<size_t> next = 0;
  size_t failures_in_a_row = 0;
  std::mutex mutex;
  std::map<std::string, size_t> errors;
  const auto work = [&] {
    for (size_t i = next++; i < inquiries.size(); i = next++) try {
        llm::note_usage({.requests = 1}, "");
        llm::ask_and_keep(model, from_value<llm::Question>(inquiries[i].question), "");
        const std::scoped_lock lock(mutex);
        ++answered;
        failures_in_a_row = 0;
      } catch (const std::runtime_error& error) {
        const std::scoped_lock lock(mutex);
        ++errors[error.what()];
        if (dynamic_cast<const llm::Unavailable*>(&error) != nullptr ||
            ++failures_in_a_row >= most_failures_in_a_row)
          next = inquiries.size();
      }
  };
  std::vector<std::future<void>> workers(side_by_side);
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  ProgressLine progress;
  for (auto& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
      const std::scoped_lock lock(mutex);
      progress.show(static_cast<double>(answered) / static_cast<double>(inquiries.size()));
    }
  }
  return errors;
}

}  // namespace

Reviewed fetch_answers(const std::vector<std::string>& files, ScanOrder& order, bool yes) {
  const llm::Model model = llm::Model::of_user();
  const std::string where = model.describe();
  order.answers_of = model.identity();
  const std::vector<Inquiry> inquiries = open_questions(files, order);
  int64_t tokens = 0;
  for (const Inquiry& inquiry : inquiries) tokens += llm::estimate_tokens(to_json(inquiry.question));
  // The standard output may be JSON.
  print_error(inquiries.empty()
                  ? "The review takes 0 requests, since every turn has its answer."
                  : text::format("The review takes {} request(s), of about {} tokens in all. They go to {}, "
                                 "and quote your sessions with passwords and keys masked.",
                                 inquiries.size(), text::grouped(tokens), where));
  if (!inquiries.empty() && !yes) {
    if (!os::is_terminal(os::Stream::input))
      throw std::runtime_error("nothing was sent, since nobody can be asked here; add --yes to go ahead");
    if (!confirm("Go ahead?", false)) return Reviewed::declined;
  }

  size_t answered = 0;
  size_t shown = 0;
  for (const auto& [error, times] : ask_all(model, inquiries, answered)) {
    if (++shown <= 3) print_error(text::format("canary: {} ({} time(s))", error, times));
  }
  if (answered == inquiries.size()) return Reviewed::all;
  print_error(text::format("canary: {} turn(s) went unreviewed. Run this again to ask only about those.",
                           inquiries.size() - answered));
  return Reviewed::some;
}

}  // namespace canary::cli
