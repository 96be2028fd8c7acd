// Where a piece of work runs, and on whose behalf.
#pragma once

#include <cstddef>
#include <lanewise/stream_ref.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Stands for memory that every device reaches, or none yet. Such work runs on the current device.
inline constexpr int any_device = -1;

/// A stream with its device, since the default streams mean another one on each device.
struct stream_on_device {
  stream_ref stream;
  int device = any_device;
  bool is_open_to_host = false;  ///< It is a container's pinned or managed memory.
};

/// One call of the public interface, under way on the current device.
struct call {
  const char* operation;  ///< Its name, for the text of an exception.
  stream_ref stream;
};

/// What `cudaMalloc` gives, and so what users' kernels count on.
inline constexpr std::size_t least_alignment = 256;

}  // namespace detail
LANEWISE_END_NAMESPACE
