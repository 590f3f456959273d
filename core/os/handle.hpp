#pragma once

#include <memory>

namespace canary::os {

// Each system's folder defines what an open file is there.
struct NativeHandle;

// The file is closed when the last copy of its handle goes.
using Handle = std::shared_ptr<NativeHandle>;

}  // namespace canary::os
