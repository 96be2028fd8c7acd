// Small kernels that work on lists of positions, an entry a lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <stdexcept>
#include <type_traits>

#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The twin of `position_list`, for a kernel to write.
struct position_writer {
  void* data = nullptr;
  bool is_wide = false;

  static position_writer of(const range& column) {
    return {column.data, column.element_bytes == sizeof(std::uint64_t)};
  }

  LANEWISE_DEVICE void operator()(std::size_t i, std::uint64_t position) const {
    if (is_wide) {
      static_cast<std::uint64_t*>(data)[i] = position;
    } else {
      static_cast<std::uint32_t*>(data)[i] = static_cast<std::uint32_t>(position);
    }
  }
};

/// Reads the entries of one list that another names.
struct chosen_entries {
  position_list entries;
  position_list chosen;

  LANEWISE_DEVICE std::uint64_t operator[](std::size_t i) const { return entries[chosen[i]]; }
};

/// Throws `std::length_error` unless `column`'s type holds every position below `end`.
inline void require_can_count(const char* operation, const position_target& column,
                              std::size_t end) {
  const std::uint64_t greatest =
      UINT64_MAX >> (64 - 8 * column.element_bytes + (column.is_signed ? 1 : 0));
  if (end > 0 && end - 1 > greatest) {
    fail<std::length_error>(operation, "the position ", end - 1, " does not fit the target's ",
                            column.is_signed ? "signed" : "unsigned", " integers of ",
                            8 * column.element_bytes, " bits");
  }
}

/// The first index below `size` from which `is_before` is false, or else `size`. Neighbouring lanes
/// that look for neighbouring things take the same first steps.
template <class IsBefore>
LANEWISE_DEVICE std::size_t partition_point(std::size_t size, IsBefore is_before) {
  std::size_t first = 0;
  for (std::size_t end = size; first < end;) {
    const std::size_t middle = first + (end - first) / 2;
    if (is_before(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

/// Neighbouring lanes take neighbouring entries, and each reads `Count` before it writes one.
template <int Count, class Read, class Write>
struct map_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {};

  std::size_t size;
  Read read;
  Write write;

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& /*unused*/) const {
    block.each_lane(lanes, [&](int lane) {
      const std::size_t first = std::size_t{block.index()} * lanes * Count + lane;
      std::decay_t<decltype(read[0])> values[Count];
      LANEWISE_UNROLL
      for (int i = 0; i < Count; ++i) {
        values[i] = read[lesser<std::size_t>(first + i * lanes, size - 1)];
      }
      LANEWISE_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (first + i * lanes < size) {
          write(first + i * lanes, values[i]);
        }
      }
    });
  }
};

template <int Count, class Read, class Write, class Block>
LANEWISE_DEVICE void cpu_loop(const map_kernel<Count, Read, Write>& kernel, const Block& block) {
  constexpr std::size_t tile_size = tuning::move_lanes * Count;
  const std::size_t end = lesser((block.index() + 1) * tile_size, kernel.size);
  for (std::size_t i = block.index() * tile_size; i < end; ++i) {
    kernel.write(i, kernel.read[i]);
  }
}

/// Calls `write(i, read[i])` for each `i` below `size`.
template <int Count = tuning::units_per_lane, class Read, class Write>
void launch_map(const call& caller, std::size_t size, Read read, Write write) {
  if (size > 0) {
    launch(caller, map_kernel<Count, Read, Write>{size, read, write},
           cuda::ceil_div(size, tuning::move_lanes * Count));
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
