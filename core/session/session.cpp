#include "session/session.hpp"

#include "config/catalogue.hpp"
#include "config/checkout.hpp"
#include "config/paths.hpp"
#include "engine/delivery.hpp"
#include "model/abi.hpp"
#include "session/health.hpp"
#include "session/mutes.hpp"
#include "session/usage_reset.hpp"
#include "shell/shell.hpp"

namespace canary {
namespace {

constexpr size_t largest_kept = 3;
constexpr int64_t large_result = 1000;  // It counts tokens.
constexpr size_t config_problems_shown = 8;

void mark_network(Event& event) {
  const auto mark = [](ToolCall& call) {
    call.network =
        call.network || (call.action == ToolAction::command && shell::uses_network(call.as_bash()));
  };
  if (auto* call = std::get_if<ToolCall>(&event.body)) mark(*call);
  if (auto* before = std::get_if<BeforeTool>(&event.body)) mark(before->call);
  if (auto* batch = std::get_if<AfterTools>(&event.body)) {
    for (FinishedCall& finished : batch->calls) mark(finished.call);
  }
}

// Most readings only raise the peak, and leave the window as it is.
bool grew_within(const Window& window, WindowEvidence before, const WindowEvidence& now) {
  before.peak = std::max(before.peak, now.peak);
  return before == now && now.peak <= window.size;
}

}  // namespace

Session::Session(SessionState stored, const Client& client, const Wiring& wiring, Mode mode)
    : state_(std::move(stored)),
      client_(client),
      mode_(mode),
      decoder_(client.decoder(state_.agent, state_.conversation.decoder)),
      engine_(Runner(wiring, std::move(state_.plugins), mode.plugin_time)) {
  facts_.id = state_.id;
  facts_.agent = state_.agent;
  facts_.client = client.name;
  facts_.process = unless_zero(state_.process);
  place_project();
  facts_.transcript = state_.transcript;
  facts_.resume_command = client.resume_command;
  facts_.home = paths::home();
  facts_.data = paths::data();
  facts_.language = config()["language"].is("auto") ? "en" : config()["language"].text();
  facts_.now = os::now();
  facts_.reset_at = unless_zero(mode.read_only || client.pays_by_token() ? 0 : load_usage_reset());
  facts_.read_only = mode.read_only;
  facts_.scan = mode.read_only && mode.makes_moments;
  if (facts_.scan) state_.conversation.gauge.doubt_sooner();
  facts_.unattended = mode.unattended;
  facts_.subagent_edits = state_.subagent_edits;
  facts_.can_refuse = !mode.makes_moments;
  facts_.can_instruct = mode.can_instruct;
  facts_.can_ask = mode.can_ask && wiring.asks_model();
  show_facts();
  engine_.prepare(shown_facts_);
  facts_.standing_rules = runner().standing_rules();
  show_facts();
}

std::vector<Finding> Session::take(Event event) {
  if (event.agent.empty()) event.agent = state_.agent;
  if (!event.time && !mode_.read_only) event.time = facts_.now;

  auto* call = std::get_if<ToolCall>(&event.body);
  // A live session needs them itself, for a later compaction or handoff.
  const bool has_demand = call != nullptr && (!facts_.scan || runner().wants_costly_facts());
  if (call == nullptr || has_demand) mark_network(event);
  if (call != nullptr) call->outside = has_demand ? is_outside(*call) : call->network;
  const bool has_progressed = state_.progress.follow(event, has_demand);
  knows_progress_ = knows_progress_ && !has_progressed;
  state_.conversation.outside.follow_report(event);
  state_.conversation.follow(event);
  if (!note_activity(event)) return {};
  if (const auto* usage = event.as<Usage>()) keep_largest(*usage);
  if (auto* result = std::get_if<ToolResult>(&event.body);
      result != nullptr && result->text.size() > longest_text) {
    result->text = text::within_bytes(result->text, longest_text);
    if (result->use) result->use->truncated = true;
  }
  if (event.as<BeforeTool>() != nullptr) engine_.runner().turn_to_call();
  if (event.as<Compaction>() != nullptr) {
    // What was waiting to be said is about a context that is gone.
    state_.notices.outbox = {};
    engine_.drop_undelivered_findings();
    state_.instructions = {};
    state_.overview.largest.clear();
    state_.overview.offer.note_compaction();
  }

  // Most events are tool calls and their results, and few of those change a fact.
  const bool is_tool_event = event.as<ToolCall>() != nullptr || event.as<ToolResult>() != nullptr;
  const bool is_steady = !has_progressed && facts_.started && facts_.turn == state_.conversation.turns;
  const bool has_same_window = state_.conversation.gauge.evidence() == window_evidence_;
  if (event.as<Usage>() != nullptr && is_steady && facts_.given.null()) {
    show_reading();
  } else if (!is_tool_event || !is_steady || !has_same_window) {
    show_facts();
  }

  if (auto* end = std::get_if<SessionEnd>(&event.body))
    end->level =
        context_level(state_.overview, facts_.tokens.value_or(0), facts_.window.size, facts_.window.guessed);
  if (mode_.makes_moments) stand_in_for_hooks(event);
  std::vector<Finding> findings = judge(event, mode_.makes_moments && call != nullptr);
  if (std::ranges::count(findings, Action::send_back, &Finding::action) == 0) take_halt_in(event);
  return findings;
}

bool Session::is_outside(const ToolCall& call) {
  const OwnPlaces own{shown_facts_["project"].text(), shown_facts_["home"].text(), client_};
  return state_.conversation.outside.follow(call, own);
}

void Session::keep_largest(const Usage& usage) {
  Largest& largest = state_.overview.largest;
  if (!usage.previous || 2 * usage.tokens < *usage.previous) largest.cut_back_to(usage.tokens);
  if (usage.previous && 2 * usage.tokens < *usage.previous) state_.overview.offer.compaction_due = 0;
  for (const Share& share : state_.conversation.ledger.shares()) {
    if (share.source != Source::result || share.tokens < large_result) continue;
    largest.offer(share, largest_kept);
  }
}

void Session::raise(const Finding& finding) {
  const Finding safe = runner().secrets().redact(finding);
  alarms_.push_back({safe, state_.agent, facts_.now, std::nullopt, facts_.tokens});
  engine_.send_outside(safe, shown_facts_);
}

void Session::stand_in_for_hooks(Event& event) {
  const auto moment_of = [&](EventBody body) {
    return Event{std::move(body), event.time, event.line, event.replay, event.agent};
  };
  if (auto* call = std::get_if<ToolCall>(&event.body)) {
    // The call can be large, so it is lent.
    Event moment = moment_of(BeforeTool{std::move(*call)});
    judge(moment);
    *call = std::move(std::get<BeforeTool>(moment.body).call);
  } else if (const auto* prompt = event.as<Prompt>()) {
    judge(moment_of(BeforePrompt{prompt->text, prompt->origin, prompt->mid_turn}));
    if (event.time > state_.overview.updated) state_.overview.ended = false;
    state_.notices.outbox = {};  // No hook came to say what was in there.
  }
}

std::vector<Finding> Session::judge(const Event& event, bool follows_its_moment) {
  if (observer_) observer_(event, facts_);
  if (const auto* prompt = event.as<BeforePrompt>(); prompt != nullptr && prompt->origin == Origin::person) {
    alarms_before_prompt_ = alarms_.size();
    state_.overview.alarm.clear();
    state_.overview.offer.note_prompt();
    state_.overview.has_slipped = state_.overview.is_doubted = false;
  }
  const SessionServices services = offer_services();
  if (facts_.can_ask && event.as<Reply>() != nullptr && !event.replay)
    listed_rules_ = engine_.listed_rules(shown_facts_);
  if (const auto* result = event.as<ToolResult>())
    verdict_.emplace(*result, runner().wiring().own_runners(), state_.logged_run);
  std::vector<Finding> findings = engine_.feed(event, shown_facts_, follows_its_moment);
  note_test(event);
  verdict_.reset();
  for (const Finding& finding : findings) {
    if (event.replay || finding.audience != Audience::user) continue;
    state_.overview.offer.hear_of(finding, facts_.now);
    const auto* before = event.as<BeforeTool>();
    alarms_.push_back({finding, event.agent, event.time, event.line, facts_.tokens,
                       before != nullptr && !finding.is_level() ? before->call.id : ""});
  }
  return findings;
}

const Facts& Session::facts() {
  const Conversation& conversation = state_.conversation;
  if (config()["language"].is("auto")) facts_.language = conversation.language;
  facts_.turn = conversation.turns;
  facts_.branch = state_.overview.branch;
  facts_.latest_prompt = conversation.latest_prompt;
  facts_.first_prompt = conversation.first_prompt;
  facts_.started = unless_zero(conversation.started);

  facts_.tokens = unless_zero(conversation.gauge.tokens());
  if (const WindowEvidence evidence = conversation.gauge.evidence(); evidence != window_evidence_) {
    if (!window_evidence_ || !grew_within(facts_.window, *window_evidence_, evidence))
      facts_.window = client_.window(evidence, state_.window_settings, config()["window"].integer());
    window_evidence_ = evidence;
    facts_.model = evidence.model;
  }

  if (!std::exchange(knows_progress_, true)) {
    facts_.changed_files = state_.progress.changed_files();
    facts_.todos = state_.progress.open_todos();
  }
  return facts_;
}

void Session::show_facts() {
  rewrite(shown_facts_, facts());
}

// Most readings change nothing but the count of tokens.
void Session::show_reading() {
  const Window before = facts_.window;
  if (facts().window != before || !shown_facts_["model"].is(facts_.model)) return show_facts();
  shown_facts_.field("tokens") = facts_.tokens;
}

void Session::place_project() {
  if (state_.repository.empty()) state_.repository = repository_of(state_.project);
  facts_.project = state_.project;
  facts_.repository = state_.repository;
}

void Session::set_project(const std::string& project, const std::string& repository) {
  state_.project = project;
  state_.repository = repository;
  place_project();
  show_facts();
}

void Session::assume(Value facts) {
  facts_.given = std::move(facts);
  show_facts();
}

void Session::deliver(Outbox& outbox) {
  std::vector<Delivery> deliveries = engine_.take_deliveries();
  if (deliveries.empty()) return;
  const Mute mute = load_mute(state_.id);
  for (Delivery& delivery : deliveries) delivery.muted = delivery.finding && mute.covers(*delivery.finding);
  const SessionServices services = offer_services();
  for (Delivery& slow : deliver_now(deliveries, engine_.runner(), outbox)) slow_.push_back(std::move(slow));
}

std::vector<Problem> Session::deliver_slowly() {
  return canary::deliver_slowly(std::exchange(slow_, {}), engine_.runner());
}

void Session::forget_findings() {
  state_.notices.outbox = {};
  engine_.drop_undelivered_findings();
  alarms_.clear();
}

// A detector that is switched off or left out vouches for nothing.
Health Session::health() const {
  Health worst = Health::idle;
  for (const Instance& instance : runner().wiring().instances()) {
    if (const auto memory = runner().memories().find(instance.key); memory != runner().memories().end())
      worst = std::max(worst, memory->second.health.value_or(Health::idle));
  }
  return worst;
}

std::vector<Problem> Session::problems() const {
  std::vector<Problem> all = config().problems();
  if (all.size() > config_problems_shown) {
    all.resize(config_problems_shown);
    all.push_back({"", 1, "there are more problems; `canary validate` lists them all", "more"});
  }
  for (Problem& problem : all) problem.what = runner().secrets().redact(problem.what);
  std::ranges::copy(runner().problems(), std::back_inserter(all));
  return all;
}

Value Session::statuses() const {
  Value all = Value::table();
  for (const Instance& instance : runner().wiring().instances()) {
    const auto memory = runner().memories().find(instance.key);
    if (memory != runner().memories().end() && !memory->second.status.null())
      all.add(instance.name, memory->second.status);
  }
  return all;
}

SessionState Session::snapshot() {
  SessionState state = state_;
  state.client = client_.name;
  state.conversation.decoder = decoder_->save();
  state.plugins = runner().memories();
  state.progress.redact(runner().secrets());
  state.logged_run.line = runner().secrets().hide_declared(state.logged_run.line);
  state.conversation.ledger.redact(runner().secrets());
  for (const std::string& secret : runner().secrets().all()) state.secrets.add(secret);

  const Facts& known = facts();
  Overview& overview = state.overview;
  overview.health = health();
  overview.model = known.model;
  overview.language = known.language;
  overview.tokens = known.tokens.value_or(0);
  overview.window = known.window.size;
  overview.window_guessed = known.window.guessed;
  overview.window_source = known.window.source;
  overview.window_set_by = known.window.set_by;
  overview.updated = os::now();
  overview.status = statuses();
  overview.largest.mask(runner().secrets());
  for (size_t i = 0; i < alarms_.size(); ++i) overview.add(alarms_[i], i >= alarms_before_prompt_);
  for (const Alarm& alarm : alarms_) state.recap.add(alarm);
  overview.activity.text = text::one_line(runner().secrets().redact(overview.activity.text), 300);
  return state;
}

}  // namespace canary
