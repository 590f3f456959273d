#pragma once

#include "worker/job.hpp"

namespace canary {

// The test program runs this job when it is started as a worker. It is in worker_test.cpp.
extern const worker::Job misbehaving_job;

}  // namespace canary
