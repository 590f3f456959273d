// Runs a config's [[tests]]. Their events go through a real session, which has no sinks and no stored state.
#pragma once

#include "config/config.hpp"
#include "worker/job.hpp"

namespace canary {

class ConfigTests {
 public:
  // If `file` is empty, it takes the config that is in use here.
  explicit ConfigTests(std::string file);

  const Config& config() const { return config_; }

  std::string name_of(size_t index) const;

  // The first says why no test can run, and the second where and why one test fails. They give "" if all is
  // well.
  std::string check_config() const { return run_in_worker(std::nullopt); }
  std::string run(size_t index) const;

 private:
  std::string run_in_worker(std::optional<size_t> index) const;

  std::string file_;
  Config config_;
};

extern const worker::Job test_job;

}  // namespace canary
