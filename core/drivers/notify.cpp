#include "drivers/notify.hpp"

#include "config/options.hpp"
#include "drivers/workspace.hpp"
#include "engine/delivery.hpp"
#include "util/fields.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

// It sends the test whatever the sink's least severity and cooldown are.
SinkTrial try_sink(const Instance& asked, const Workspace& workspace) {
  const Session session = workspace.open_trial();
  const Value& facts = session.shown_facts();
  Runner runner = session.runner();
  const Finding finding{
      .detector = "notify", .code = "test", .message = "This is a test from `canary notify`."};

  SinkTrial trial;
  Outbox said;
  const std::vector<const Instance*> ready = ready_sinks(&asked, runner, facts);
  const Delivery delivery{&asked, finding, Value::table({{"kind", "test"}}), facts};
  trial.problems = deliver_slowly(deliver_now({delivery}, runner, said), runner);
  std::ranges::copy(runner.problems(), std::back_inserter(trial.problems));
  trial.name = asked.name;
  trial.terminal = said.take(Audience::terminal);
  if (ready.empty()) return trial;

  const Instance& sink = *ready.back();
  if (const std::string doubt = doubt_of(asked, runner); !doubt.empty()) trial.advice.push_back(doubt);
  if (std::ranges::find(trial.problems, sink.key, &Problem::key) != trial.problems.end()) return trial;
  if (const Value& advice = runner.prepared(sink)["advice"]; advice.is_text())
    trial.advice.push_back(advice.text());
  trial.result = said.has(Audience::user)
                     ? "in a session it shows: " + said.take(Audience::user)
                     : "sent through " + sink.description.name + (&sink == &asked ? "" : ", its fallback");
  return trial;
}

void notify(const Value& request, const worker::Parent& parent) {
  const std::string& only = request.text();
  const Workspace workspace(load_config(), Wiring::Scope::every_table, parent.crashes);
  const auto& instances = workspace.wiring().instances();
  SinkTrials trials{{}, workspace.config().problems()};
  Value names = Value::list();
  for (const Instance& instance : instances) {
    const bool notifies =
        instance.role == Role::sink && !instance.description.is_silent && instance.description.for_user;
    if (!notifies || names.has(instance.name)) continue;
    names.push(instance.name);
    const bool is_fallback = std::ranges::find(instances, &instance, &Instance::fallback) != instances.end();
    if (only.empty() ? !is_fallback : only == instance.name)
      trials.sinks.push_back(try_sink(instance, workspace));
  }

  if (trials.sinks.empty() && only.empty()) {
    trials.problems.push_back(
        {workspace.config().path(), 1, "no sink notifies anyone; add one to a pipeline"});
  } else if (trials.sinks.empty() && (trials.problems.empty() || workspace.config()["sinks"][only].null())) {
    trials.problems.push_back(
        {"", 1, text::format("canary: there is no sink \"{}\" to test; {}", only, suggest(only, names))});
  }
  parent.answer(to_value(trials));
}

}  // namespace

const worker::Job notify_job{.name = "notify", .run = notify};

std::string doubt_of(const Instance& sink, const Runner& runner) {
  const std::string& why = runner.prepared(sink)["doubt"].text();
  if (why.empty()) return "";
  return text::format("{} may show nothing, since {}; {}", sink.key, why,
                      sink.fallback != nullptr ? sink.fallback->key + " stands in for it"
                                               : "give it fallback = \"terminal\"");
}

SinkTrials try_sinks(const std::string& only) {
  return from_value<SinkTrials>(worker::run(notify_job, only, {.deadline = os::Deadline(600'000)}));
}

}  // namespace canary
