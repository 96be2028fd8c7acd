// Scratch that grows with the rows. It comes from a container's own resource, and for a view from
// the default one.
#pragma once

#include <new>
#include <optional>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline buffer borrow(const call_frame& frame, const target& on_behalf_of, extent elements) {
  memory_resource* const resource =
      on_behalf_of.owner != nullptr ? on_behalf_of.owner->resource() : nullptr;
  return buffer(elements.element_bytes, 1, {frame.caller().stream, frame.device()}, resource)
      .with_capacity(frame.caller().operation, elements.size);
}

/// What `allocate()` returns, for a call that can do without. Nothing if there is no room, or if a
/// graph is being captured, which could not keep it.
template <class Allocate>
std::optional<buffer> if_available(const call& caller, Allocate allocate) {
  if (is_capturing(caller) || has_pending_error()) {  // A refusal would replace the error.
    return std::nullopt;
  }
  try {
    return allocate();
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

inline std::optional<buffer> try_borrow(const call_frame& frame, const target& on_behalf_of,
                                        extent elements) {
  return if_available(frame.caller(), [&] { return borrow(frame, on_behalf_of, elements); });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
