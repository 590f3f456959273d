#include "engine/runner.hpp"

namespace canary {

bool Runner::prepare(const Instance& instance, const Value& session) {
  Run& run = runs_[instance.number];
  if (std::exchange(run.is_prepared, true)) return !run.failed;
  run.memory_before = memory(instance);
  try {
    const worker::RunningPlugin running(instance.key);
    Value state = run.memory_before.state;
    run.plugin = &load_plugin(instance.file);
    run.prepared = call_plugin(*run.plugin, &canary_plugin_t::prepare,
                               {.options = &instance.options, .session = &session}, state);
  } catch (const std::exception& error) {
    fail(instance, error.what());
    run.strike
        .clear();  // Something that it needs is missing, which is cheap to find and may change by itself.
    return false;
  }
  if (run.prepared["events"].is_list()) run.events = kinds_named(run.prepared["events"]);
  for (const auto& [_, rule] : run.prepared["standing_rules"]) standing_rules_.push_back(rule.text());
  for (const auto& [_, secret] : run.prepared["secrets"]) secrets_.add(secret.text());
  for (const auto& [_, each] : run.prepared["forbidden"])
    secrets_.add(Forbidden{each["pattern"].text(), each["rule"].text()});
  return true;
}

Value Runner::handle(const Instance& instance, CallInputs inputs) {
  if (!prepare(instance, *inputs.session)) return {};
  Run& run = runs_[instance.number];
  inputs.options = &instance.options;
  inputs.prepared = &run.prepared;
  try {
    if (time_limit_ && run.spent > *time_limit_) throw std::runtime_error("it is too slow");
    const std::string& name = is_before_call_ ? instance.name_in_transcript : instance.name_on_input;
    if (wiring_.crashes().contains(name)) throw std::runtime_error("it " + wiring_.crashes().at(name));
    const worker::RunningPlugin running(name, instance.is_bundled);
    const os::Milliseconds began = time_limit_ ? os::uptime() : 0;
    Value result = call_plugin(*run.plugin, &canary_plugin_t::handle, inputs, memory(instance).state);
    if (time_limit_) run.spent += os::uptime() - began;
    if (result["events"].is_list()) run.events = kinds_named(result["events"]);
    if (result["health"].is_text()) run.is_checking = !result["health"].is("idle");
    return result;
  } catch (const std::exception& error) {
    fail(instance, error.what());
    return {};
  }
}

bool Runner::wants_costly_facts() const {
  return std::ranges::any_of(wiring_.instances(), [&](const Instance& instance) {
    const Run& run = runs_[instance.number];
    return run.is_checking || (!instance.description.is_thrifty && instance.description.events.any());
  });
}

void Runner::turn_to_call() {
  if (!std::exchange(is_before_call_, false)) return;
  for (Run& run : runs_) {
    run.failed = run.failed && run.strike.empty();
    run.spent = 0;
    run.strike.clear();
  }
}

void Runner::fail(const Instance& instance, std::string_view why) {
  Run& run = runs_[instance.number];
  run.failed = true;
  // A sink's error is mostly its backend's.
  if (instance.role == Role::detector) run.strike = why;
  memory(instance) = run.memory_before;
  memory(instance).health.reset();  // It checks nothing now, so it vouches for nothing.
  problems_.emplace(instance.key, wiring_.problem_in(instance, why));
}

void Runner::add_strikes() const {
  wiring_.add_strikes_for_crashes();
  for (const Instance& instance : wiring_.instances()) {
    const std::string& strike = runs_[instance.number].strike;
    if (!strike.empty()) wiring_.add_strike(instance.key, secrets_.redact(strike));
  }
}

std::vector<Problem> Runner::problems() const {
  std::vector<Problem> all;
  for (const auto& [_, problem] : problems_) all.emplace_back(problem).what = secrets_.redact(problem.what);
  return all;
}

}  // namespace canary
