#include "engine/runner.hpp"

#include "util/strings.hpp"

namespace canary {
namespace {

// Anything shorter would be found in ordinary words.
constexpr size_t shortest_secret = 6;

}  // namespace

inline Runner::Run& Runner::run_of(const Instance& instance) {
  Run& run = runs_[instance.number];
  if (run.memory == nullptr) run.memory = &memory_.field(instance.key);
  return run;
}

Value& Runner::memory(const Instance& instance) {
  return *run_of(instance).memory;
}

const Value& Runner::events(const Instance& instance) {
  const Value& narrowed = runs_[instance.number].prepared["events"];
  return narrowed.is_list() ? narrowed : instance.about()["events"];
}

bool Runner::prepare(const Instance& instance, const Value& session) {
  Run& run = run_of(instance);
  if (std::exchange(run.is_prepared, true)) return !run.failed;
  run.memory_before = memory_[instance.key];
  try {
    const os::Step step(instance.key);
    Value state = run.memory_before["state"];
    run.entry = load_plugin(instance.file).entry;
    run.prepared =
        call_plugin(run.entry->prepare, {.options = &instance.options, .session = &session}, state);
    for (const auto& [_, rule] : run.prepared["standing_rules"]) standing_rules_.push(rule);
    for (const auto& [_, secret] : run.prepared["secrets"]) {
      if (secret.text().size() >= shortest_secret) secrets_.push_back(secret.text());
    }
  } catch (const std::exception& error) {
    fail(instance, error.what());
    run.why.clear();  // what it needs is missing, which is cheap to find and may change by itself
  }
  return !run.failed;
}

Value Runner::handle(const Instance& instance, CallInputs&& inputs) {
  Run& run = run_of(instance);
  if (run.is_prepared ? run.failed : !prepare(instance, *inputs.session)) return {};
  inputs.options = &instance.options;
  inputs.prepared = &run.prepared;
  if (run.state == nullptr) run.state = &run.memory->field("state");
  try {
    if (time_limit_ > 0 && run.spent > time_limit_) throw std::runtime_error("it is too slow");
    const os::Step step(instance.key);
    if (time_limit_ == 0) return call_plugin(run.entry->handle, inputs, *run.state);
    const os::Milliseconds began = os::uptime();
    Value result = call_plugin(run.entry->handle, inputs, *run.state);
    run.spent += os::uptime() - began;
    return result;
  } catch (const std::exception& error) {
    fail(instance, error.what());
    return {};
  }
}

void Runner::fail(const Instance& instance, std::string_view why) {
  Run& run = run_of(instance);
  run.failed = true;
  run.why = why;
  memory(instance) = run.memory_before;
  memory(instance).remove("health");  // it checks nothing now, so it vouches for nothing
  failures_.emplace(instance.key, wiring_.describe_failure(instance, why));
}

void Runner::record_faults() const {
  wiring_.record_casualties();
  for (const Instance& instance : wiring_.instances()) {
    const Run& run = runs_[instance.number];
    // A sink's error is mostly its backend's.
    if (!run.why.empty() && instance.about()["role"].is("detector"))
      wiring_.record_failure(instance.key, redact(run.why));
  }
}

std::string Runner::redact(std::string text) const {
  for (const auto& secret : secrets_) {
    if (text::contains(text, secret)) text = text::replace(text, secret, "[secret]");
  }
  return text;
}

Value Runner::redact(const Value& value) const {
  if (value.is_text()) return redact(value.text());
  if (value.size() == 0) return value;
  Value out;
  for (const auto& [key, member] : value) {
    value.is_list() ? out.push(redact(member)) : out.add(redact(key), redact(member));
  }
  return out;
}

}  // namespace canary
