#include <filesystem>
#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/scan/batches.hpp"
#include "cli/scan/views.hpp"
#include "config/paths.hpp"
#include "os/files.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

namespace fs = std::filesystem;
using text::join;

std::set<std::string> transcripts_in(const std::string& path) {
  std::error_code not_there;
  if (!fs::is_directory(path, not_there)) return {path};
  std::set<std::string> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    if (text::lower(entry.path().extension().string()) == ".jsonl" && !entry.is_directory(not_there))
      files.insert(entry.path());
  }
  if (files.empty()) print_error("canary: " + path + " holds no .jsonl transcript");
  return files;
}

// On a terminal, once the work has taken long enough to wonder.
class ProgressBar {
 public:
  void show(double share) {
    if (!delay_.passed()) return;
    constexpr size_t width = 30;
    const auto percent = std::min<size_t>(static_cast<size_t>(share * 100), 100);
    const size_t filled = percent * width / 100;
    shown_ = os::write_all(2, join("\r[", std::string(filled, '#'), std::string(width - filled, '.'), "] ",
                                   std::to_string(percent), "%"));
  }

  void hide() {
    if (std::exchange(shown_, false)) os::write_all(2, "\r\033[K");
  }

 private:
  os::Deadline delay_{300};
  bool shown_ = false;
};

}  // namespace

int scan(const ScanOptions& options) {
  if (text::lower(options.html).ends_with(".jsonl"))
    throw std::runtime_error("--html would overwrite " + options.html +
                             "; give it a file of its own, such as report.html");
  if (options.paths.empty() && !os::file_info(paths::transcripts())) {
    print_error("canary: there are no sessions in " + paths::transcripts() + " yet");
    return 0;
  }
  std::vector<std::string> files;
  for (const auto& path : options.paths.empty() ? std::vector{paths::transcripts()} : options.paths) {
    for (const auto& file : transcripts_in(path)) files.push_back(file);
  }

  ProgressBar bar;
  Page page;
  std::set<std::string> problems;
  bool headed = false;
  ScanOutput output;
  if (os::is_terminal(2)) output.on_waiting = [&](double share) { bar.show(share); };
  output.on_problem = [&](const std::string& problem) {
    bar.hide();
    if (problems.insert(problem).second) print_error(problem);
  };
  if (options.json) output.on_json = [&](std::string_view line) { bar.hide(), print_raw(line); };
  if (!options.json || !options.html.empty()) {
    output.on_chart = [&](const Value& chart) {
      if (!options.html.empty()) page.add(chart);
      if (options.json) return;
      bar.hide();
      if (!std::exchange(headed, true)) print(table_heading());
      print(table_row(chart, files.size() == 1 ? 199 : 5));
    };
  }
  scan_files(files, output);
  bar.hide();

  if (!options.html.empty()) {
    os::rewrite_file(options.html, page.finish());
    if (!options.json)
      print("Wrote " + options.html + ". It quotes your sessions, so read it before you share it.");
  }
  return problems.empty() ? 0 : 1;
}

}  // namespace canary::cli
