#include "cli/scan/batches.hpp"

#include <atomic>
#include <deque>
#include <future>
#include <numeric>
#include <span>

#include "cli/scan/chart.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "os/heap.hpp"
#include "os/shared.hpp"
#include "plugins/services.hpp"
#include "util/json.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

using Files = std::span<const std::string>;

// Large enough that starting a worker costs little, small enough that results keep coming.
constexpr uint64_t least_batch = 2 * os::megabyte;
constexpr uint64_t largest_batch = 64 * os::megabyte;
constexpr os::Milliseconds batch_limit = 86'400'000;
constexpr os::Milliseconds call_limit = 2000;

// A worker answers in lines, each marked by its first character.
constexpr char json_mark = 'j';
constexpr char chart_mark = 'c';
constexpr char problem_mark = '!';

void add_problem(std::string& out, const std::string& problem) {
  out += problem_mark + to_json(Value::list({problem})) + "\n";
}

void scan_file(const std::string& file, const Config& config, const Wiring& wiring,
               const claude::WindowSettings& settings, const ScanOutput& output, std::atomic<uint64_t>& done,
               std::string& out) {
  Chart chart;
  std::string findings;
  ScanObserver observer;
  if (output.on_chart)
    observer.on_event = [&](const Value& event, int64_t tokens) { chart.add_event(event, tokens); };
  observer.on_progress = [&](uint64_t bytes) { done += bytes; };
  observer.on_finding = [&](const Value& finding) {
    if (output.on_chart) chart.add_finding(finding);
    if (output.on_json) findings.append(findings.empty() ? "" : ",").append(to_json(finding));
  };
  const Scanned scanned = scan_transcript(file, config, wiring, settings, observer);
  for (const auto& problem : scanned.problems) add_problem(out, problem);
  if (output.on_chart) out += chart_mark + to_json(chart.finish(scanned)) + "\n";
  if (!output.on_json) return;
  out += json_mark + to_json(scanned.summary);
  out.back() = ',';
  out.append("\"findings\":[").append(findings).append("]}\n");
}

std::string scan_batch(Files files, const ScanOutput& output, std::atomic<uint64_t>& done) {
  const auto job = [&](const Casualties& casualties) {
    os::ready_heap_for_scan();
    Config config = Config::for_project(paths::project());
    const Wiring wiring(config, Wiring::Scope::detectors, casualties);
    const auto settings = claude::WindowSettings::read(paths::home(), "");
    read_files_once();
    os::Work work;
    for (const auto& problem : config.problems()) add_problem(work.output, problem);
    for (const auto& file : files) {
      try {
        scan_file(file, config, wiring, settings, output, done, work.output);
      } catch (const std::runtime_error& error) {
        add_problem(work.output, text::join("canary: ", error.what()));
      }
    }
    return work;
  };
  return supervise(job, os::Deadline(batch_limit), call_limit);
}

void pass_on(std::string_view lines, const ScanOutput& output) {
  for (size_t end = 0; (end = lines.find('\n')) != std::string_view::npos; lines.remove_prefix(end + 1)) {
    const auto content = lines.substr(1, end);
    if (lines[0] == json_mark) output.on_json(content);
    if (lines[0] == chart_mark) output.on_chart(parse_json(content).value_or(Value()));
    if (lines[0] == problem_mark) output.on_problem(parse_json(content).value_or(Value()).at(0).text());
  }
}

}  // namespace

void scan_files(const std::vector<std::string>& files, const ScanOutput& output) {
  const size_t workers = 2 * os::cores() - 1;
  std::vector<uint64_t> sizes;
  sizes.reserve(files.size());
  for (const auto& file : files) sizes.push_back(os::file_info(file).value_or(os::FileInfo()).size);
  const uint64_t total = std::reduce(sizes.begin(), sizes.end());
  const uint64_t share = std::clamp(total / workers + 1, least_batch, largest_batch);
  std::deque<Files> batches;
  for (size_t start = 0, end = 0; start < files.size(); start = end) {
    for (uint64_t bytes = 0; end < files.size() && bytes < share;) bytes += sizes[end++];
    batches.push_back(Files(files).subspan(start, end - start));
  }

  const auto done = os::share_with_workers<std::atomic<uint64_t>>();
  // A thread would slow each allocation of its worker, so there is none unless something goes on meanwhile.
  const bool alone = (workers == 1 || batches.size() == 1) && !output.on_waiting;
  const auto launch = alone ? std::launch::deferred : std::launch::async;
  std::deque<std::future<std::string>> running;
  while (!batches.empty() || !running.empty()) {
    for (; !batches.empty() && running.size() < workers; batches.pop_front()) {
      running.push_back(std::async(launch, scan_batch, batches.front(), std::cref(output), std::ref(*done)));
    }
    const auto show_progress = [&] {
      if (output.on_waiting) output.on_waiting(static_cast<double>(*done) / static_cast<double>(total + 1));
    };
    while (running.front().wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout)
      show_progress();
    pass_on(running.front().get(), output);
    running.pop_front();
    show_progress();
  }
}

}  // namespace canary::cli
