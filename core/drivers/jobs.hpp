#pragma once

namespace canary {

// This is `canary worker`. It runs the job that its parent names, and throws if it has no such parent.
[[noreturn]] void serve_job();

}  // namespace canary
