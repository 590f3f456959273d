#include "os/heap.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)
#include <malloc.h>

namespace canary::os {
namespace {

// Then what follows is carved from the block that was made ready and freed.
void keep_freed_memory() {
  ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

}  // namespace

void ready_heap_for_hook() {
  constexpr size_t size = size_t{300} * 1024;
  keep_freed_memory();
  void* block = ::valloc(size);
  if (block != nullptr) ::madvise(block, size, MADV_POPULATE_WRITE);
  ::free(block);
}

void ready_heap_for_scan() {
  constexpr size_t page = size_t{2} << 20U;
  keep_freed_memory();
  static void* block = ::malloc(3 * page);
  if (block == nullptr) return;
  const size_t before = page - reinterpret_cast<uintptr_t>(block) % page;
  ::madvise(static_cast<char*>(block) + before, 2 * page, MADV_HUGEPAGE);
  if (void* kept = ::realloc(block, before))
    block = kept;  // what lies before the first large page stays taken
}

}  // namespace canary::os
#else
void canary::os::ready_heap_for_hook() {}
void canary::os::ready_heap_for_scan() {}
#endif
