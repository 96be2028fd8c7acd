#include <malloc.h>

#include <cstdlib>
#include <lanewise/detail/backend/block.hpp>

#include "support/platform.hpp"

#if defined(LANEWISE_CAN_IMITATE_GPU)
#include <sanitizer/asan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): ASan's own.
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#endif

namespace support {

#if defined(LANEWISE_CAN_IMITATE_GPU)
std::string why_unusable() {
  lanewise::detail::imitates_gpu = std::getenv("LANEWISE_TEST_CPU_PATHS") == nullptr;
  return {};
}
void forbid(const std::byte* first, std::size_t bytes) { ASAN_POISON_MEMORY_REGION(first, bytes); }
void allow(const std::byte* first, std::size_t bytes) { ASAN_UNPOISON_MEMORY_REGION(first, bytes); }
std::size_t heap_bytes() { return __sanitizer_get_current_allocated_bytes(); }
#else
std::string why_unusable() { return {}; }
void forbid(const std::byte* /*first*/, std::size_t /*bytes*/) {}
void allow(const std::byte* /*first*/, std::size_t /*bytes*/) {}
std::size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }
#endif

bool is_on_the_device(const void* /*pointer*/) { return false; }

bool takes_cpu_paths() { return lanewise::detail::runs_cpu_loops(); }

// Any distinct address serves as a stream.
stream::stream() : handle_(reinterpret_cast<lanewise::detail::native_stream>(this)) {}
stream::~stream() = default;
void stream::delay(int /*milliseconds*/) const {}

}  // namespace support
