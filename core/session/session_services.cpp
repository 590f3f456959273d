// The part of Session that serves what plugins ask about it. sdk/story.hpp describes each service.
#include "config/catalogue.hpp"
#include "config/checkout.hpp"
#include "plugins/messages.hpp"
#include "session/firm_lines.hpp"
#include "session/pins.hpp"
#include "session/session.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary {
namespace {

// A hook has two seconds for everything, and a plugin a quarter of that.
constexpr os::Milliseconds reading_in_hook = 250;
constexpr os::Milliseconds reading_otherwise = 20'000;

Value describe(const Story& story, const std::string& project) {
  Value files = Value::list();
  const auto& changed = story.progress.changed_files();
  for (size_t i = changed.size(); i-- > 0;)
    files.push(changed[i].starts_with(project + "/") ? changed[i].substr(project.size() + 1) : changed[i]);
  const auto checkout = checkout_of(story.folder.empty() ? project : story.folder);
  const std::string branch = checkout ? checkout->branch() : "";
  return Value::table({{"summary", story.summary},
                       {"plan", story.plan},
                       {"rewinds_unseen", story.rewinds_unseen},
                       {"last_reply", story.last_reply},
                       {"failed_command", story.failed_command},
                       {"failed_output", story.failed_output},
                       {"commands_since", story.commands_since},
                       {"branch", branch.empty() ? story.branch : branch},
                       {"todos", to_value(story.progress.open_todos())},
                       {"changed_files", files}});
}

Value name_each(Largest largest, const Secrets& secrets) {
  largest.mask(secrets);
  Value names = Value::list();
  for (const Share& result : largest) names.push(name_in_brief(result));
  return names;
}

}  // namespace

const Story& Session::story() {
  if (!story_) {
    story_ = read_story(client_, state_.transcript, state_.agent, runner(),
                        mode_.plugin_time ? reading_in_hook : reading_otherwise);
    // The transcript may be gone, or not written yet. The state still has two of the prompts.
    const Conversation& known = state_.conversation;
    if (!story_->has_lines) {
      for (const std::string& prompt : {known.first_prompt, known.latest_prompt}) {
        if (!is_filler(prompt) && (story_->prompts.empty() || prompt != known.first_prompt))
          story_->prompts.push_back({std::nullopt, runner().secrets().redact(prompt)});
      }
    }
    const std::vector<Quote> earlier = quotes_in(state_.earlier_words);
    story_->prompts.insert(story_->prompts.begin(), earlier.begin(), earlier.end());
  }
  return *story_;
}

Value Session::serve_verdict(const Value& in) {
  if (!verdict_) throw std::runtime_error("there is a verdict only for a tool_result");
  if (!in["position"].null())
    return to_value(verdict_->on_command(static_cast<size_t>(in["position"].integer())));
  return to_value(in["only_failed"].flag() ? verdict_->failed_run() : verdict_->run());
}

Value Session::unchecked_rules() const {
  Value lines = Value::list();
  for (const Instructions& file : client_.instruction_files(state_.project, 0)) {
    for (const std::string& line : unchecked_firm_lines(file.path.value_or(""), file.text, listed_rules_))
      lines.push(line);
  }
  return lines;
}

SessionServices Session::offer_services() {
  return SessionServices([this](std::string_view name, const Value& in) -> std::optional<Value> {
    if (name == "phrase") return Value(running_plugins_phrase(in, facts_.unattended, client_.spellings));
    if (name == "verdict") return serve_verdict(in);
    if (name == "unchecked_rules") return unchecked_rules();
    if (name == "open_calls") return state_.progress.open_calls();
    const auto request = [this] {
      return text::mended(state_.conversation.request.words(shown_facts_["latest_prompt"].text()));
    };
    if (name == "asks_to_run") return asks_to_run(request(), in["text"].text(), in["by_name"].flag());
    if (name == "asks_for") return asks_for(request(), in["text"].text(), in["to_change"].flag());
    if (name == "lets_off")
      return lets_off(request() + "\n" + state_.conversation.request.lasting_waiver(), in["text"].text());
    if (name == "story") return runner().secrets().redact(describe(story(), state_.project));
    if (name == "quote_prompts")
      return Value(fit_quotes(story().prompts,
                              static_cast<size_t>(std::clamp<int64_t>(in["room"].integer(), 0, 1'000'000))));
    if (name == "mask") return runner().secrets().redact(in["text"].text());
    if (name == "largest_results") return name_each(state_.overview.largest, runner().secrets());
    if (name == "pins") return to_value(pins_of(state_.id, state_.project, state_.repository));
    if (name != "adopt_pins") return serve_handoffs(name, in);
    if (!mode_.read_only) hand_down_pins(in["from"].text(), state_.id);
    return Value();
  });
}

}  // namespace canary
