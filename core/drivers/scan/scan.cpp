#include "drivers/scan/scan.hpp"

#include <atomic>
#include <deque>
#include <future>

#include "config/options.hpp"
#include "drivers/scan/families.hpp"
#include "drivers/scan/profile_builder.hpp"
#include "drivers/workspace.hpp"
#include "llm/answers.hpp"
#include "model/abi.hpp"
#include "session/mutes.hpp"
#include "util/fields.hpp"
#include "util/file_name.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

// A batch is large enough that starting a worker costs little, and small enough that results keep coming.
constexpr uint64_t least_batch = 2 * os::megabyte;
constexpr uint64_t largest_batch = 256 * os::megabyte;
constexpr os::Milliseconds batch_limit = 86'400'000;
constexpr os::Milliseconds call_limit = 2000;

struct Batch {
  std::vector<std::vector<FileName>> families;
  ScanOrder order;

  CANARY_FIELDS(families, order)
};

std::string failure_of(const Alarm& alarm, const std::string& path) {
  const char* call = !alarm.refused ? "" : *alarm.refused ? " (the call was refused)" : " (the call ran)";
  return text::format("{}:{}: {} {}{}: {}", path, alarm.line.value_or(1), name_of(alarm.finding.severity),
                      alarm.finding.code, call, alarm.finding.message);
}

FileReport scan_file(const std::string& path, const ScanOrder& order, const Workspace& workspace,
                     const worker::Parent& parent, std::unordered_set<int64_t>* seen) try {
  ProfileBuilder builder(order.profiles);
  Value findings = Value::list();
  std::vector<std::string> failures;
  const auto on_alarm = [&](const Alarm& alarm) {
    if (!order.detectors.empty() && std::ranges::count(order.detectors, alarm.finding.detector) == 0) return;
    builder.add_alarm(alarm);
    if (order.fail_on && alarm.finding.severity >= *order.fail_on)
      failures.push_back(failure_of(alarm, path));
    if (order.json && !is_silent_repeat(alarm.finding)) findings.push(to_abi(alarm));
  };
  ScanObserver observer{std::bind_front(&ProfileBuilder::add_line, &builder),
                        std::bind_front(&ProfileBuilder::add_event, &builder), on_alarm,
                        parent.report_progress};
  std::vector<Inquiry> unanswered;
  if (order.answers_of) {
    observer.on_inquiry = [&, model = *order.answers_of](const Inquiry& inquiry) {
      auto answer = llm::known_answer(model, from_value<llm::Question>(inquiry.question));
      if (!answer) unanswered.push_back(inquiry);
      return answer;
    };
  }
  Scanned scanned = scan_transcript(path, workspace, observer, seen);
  Profile profile = builder.finish(scanned);

  FileReport report{"", {}, scanned.problems};
  const bool is_old = profile.active > 0 && profile.active < order.since;
  if (profile.unread_calls > 0) {
    report.problems.push_back(text::format(
        "{}: {} command(s) went unchecked, since a script computed them and the client did not record them",
        path, profile.unread_calls));
  }
  if (is_old || scanned.is_copy || (order.only_with_findings && profile.is_quiet())) return report;
  report.unanswered = std::move(unanswered);
  report.failures = std::move(failures);
  if (order.json) {
    scanned.summary.add("title", profile.title.empty() ? Value() : profile.title);
    scanned.summary.add("assumed_instructions", profile.assumed_instructions);
    scanned.summary.add("unread_calls", profile.unread_calls);
    Value& rewrites = scanned.summary.add("cache_rewrites", Value::table());
    for (const auto& [cause, tally] : profile.rewrites)
      rewrites.add(cause, Value::table({{"count", tally.count}, {"tokens", tally.tokens}}));
    scanned.summary.add("largest", profile.largest.describe());
    scanned.summary.add("findings", std::move(findings));
    report.json = to_json(scanned.summary) + "\n";
  }
  if (order.profiles) report.profile = std::move(profile);
  return report;
} catch (const std::runtime_error& error) {
  return {"", {}, {std::string("canary: ") + error.what()}};
}

Config config_for(const ScanOrder& order) {
  if (!order.only_config.path.empty()) return Config::load(order.only_config.path);
  return Config::for_scan(paths::project(), order.more_config.path, order.answers_of.has_value());
}

void scan_batch(const Value& request, const worker::Parent& parent) {
  const auto batch = from_value<Batch>(request);
  const Workspace workspace(config_for(batch.order), Wiring::Scope::detectors, parent.crashes);
  std::vector<FileReport> reports(1);
  for (const Problem& problem : workspace.config().problems())
    reports.front().problems.push_back(problem.text());
  Value names = Value::list({host_detector});
  for (const Instance& instance : workspace.wiring().instances()) names.push(instance.name);
  for (const std::string& name : batch.order.detectors) {
    if (!names.has(name))
      reports.front().problems.push_back(
          text::format("canary: --detector: no pipeline runs \"{}\"; {}", name, suggest(name, names)));
  }
  for (const auto& family : batch.families) {
    std::unordered_set<int64_t> seen;
    for (const FileName& file : family)
      reports.push_back(
          scan_file(file.path, batch.order, workspace, parent, family.size() > 1 ? &seen : nullptr));
  }
  parent.answer(to_value(reports));
}

uint64_t size_of(const std::string& file) {
  return os::file_info(file).value_or(os::FileInfo()).size;
}

std::deque<Batch> split(const std::vector<std::string>& files, uint64_t share, const ScanOrder& order) {
  std::deque<Batch> batches;
  uint64_t bytes = share;
  for (const auto& family : in_families(files)) {
    if (bytes >= share) {
      batches.push_back({{}, order});
      bytes = 0;
    }
    batches.back().families.emplace_back();
    for (const std::string& file : family) {
      batches.back().families.back().push_back({file});
      bytes += size_of(file);
    }
  }
  return batches;
}

}  // namespace

const worker::Job scan_job{.name = "scan", .run = scan_batch};

void scan_files(const std::vector<std::string>& files, const ScanOrder& order, const ScanOutput& output) {
  const size_t workers = 2 * os::cores() - 1;
  uint64_t total = 1;
  for (const auto& file : files) total += size_of(file);
  std::deque<Batch> batches =
      split(files, std::clamp<uint64_t>(total / workers + 1, least_batch, largest_batch), order);

  std::atomic<uint64_t> done = 0;
  const auto run = [&done](const Batch& batch) {
    return worker::run(scan_job, to_value(batch),
                       {.deadline = os::Deadline(batch_limit),
                        .call_limit = call_limit,
                        .on_progress = [&done](uint64_t bytes) { done += bytes; }});
  };
  const auto show_progress = [&] {
    output.on_progress(static_cast<double>(done) / static_cast<double>(total));
  };

  std::deque<std::future<Value>> running;
  while (!batches.empty() || !running.empty()) {
    for (; !batches.empty() && running.size() < workers; batches.pop_front())
      running.push_back(std::async(std::launch::async, run, batches.front()));
    while (running.front().wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout)
      show_progress();
    for (auto& report : from_value<std::vector<FileReport>>(running.front().get()))
      output.on_report(std::move(report));
    running.pop_front();
    show_progress();
  }
}

}  // namespace canary
