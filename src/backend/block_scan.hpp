// A block primitive that only the compiled library uses, so that users' files need not read CUB.
#pragma once

#include <lanewise/detail/backend/block.hpp>

#if !defined(LANEWISE_BACKEND_HOST)
#include <cub/block/block_scan.cuh>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Gives each lane the sum of the values of the lanes before it, and returns the sum of all. It
/// ends with a barrier.
template <class T, int Lanes>
LANEWISE_DEVICE_INLINE T exclusive_scan(const block<Lanes>& team, per_lane<T, Lanes>& values) {
  T total = 0;
#if defined(LANEWISE_BACKEND_HOST)
  for (int lane = 0; lane < Lanes; ++lane) {
    const T own = values[lane];
    values[lane] = total;
    total += own;
  }
#else
  using scan = cub::BlockScan<T, Lanes, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename scan::TempStorage storage;
  team.each_lane(Lanes,
                 [&](int lane) { scan(storage).ExclusiveSum(values[lane], values[lane], total); });
#endif
  team.barrier();
  return total;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
