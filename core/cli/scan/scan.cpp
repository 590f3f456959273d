#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/duration.hpp"
#include "cli/progress.hpp"
#include "cli/scan/review.hpp"
#include "cli/scan/tables.hpp"
#include "cli/scan/views.hpp"
#include "clients/registry.hpp"
#include "drivers/scan/scan.hpp"
#include "model/id.hpp"
#include "os/files.hpp"
#include "os/streams.hpp"
#include "os/system.hpp"
#include "session/peek.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// The report names a session by the start of its id.
std::set<std::string> transcripts_of_session(const std::string& id) {
  std::set<std::string> files;
  for (const auto& folder : transcript_folders()) {
    for (const std::string& file : transcripts_named(id, folder.path)) {
      if (os::name_of(file).starts_with(id) || text::contains(os::name_of(file), "-" + id))
        files.insert(file);
    }
  }
  return files;
}

std::set<std::string> transcripts_in(const std::string& path) {
  if (!os::file_info(path) && is_id(path)) {
    if (auto files = transcripts_of_session(path); !files.empty()) return files;
  }
  if (!os::is_folder(path)) return {path};
  std::set<std::string> files;
  for (const std::string& file : os::files_below(path)) {
    if (text::lower(file).ends_with(".jsonl")) files.insert(file);
  }
  if (files.empty()) print_error("canary: " + path + " holds no .jsonl transcript");
  return files;
}

// If no client has one yet, it says so.
std::vector<std::string> folders_with_sessions() {
  std::vector<std::string> found;
  Value absent;
  for (const auto& folder : transcript_folders()) {
    if (os::file_info(folder.path)) {
      found.push_back(folder.path);
    } else {
      absent.push(folder.path);
    }
  }
  if (found.empty()) print_error("canary: there are no sessions in " + text::listed(absent) + " yet");
  return found;
}

void show(const Report& report, const ScanOptions& options) {
  if (!options.json && report.main_sessions + report.subagents > 0) {
    print_report(report);
    if (options.html.empty())
      print("\nAdd --html report.html for a page with a plot and figures for each session.");
  } else if (!options.json && (options.since || options.findings)) {
    print(text::format("No session{}{}.", options.since ? " of the last " + *options.since : "",
                       options.findings ? " has a finding" : " was found"));
  }
  if (options.html.empty()) return;
  os::rewrite_file(options.html, make_page(report));
  if (!options.json)
    print("\nWrote " + options.html + ". It quotes your sessions, so read it before you share it.");
}

}  // namespace

int scan(const ScanOptions& options) {
  if (options.html.starts_with("--"))
    throw std::runtime_error("--html needs the name of a file, such as report.html, before " + options.html);
  if (text::lower(options.html).ends_with(".jsonl"))
    throw std::runtime_error("--html would overwrite " + options.html +
                             "; give it a file of its own, such as report.html");
  ScanOrder order{.json = options.json,
                  .profiles = !options.json || !options.html.empty(),
                  .only_with_findings = options.findings,
                  .since = options.since ? os::now() - read_duration("--since", *options.since) : 0,
                  .fail_on = enum_named<Severity>(options.fail_on),
                  .more_config = {options.config.empty() ? "" : os::real_path(options.config)},
                  .detectors = options.detectors};
  const auto paths = options.paths.empty() ? folders_with_sessions() : options.paths;
  if (paths.empty() && !order.fail_on) return 0;
  std::vector<std::string> files;
  for (const auto& path : paths) {
    // The shells of Windows leave a ~ as it is.
    for (const auto& file : transcripts_in(os::with_home(path))) {
      // A file that has not changed since then need not be read.
      const auto info = os::file_info(file);
      if (!info || info->modified >= order.since) files.push_back(file);
    }
  }

  // A gate that has looked at nothing must not pass.
  if (files.empty() && order.fail_on)
    throw std::runtime_error("--fail-on has no transcript to check; give the path of the run's transcript");
  const Reviewed reviewed = options.review ? fetch_answers(files, order, options.yes) : Reviewed::all;
  if (reviewed == Reviewed::declined) return 1;

  ProgressLine bar;
  Report report;
  report.only_with_findings = options.findings;
  std::set<std::string> problems;
  std::vector<std::string> failures;
  const auto take = [&](FileReport file) {
    failures.insert(failures.end(), file.failures.begin(), file.failures.end());
    bar.hide();
    for (const auto& problem : file.problems) {
      if (problems.insert(problem).second) print_error(problem);
    }
    print_raw(file.json);
    if (file.profile) report.add(std::move(*file.profile));
  };
  scan_files(files, order, {.on_report = take, .on_progress = [&](double share) { bar.show(share); }});
  bar.hide();
  report.rank();
  show(report, options);
  if (!failures.empty()) {
    (options.json ? print_error : print)(
        text::format("\n{}\n\nFailed, with {} at least as severe as {}.", text::join(failures, "\n"),
                     counted(std::ssize(failures), "finding"), options.fail_on));
    return 3;
  }
  return problems.empty() && reviewed == Reviewed::all ? 0 : 1;
}

}  // namespace canary::cli
