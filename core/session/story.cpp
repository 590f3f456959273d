#include "session/story.hpp"

#include <canary/sdk/fit.hpp>
#include <map>
#include <ranges>
#include <set>

#include "runs/verdict.hpp"
#include "session/reader.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

constexpr size_t most_prompts = 400;
constexpr size_t longest_text = 10'000;
constexpr size_t longest_command = 300;
constexpr size_t longest_output = 1200;
constexpr uint64_t tail_size = 8 * os::megabyte;

class StoryReader {
 public:
  explicit StoryReader(const Runner& runner)
      : secrets_(runner.secrets()), own_runners_(runner.wiring().own_runners()) {}

  void read(Line line) {
    time_ = line.time;
    story_.has_lines = story_.has_lines || !line.records.empty();
    story_.rewinds_unseen = story_.rewinds_unseen || line.rewinds_unseen;
    for (Record& record : line.records) {
      if (const auto* rewind = std::get_if<Rewind>(&record)) take_back(rewind->prompts);
      if (starts_turn(record)) ++turn_;
      if (auto* output = std::get_if<ModelOutput>(&record)) read_output(std::move(*output));
      if (auto* result = std::get_if<ToolResult>(&record)) read_result(std::move(*result));
      if (const auto* summary = std::get_if<Summary>(&record)) tell(story_.summary, safe(summary->gist));
      if (const auto* aside = std::get_if<Aside>(&record)) quote(aside->text);
      const auto* prompt = std::get_if<Prompt>(&record);
      if (prompt != nullptr && prompt->origin == Origin::person) quote(prompt->text);
    }
  }

  // Of the same words said twice, the later stay.
  Story finish() && {
    std::set<std::string_view> seen;
    for (const auto& [_, said] : std::views::reverse(quotes_)) {
      if (seen.insert(said.text).second) story_.prompts.push_back(said);
    }
    std::ranges::reverse(story_.prompts);
    story_.failed_command = text::clip(secrets_.redact(story_.failed_command), longest_command);
    return std::move(story_);
  }

 private:
  void take_back(int64_t prompts) {
    turn_ -= std::min(prompts, turn_);
    std::erase_if(quotes_, [&](const auto& quote) { return quote.first > turn_; });
    for (const auto& [part, turn] : told_in_) {
      if (turn > turn_) part->clear();
    }
  }

  void tell(std::string& part, std::string words) {
    part = std::move(words);
    told_in_[&part] = turn_;
  }

  // The secrets go first, because clipping could cut one in two.
  std::string safe(const std::string& text) const {
    return text::clip(text::trim(secrets_.redact(text)), longest_text);
  }

  void quote(const std::string& words) {
    if (words.empty() || is_filler(words)) return;
    if (quotes_.size() >= most_prompts) quotes_.erase(quotes_.begin() + most_prompts / 2);
    quotes_.emplace_back(turn_, Quote{time_, safe(words)});
  }

  void read_output(ModelOutput output) {
    for (const std::string& block : output.texts) {
      if (output.message_id.empty() || output.message_id != message_id_) story_.last_reply.clear();
      message_id_ = output.message_id;
      tell(story_.last_reply, safe(story_.last_reply + "\n\n" + block));
    }
    for (ToolCall& call : output.calls) {
      if (call.plan) {
        tell(story_.plan, safe(*call.plan));
        plan_id_ = call.id;
      }
      if (call.asks_person) question_id_ = call.id;
      story_.folder = call.folder;
      story_.branch = call.branch == "HEAD" ? "" : call.branch;
      Event event{std::move(call)};
      story_.progress.follow(event);
    }
  }

  void read_result(ToolResult given) {
    Event event{std::move(given)};
    story_.progress.follow(event);
    const auto& result = std::get<ToolResult>(event.body);
    if (result.id == plan_id_ && result.error)
      story_.plan.insert(0, "(The user did not accept this plan.)\n");
    // A tool that brings in outside content could pose as the person.
    if (!result.use || result.use->action == ToolAction::fetch || result.use->action == ToolAction::mcp)
      return;
    quote(result.id == question_id_ && !result.error ? result.text : result.refused_with);
    const std::optional<runs::Run> run = runs::Verdict(result, own_runners_, logged_run_).failed_run();
    if (result.use->action != ToolAction::command || result.refused) return;
    ++story_.commands_since;
    if (result.error || run) {
      tell(story_.failed_command, result.use->target);
      story_.failed_output = text::tail(text::trim(secrets_.redact(result.text)), longest_output);
      story_.commands_since = 0;
    } else if (result.use->target == story_.failed_command) {
      story_.failed_command = story_.failed_output = "";
    }
  }

  Story story_;
  const Secrets& secrets_;
  const Value& own_runners_;
  runs::LoggedRun logged_run_;
  int64_t turn_ = 0;
  std::vector<std::pair<int64_t, Quote>> quotes_;  // Each has its turn.
  std::map<std::string*, int64_t> told_in_;  // It has the turn that each of these parts of the story is from.
  std::optional<int64_t> time_;
  std::string message_id_;
  std::string question_id_;
  std::string plan_id_;
};

}  // namespace

Story read_story(const Client& client, const std::string& transcript, const std::string& agent,
                 const Runner& runner, os::Milliseconds time_limit) {
  const auto file = os::File::open(transcript);
  if (!file) return {};
  const os::Deadline deadline(time_limit);
  const uint64_t tail_start = file->size() - std::min(file->size(), tail_size);
  const auto decoder = client.decoder(agent, {});
  StoryReader story(runner);

  std::optional<Reader> reader(std::in_place, *file, 0, *decoder);
  while (auto line = reader->next()) {
    if (line->agent == agent) story.read(std::move(*line));
    if (reader->offset() < tail_start && deadline.passed()) reader.emplace(*file, tail_start, *decoder);
  }
  return std::move(story).finish();
}

}  // namespace canary
