// The block primitives that only the compiled library uses, so that users' files need not read CUB.
#pragma once

#include <lanewise/detail/backend/block.hpp>
#include <type_traits>

#if !defined(LANEWISE_BACKEND_HOST)
#include <cub/block/block_scan.cuh>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Gives each lane the sum of the values of the lanes before it, and returns the sum of all. It
/// ends with a barrier.
template <class T, int Lanes, std::enable_if_t<!std::is_floating_point_v<T>, int> = 0>
LANEWISE_DEVICE_INLINE T exclusive_scan(const block<Lanes>& team, per_lane<T, Lanes>& values) {
  T total{};
#if defined(LANEWISE_BACKEND_HOST)
  for (int lane = 0; lane < Lanes; ++lane) {
    const T own = values[lane];
    values[lane] = total;
    total = total + own;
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

/// The same for floating-point numbers, in one order on both back ends, which CUB does not promise.
/// A warp's lanes add those 1, 2, 4, 8 and 16 before them, and the warps' totals add up in turn.
template <class T, int Lanes, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
LANEWISE_DEVICE_INLINE T exclusive_scan(const block<Lanes>& team, per_lane<T, Lanes>& values) {
  constexpr T nothing = -0.0;  // Adding it changes no bit.
  T total = nothing;
#if defined(LANEWISE_BACKEND_HOST)
  for (int first = 0; first < Lanes; first += warp_lanes) {
    T* const own = &values[first];
    for (int distance = 1; distance < warp_lanes; distance *= 2) {
      for (int lane = warp_lanes - 1; lane >= distance; --lane) {
        own[lane] += own[lane - distance];
      }
    }
    const T of_warp = own[warp_lanes - 1];
    for (int lane = warp_lanes - 1; lane >= 0; --lane) {
      own[lane] = total + (lane > 0 ? own[lane - 1] : nothing);
    }
    total += of_warp;
  }
#else
  __shared__ T of_warps[Lanes / warp_lanes];
  team.each_lane(Lanes, [&](int lane) {
    T sum = values[lane];
    for (int distance = 1; distance < warp_lanes; distance *= 2) {
      const T earlier = __shfl_up_sync(~0U, sum, distance);
      sum += lane % warp_lanes >= distance ? earlier : nothing;
    }
    if (lane % warp_lanes == warp_lanes - 1) {
      of_warps[lane / warp_lanes] = sum;
    }
    const T previous = __shfl_up_sync(~0U, sum, 1);
    team.barrier();
    for (int i = 0; i < Lanes / warp_lanes; ++i) {
      if (i == lane / warp_lanes) {
        values[lane] = total + (lane % warp_lanes > 0 ? previous : nothing);
      }
      total += of_warps[i];
    }
  });
#endif
  team.barrier();
  return total;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
