// Linked into each plugin that carries its own C++ runtime, in place of two parts that slow every load.
#include <cstddef>
#include <cstdlib>

namespace {

constexpr size_t header_room = 256;  // the runtime keeps its header, of half this, just before an exception

}  // namespace

void quiet_terminate() asm("_ZN9__gnu_cxx27__verbose_terminate_handlerEv");
void* allocate_exception(size_t size) asm("__cxa_allocate_exception");
void free_exception(void* exception) asm("__cxa_free_exception");

// The runtime's brings a demangler, which is half of a small plugin, for a message that nobody would see.
void quiet_terminate() {
  std::abort();
}

// The runtime's sets 72 KB aside in case memory runs out. The host copes with a plugin that dies of that.
void* allocate_exception(size_t size) {
  auto* block = static_cast<char*>(std::calloc(1, header_room + size));
  if (block == nullptr) std::abort();
  return block + header_room;
}

void free_exception(void* exception) {
  std::free(static_cast<char*>(exception) - header_room);
}
