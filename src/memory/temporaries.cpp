// The memory that Thrust asks for under `exec_policy`.
#include <lanewise/detail/abi/buffer.hpp>

#include "backend/memory.hpp"
#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void* allocate_temporary(memory_resource& resource, std::size_t bytes, stream_ref stream) {
  const call_frame frame("exec_policy", stream, {}, {});
  return is_capturing(frame.caller())
             ? frame.borrow(bytes).leave_to_graph()
             : allocate_from(*for_scratch(&resource), frame.caller(), bytes);
}

void deallocate_temporary(memory_resource& resource, void* pointer, std::size_t bytes,
                          stream_ref stream) noexcept {
  const call caller{"exec_policy", stream};
  try {
    const device_scope scope(caller.operation, {stream});
    if (!is_capturing(caller)) {
      for_scratch(&resource)->deallocate(pointer, bytes, least_alignment, stream);
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): the context is lost, and its memory with it.
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
