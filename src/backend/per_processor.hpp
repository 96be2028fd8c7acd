// A tuned constant whose best value differs between a GPU and a CPU.
#pragma once

#include <lanewise/detail/backend/config.hpp>

#if defined(LANEWISE_BACKEND_HOST)
#include <lanewise/detail/backend/host_launch.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct per_processor {
  T gpu;
  T cpu;

  /// The one for what runs the kernels. A host that imitates a GPU takes the GPU's.
  [[nodiscard]] T here() const {
#if defined(LANEWISE_BACKEND_HOST)
    return runs_cpu_loops() ? cpu : gpu;
#else
    return gpu;
#endif
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
