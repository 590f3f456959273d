#pragma once

#include "worker/job.hpp"

namespace canary {

// It makes `to` a copy of the growing file `from`, and copies only what is new. If that is a lot, the copying
// goes on in the background. A copy that `from` no longer continues is kept, with ".old" after its name.
// It throws if the disk has no room.
void mirror_file(const std::string& from, const std::string& to);

extern const worker::Job mirror_job;

}  // namespace canary
