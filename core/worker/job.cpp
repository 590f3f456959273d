// The worker's side.
#include "worker/job.hpp"

#include <stdexcept>

#include "util/fields.hpp"
#include "util/json.hpp"
#include "worker/protocol.hpp"

namespace canary::worker {
namespace {

SharedPage* page = nullptr;  // It is null unless a parent is watching.
uint64_t calls = 0;

// The first newline ends anything that a faulty plugin may have written into the pipe.
void send(const os::ParentLink& link, std::string_view key, const Value& content) {
  link.send("\n" + to_json(Value::table({{key, content}})) + "\n");
}

}  // namespace

void carry_out(const Job& job, const Order& order, const os::ParentLink& link) {
  link.limit_life(order.life);
  page = static_cast<SharedPage*>(link.page());
  const auto answer = [&](const Value& content) {
    page = nullptr;
    send(link, "answer", content);
    link.hang_up();
  };
  try {
    job.run(order.request, {.crashes = order.crashes,
                            .answer = answer,
                            .report_progress = [&](uint64_t more) { send(link, "progress", more); },
                            .is_gone = [&] { return link.parent_is_gone(); }});
  } catch (const std::exception& error) {
    send(link, "error", error.what());
  }
}

void serve(std::span<const Job* const> jobs) {
  const auto link = os::ParentLink::connect();
  const auto order = from_value<Order>(parse_json(link.request()).value_or(Value()));
  const auto found = std::ranges::find(jobs, order.job, &Job::name);
  if (found == jobs.end()) {
    send(link, "error", "this canary has no job named " + order.job);
  } else {
    carry_out(**found, order, link);
  }
  // A normal exit would run the plugins' destructors, with nobody watching.
  os::exit_at_once();
}

RunningPlugin::RunningPlugin(std::string_view name, bool minds_time) {
  if (page == nullptr) return;
  page->minds_time = minds_time;
  page->plugin[name.copy(page->plugin.data(), page->plugin.size() - 1)] = '\0';
  page->call = ++calls;
}

RunningPlugin::~RunningPlugin() {
  if (page != nullptr) page->call = 0;
}

}  // namespace canary::worker
