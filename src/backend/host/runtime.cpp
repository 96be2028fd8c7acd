// On the host there is one device, and every call has finished when it returns.
#include "backend/runtime.hpp"

#include <cstring>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

device_scope::device_scope(const char* /*operation*/, const stream_on_device& /*where*/) {}

device_scope::~device_scope() = default;

profiler_range::profiler_range(const char* /*operation*/) noexcept {}

profiler_range::~profiler_range() = default;

std::optional<int> device_of(const call& /*caller*/, const void* /*pointer*/) { return any_device; }

bool has_pending_error() noexcept { return false; }

bool shares_managed_memory(const call& /*caller*/) { return true; }

bool is_capturing(const call& /*caller*/) { return false; }

void require_no_capture(const call& /*caller*/, const char* /*reason*/) {}

void order_streams(const char* /*operation*/, stream_ref /*earlier*/, stream_ref /*later*/) {}

void wait(const call& /*caller*/) {}

void start_transfer(const call& /*caller*/, void* destination, const void* source,
                    std::size_t bytes) {
  std::memmove(destination, source, bytes);
}

void transfer(const call& caller, void* destination, const void* source, std::size_t bytes) {
  start_transfer(caller, destination, source, bytes);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
