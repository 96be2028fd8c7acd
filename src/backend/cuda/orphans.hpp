// Memory that was given up during graph capture. CUDA cannot free it then, and trying would spoil
// the capture. Besides, the graph may still use it.
#pragma once

#include <cuda_runtime_api.h>

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Takes `block`, of the current device, if freeing it on `stream` would touch a capture.
bool adopt_if_captured(void* block, cudaStream_t stream);

/// Frees those whose graphs are gone. If there are any, it waits for their devices, since nothing
/// else can tell when the work from before the capture is done.
void free_orphans();

}  // namespace detail
LANEWISE_END_NAMESPACE
