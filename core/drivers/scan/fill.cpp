#include "drivers/scan/fill.hpp"

#include "drivers/scan/words.hpp"
#include "session/state.hpp"
#include "shell/shell.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_names = 500;
constexpr size_t most_reads = 1000;

// If there are too many names, the one with the fewest tokens gives way.
void book(Tallies& tallies, const std::string& name, int64_t tokens) {
  if (tallies.size() >= most_names && !tallies.contains(name))
    tallies.erase(
        std::ranges::min_element(tallies, {}, [](const auto& entry) { return entry.second.tokens; }));
  Tally& tally = tallies[name];
  ++tally.count;
  tally.tokens += tokens;
}

// A file has one name in all the worktrees of its project, and another in any other project.
std::string file_name(const std::string& path, const SessionState& session) {
  for (const std::string& root : {session.repository, session.project}) {
    if (!root.empty() && path.starts_with(root + "/"))
      return project_name(session.repository) + path.substr(root.size());
  }
  return path;
}

// It gives the first program that prints something of its own, with its subcommands, as in "gh pr diff".
std::string program_of(const std::string& command_line) {
  constexpr size_t most_subcommands = 2;
  const auto is_subcommand = [](const std::string& word) {
    return !word.empty() && word.front() != '-' &&
           std::ranges::all_of(word, [](char c) { return (c >= 'a' && c <= 'z') || c == '-' || c == ':'; });
  };
  const auto line = shell::parse(command_line);
  for (const shell::Command& command : line->commands) {
    if (command.wrapper || text::is_among(command.program, shell::role("prepares"))) continue;
    std::string name = command.program;
    for (size_t i = 0; i < std::min(command.arguments.size(), most_subcommands); ++i) {
      if (!is_subcommand(command.arguments[i])) break;
      name += " " + command.arguments[i];
    }
    return excerpt(name);
  }
  return excerpt(command_line);
}

// Reading on in a file is no waste, even if the parts overlap a little.
bool is_mostly_within(LineRange part, LineRange earlier) {
  const auto end_of = [](LineRange lines) {
    return static_cast<double>(lines.first) + static_cast<double>(lines.count);
  };
  const double shared =
      std::min(end_of(part), end_of(earlier)) - static_cast<double>(std::max(part.first, earlier.first));
  return 2 * shared > static_cast<double>(part.count);
}

}  // namespace

void FillBook::add(const Share& share, const SessionState& session, const Secrets& secrets) {
  const ToolUse& use = share.use;
  if (share.source != Source::result) {
    const bool is_carried = share.source == Source::start_up && has_unseen_past_;
    book(fill_.sources, std::string(name_of(is_carried ? Source::carried : share.source)), share.tokens);
    return;
  }
  // No tool may give way, because the sum would then be wrong.
  const bool has_room = fill_.tools.size() + 1 < most_names || fill_.tools.contains(use.tool);
  book(fill_.tools, has_room ? use.tool : "other tools", share.tokens);

  if (use.action == ToolAction::read && !use.searches && !use.target.empty()) {
    add_read(file_name(use.target, session), use.lines, share.tokens);
  } else if (const int64_t excess = share.tokens - Fill::long_result; excess <= 0) {
    return;
  } else if (use.action == ToolAction::command) {
    book(fill_.long_output, program_of(masked_target(use.target, secrets)), excess);
  } else {
    book(fill_.long_results, use.tool, excess);
  }
}

void FillBook::add_read(const std::string& file, LineRange lines, int64_t tokens) {
  const auto is_repeated = [&](const auto& read) {
    return read.first == file && is_mostly_within(lines, read.second);
  };
  if (std::ranges::any_of(reads_, is_repeated)) book(fill_.rereads, file, tokens);
  if (tokens > Fill::long_read) book(fill_.long_reads, file, tokens - Fill::long_read);
  if (reads_.size() == most_reads) reads_.pop_front();
  reads_.emplace_back(file, lines);
}

Fill FillBook::finish(const Secrets& secrets) {
  for (Tallies* part : {&fill_.tools, &fill_.rereads, &fill_.long_reads, &fill_.long_results}) {
    for (const auto& [name, tally] : std::exchange(*part, {})) {
      Tally& masked = (*part)[masked_target(name, secrets)];
      masked.count += tally.count;
      masked.tokens += tally.tokens;
    }
  }
  return std::move(fill_);
}

}  // namespace canary
