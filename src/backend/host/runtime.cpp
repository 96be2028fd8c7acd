// On the host there is one device, and every call has finished when it returns.
#include "backend/runtime.hpp"

#include <pthread.h>
#include <sys/stat.h>

#include <cstring>
#include <lanewise/detail/backend/host_threads.hpp>
#include <lanewise/detail/types/held_grid_adds.hpp>
#include <lanewise/stream.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

#if defined(_OPENMP)
namespace {

// A child of `fork` has none of its parent's other threads, and OpenMP would wait for them for
// ever. So it runs on one. Linux gives the folder of a process's threads a link for each, and two
// more.
thread_local bool forks_with_threads = false;

[[maybe_unused]] const int is_ready_for_fork = pthread_atfork(
    [] {
      struct stat threads{};
      forks_with_threads = stat("/proc/self/task", &threads) != 0 || threads.st_nlink != 3;
    },
    nullptr,
    [] {
      if (forks_with_threads) {
        omp_set_num_threads(1);
      }
    });

}  // namespace
#endif

__thread grid_adds own_grid_adds;

// The call may come from a user's function, and read or free a grid that this has added to.
device_scope::device_scope(const char* /*operation*/, const stream_on_device& /*where*/) {
  own_grid_adds.flush();
}

device_scope::~device_scope() = default;

profiler_range::profiler_range(const char* /*operation*/) noexcept {}

profiler_range::~profiler_range() = default;

std::optional<int> device_of(const call& /*caller*/, const void* /*pointer*/) { return any_device; }

bool has_pending_error() noexcept { return false; }

bool shares_managed_memory(const call& /*caller*/) { return true; }

bool is_open_to_host(const call& /*caller*/, const void* /*pointer*/) { return false; }

const std::int64_t* lasting_zero(const call& /*caller*/) {
  static constexpr std::int64_t zero = 0;
  return &zero;
}

bool is_capturing(const call& /*caller*/) { return false; }

void require_no_capture(const call& /*caller*/, const char* /*reason*/) {}

void order_streams(const char* /*operation*/, stream_ref /*earlier*/, stream_ref /*later*/) {}

void follow_operand(const call& /*caller*/, stream_ref /*operand*/) {}

void wait(const call& /*caller*/) {}

void start_transfer(const call& /*caller*/, void* destination, const void* source,
                    std::size_t bytes) {
  std::memmove(destination, source, bytes);
}

void transfer(const call& caller, void* destination, const void* source, std::size_t bytes) {
  start_transfer(caller, destination, source, bytes);
}

void stream_deleter::operator()(native_stream handle) const noexcept {
  delete reinterpret_cast<std::byte*>(handle);
}

}  // namespace detail

// Its address only tells it from other streams.
stream::stream() : handle_(reinterpret_cast<detail::native_stream>(new std::byte)) {}

LANEWISE_END_NAMESPACE
