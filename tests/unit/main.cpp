#ifdef CATCH2_IS_COMPILED
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "test_jobs.hpp"

int main(int argc, char** argv) {  // NOLINT(*-exception-escape): an exception should end the tests.
  if (argc == 2 && std::string_view(argv[1]) == "worker")
    canary::worker::serve(std::array{&canary::misbehaving_job});
  return Catch::Session().run(argc, argv);
}
