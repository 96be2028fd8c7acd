// Scratch that grows with the rows. It comes from a container's own resource, and for a view from
// the default one.
#pragma once

#include <new>
#include <optional>

#include "backend/memory.hpp"
#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline buffer borrow(const call_frame& frame, const target& on_behalf_of, extent elements) {
  memory_resource* const resource =
      on_behalf_of.owner != nullptr ? on_behalf_of.owner->resource() : default_memory_resource();
  return buffer(elements.element_bytes, 1, {frame.caller().stream, frame.device()},
                for_scratch(resource))
      .with_capacity(frame.caller().operation, elements.size);
}

/// The same for a call that can do without. Nothing if there is no room, or if a graph is being
/// captured, which could not keep it.
inline std::optional<buffer> try_borrow(const call_frame& frame, const target& on_behalf_of,
                                        extent elements) {
  if (is_capturing(frame.caller()) || has_pending_error()) {  // A refusal would replace the error.
    return std::nullopt;
  }
  try {
    return borrow(frame, on_behalf_of, elements);
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
