// What passes between a parent and its worker. Only this folder uses it.
//
// The parent sends one Order. The worker sends lines of JSON, each with one of the keys "progress", "answer"
// and "error".
#pragma once

#include <array>
#include <atomic>
#include <canary/sdk/fields.hpp>

#include "os/worker_process.hpp"
#include "worker/job.hpp"

namespace canary::worker {

struct Order {
  std::string job;
  Value request;
  Crashes crashes;
  os::Milliseconds life = 0;  // If the parent is killed, a stuck worker must not hold its locks for ever.

  CANARY_FIELDS(job, request, crashes, life)
};

// Both processes see this memory. It starts as zeros.
struct SharedPage {
  std::atomic<uint64_t> call;  // Each call of a plugin has a new number. It is 0 between calls.
  std::atomic<bool> minds_time;
  std::array<char, 512> plugin;
};
static_assert(sizeof(SharedPage) <= os::shared_page_size);

// The worker runs this, however it was started.
void carry_out(const Job& job, const Order& order, const os::ParentLink& link);

}  // namespace canary::worker
