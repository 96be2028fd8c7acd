// CUB's radix sort, in a namespace of its own, so that a program may use any other release of CUB.
#include <cuda_runtime.h>

#include <cuda/stream_ref>  // libcu++ is shared with the program, so it is read before the macros below.

namespace {

/// CUB takes any error that is pending for its own, and clears it. Its two ways of asking are led
/// here, where an error that the user's code had left is neither seen nor cleared.
thread_local cudaError_t users_error = cudaSuccess;

cudaError_t own_error() {
  const cudaError_t status = cudaPeekAtLastError();
  return status == users_error ? cudaSuccess : status;
}

}  // namespace

#define THRUST_CUB_WRAPPED_NAMESPACE lanewise_cccl
#define CCCL_DISABLE_NVTX
// NOLINTBEGIN(readability-identifier-naming)
#define cudaGetLastError own_error
#define cudaPeekAtLastError own_error
// NOLINTEND(readability-identifier-naming)
#include <cub/device/device_radix_sort.cuh>
#undef cudaGetLastError
#undef cudaPeekAtLastError

#include <lanewise/detail/backend/cuda_check.hpp>

#include "backend/radix_sort.hpp"
#include "backend/scratch.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Key, class Value>
int radix_sort::launch_as(const call& caller) const {
  namespace cub = lanewise_cccl::cub;
  cub::DoubleBuffer<Key> keys(static_cast<Key*>(sides[0].keys), static_cast<Key*>(sides[1].keys));
  cub::DoubleBuffer<Value> values(static_cast<Value*>(sides[0].values),
                                  static_cast<Value*>(sides[1].values));
  std::size_t bytes = 0;
  const auto sort = [&](void* temporary) {
    users_error = cudaPeekAtLastError();
    check(cub::DeviceRadixSort::SortPairs(temporary, bytes, keys, values, static_cast<Value>(size),
                                          0, key_bits, caller.stream),
          caller.operation, "cub::DeviceRadixSort");
  };
  sort(nullptr);
  scratch_lease lease(caller);
  sort(lease.reserve(bytes).data);
  return keys.selector;
}

template int radix_sort::launch_as<std::uint32_t, std::uint32_t>(const call&) const;
template int radix_sort::launch_as<std::uint32_t, std::uint64_t>(const call&) const;
template int radix_sort::launch_as<std::uint64_t, std::uint32_t>(const call&) const;
template int radix_sort::launch_as<std::uint64_t, std::uint64_t>(const call&) const;

}  // namespace detail
LANEWISE_END_NAMESPACE
