// Where a piece of work runs, and on whose behalf.
#pragma once

#include <cstddef>
#include <lanewise/stream_ref.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Stands for memory that every device reaches, or none yet. Such work runs on the current device.
inline constexpr int any_device = -1;

/// A stream with its device, since the default streams mean another one on each device.
struct queue {
  stream_ref stream;
  int device = any_device;
};

/// One call of the public interface, under way on the current device.
struct call {
  const char* operation;  ///< Its name, for the text of an exception.
  stream_ref stream;
};

/// What `cudaMalloc` gives, and so what users' kernels count on.
inline constexpr std::size_t least_alignment = 256;

/// The scratch memory of one reduction holds this much of its blocks' partial results.
inline constexpr std::size_t scratch_partial_bytes = std::size_t{128} << 10;

/// And this much that is zero between launches, for counters.
inline constexpr std::size_t scratch_counter_bytes = std::size_t{1} << 10;

/// And this much of results on their way to the host.
inline constexpr std::size_t scratch_result_bytes = std::size_t{8} << 10;

}  // namespace detail
LANEWISE_END_NAMESPACE
