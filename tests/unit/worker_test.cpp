#include <csignal>

#include "test_jobs.hpp"
#include "testing.hpp"
#include "worker/supervisor.hpp"

using namespace canary;

namespace {

// It answers with its request, unless the plugin that the request names misbehaves first.
void misbehave(const Value& request, const worker::Parent& parent) {
  parent.report_progress(7);
  if (!parent.crashes.contains("here")) {
    const worker::RunningPlugin running("here");
    if (request.is("die")) std::raise(SIGKILL);
    if (request.is("hang")) os::sleep(60'000);
    if (request.is("throw")) throw std::runtime_error("why");
  }
  parent.answer(request);
}

worker::Terms terms(bool may_fork) {
  return {.deadline = os::Deadline(30'000), .call_limit = 1000, .may_fork = may_fork};
}

worker::Crash crash_of(const char* request, bool may_fork) {
  return std::get<worker::Crash>(worker::run_once(misbehaving_job, request, terms(may_fork)));
}

}  // namespace

const worker::Job canary::misbehaving_job{.name = "misbehave", .run = misbehave};

TEST_CASE("a worker gets a request and gives an answer of any size, whether it is forked or started") {
  for (const bool may_fork : {true, false}) {
    const std::string large(200'000, 'x');
    uint64_t progress = 0;
    worker::Terms watching = terms(may_fork);
    watching.on_progress = [&](uint64_t more) { progress += more; };
    CHECK(worker::run(misbehaving_job, large, watching).text() == large);
    CHECK(progress == 7);
  }
}

TEST_CASE("a worker's parent learns how it ended, and in which plugin") {
  for (const bool may_fork : {true, false}) {
    CHECK(crash_of("die", may_fork).plugin == "here");
    CHECK(crash_of("hang", may_fork).how == "did not finish in time");
    CHECK(crash_of("throw", may_fork).how == "failed: why");
  }
}

TEST_CASE("a job runs again without the plugin that took its worker down") {
  for (const bool may_fork : {true, false})
    CHECK(worker::run(misbehaving_job, "die", terms(may_fork)).text() == "die");
}

TEST_CASE("a worker says so if it does not know the job") {
  const auto outcome = worker::run_once({"unheard_of", misbehave}, {}, terms(false));
  CHECK(std::get<worker::Crash>(outcome).how == "failed: this canary has no job named unheard_of");
}
