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

#include <cuda/cmath>
#include <lanewise/detail/backend/cuda_check.hpp>

#include "backend/radix_sort.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

namespace {

namespace cub = lanewise_cccl::cub;

template <class Key, class Value>
struct pair_buffers {
  cub::DoubleBuffer<Key> keys;
  cub::DoubleBuffer<Value> values;
};

template <class Key, class Value>
cudaError_t call_cub(void* temporary, std::size_t& bytes, pair_buffers<Key, Value>& pairs,
                     const radix_sort& job, cudaStream_t stream) {
  return cub::DeviceRadixSort::SortPairs(temporary, bytes, pairs.keys, pairs.values,
                                         static_cast<Value>(job.size), 0, job.key_bits, stream);
}

// Digits of 9 bits, where CUB's have 8. Two passes over 2^18 cells gain 23% on three, and 384 lanes
// of 23 pairs would lose 6% of that. Each release of CUB spells a tuning differently, and the
// others sort with their own.
#if CUB_MAJOR_VERSION == 3 && (CUB_MINOR_VERSION == 0 || CUB_MINOR_VERSION == 5)
using narrow = std::uint32_t;
constexpr int wide_bits = 9;
constexpr int wide_lanes = 512;
constexpr int wide_pairs = 17;

#if CUB_MINOR_VERSION == 0
struct wide_digits {
  // NOLINTBEGIN(readability-identifier-naming): CUB's names.
  struct MaxPolicy
      : cub::ChainedPolicy<500, MaxPolicy, MaxPolicy>,
        cub::detail::radix::policy_hub<narrow, narrow, narrow>::OnesweepSmallKeyTunedPolicy<
            cub::detail::radix::sm90_small_key_tuning<4, 4, 4>> {
    static constexpr int ONESWEEP_RADIX_BITS = wide_bits;
    using HistogramPolicy = cub::AgentRadixSortHistogramPolicy<128, 16, 1, narrow, wide_bits>;
    using ExclusiveSumPolicy = cub::AgentRadixSortExclusiveSumPolicy<256, wide_bits>;
    using OnesweepPolicy = cub::AgentRadixSortOnesweepPolicy<
        wide_lanes, wide_pairs, narrow, 1, cub::RADIX_RANK_MATCH_EARLY_COUNTS_ANY,
        cub::BLOCK_SCAN_RAKING_MEMOIZE, cub::RADIX_SORT_STORE_DIRECT, wide_bits>;
  };
  // NOLINTEND(readability-identifier-naming)
};

template <class... Arguments>
cudaError_t sort_by_wide_digits(Arguments&&... arguments) {
  return cub::DispatchRadixSort<cub::SortOrder::Ascending, narrow, narrow, narrow,
                                cub::detail::identity_decomposer_t,
                                wide_digits>::Dispatch(arguments...);
}
#else
struct wide_digits {
  __host__ __device__ constexpr cub::RadixSortPolicy operator()(
      cuda::compute_capability card) const {
    cub::RadixSortPolicy own =
        cub::detail::radix_sort::policy_selector_from_types<narrow, narrow, narrow>{}(card);
    own.histogram = {128, 16, 1, wide_bits};
    own.exclusive_sum = {256, wide_bits};
    own.onesweep = {wide_lanes,
                    wide_pairs,
                    cub::RADIX_SORT_STORE_DIRECT,
                    cub::RADIX_RANK_MATCH_EARLY_COUNTS_ANY,
                    cub::BLOCK_SCAN_RAKING_MEMOIZE,
                    1,
                    wide_bits};
    return own;
  }
};

/// The public call that takes a tuning allocates its own scratch.
template <class... Arguments>
cudaError_t sort_by_wide_digits(Arguments&&... arguments) {
  return cub::detail::radix_sort::dispatch<cub::SortOrder::Ascending>(
      arguments..., cub::detail::identity_decomposer_t{}, wide_digits{});
}
#endif

/// Takes the wide digits where they save a pass.
cudaError_t call_cub(void* temporary, std::size_t& bytes, pair_buffers<narrow, narrow>& pairs,
                     const radix_sort& job, cudaStream_t stream) {
  if (cuda::ceil_div(job.key_bits, wide_bits) == cuda::ceil_div(job.key_bits, 8)) {
    return call_cub<narrow, narrow>(temporary, bytes, pairs, job, stream);
  }
  return sort_by_wide_digits(temporary, bytes, pairs.keys, pairs.values,
                             static_cast<narrow>(job.size), 0, job.key_bits, true, stream);
}
#endif

/// Sorts, and returns the side of the result. With no `scratch` it only sets `bytes`.
int ask_cub(const call& caller, const radix_sort& job, std::byte* scratch, std::size_t& bytes) {
  return job.with_types([&](auto key, auto value) {
    using key_type = decltype(key);
    using value_type = decltype(value);
    const auto [first, second] = job.sides;
    pair_buffers<key_type, value_type> pairs{
        {static_cast<key_type*>(first.keys), static_cast<key_type*>(second.keys)},
        {static_cast<value_type*>(first.values), static_cast<value_type*>(second.values)}};
    users_error = cudaPeekAtLastError();
    check(call_cub(scratch, bytes, pairs, job, caller.stream), caller.operation,
          "cub::DeviceRadixSort");
    return pairs.keys.selector;
  });
}

}  // namespace

std::size_t radix_sort::scratch_bytes(const call& caller) const {
  std::size_t bytes = 0;
  ask_cub(caller, *this, nullptr, bytes);
  return bytes;
}

int radix_sort::launch(const call& caller, std::byte* scratch, std::size_t bytes) const {
  return ask_cub(caller, *this, scratch, bytes);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
