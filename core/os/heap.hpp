// A worker starts with no heap, and a page fault costs as much as reading a line. These do nothing off glibc.
#pragma once

namespace canary::os {

void ready_heap_for_hook();  // maps what a hook uses in one call
void ready_heap_for_scan();  // asks for large pages

}  // namespace canary::os
