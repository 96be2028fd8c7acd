// The compiled sums by cell.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/abi/reductions.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <lanewise/detail/types/scalar.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Both are integers of any width, and the counts lie at any pitch.
void offsets_from_counts(target offsets, scalar_type type, const positions& counts,
                         scalar_type count_type);

/// The numbers lie at any pitch, and `type` holds each of them.
void running_sums(target sums, scalar_type type, const range& numbers, scalar_type number_type);

/// Where segments begin: at listed offsets or, if there are none, every `width` elements.
struct segment_starts {
  position_list offsets;
  std::size_t width;
  std::size_t count;

  /// Segment `count` begins where the last one ends.
  LANEWISE_DEVICE_INLINE std::size_t operator[](std::size_t segment) const {
    return width != 0 ? segment * width : offsets[segment];
  }
};

/// Longer segments are cut into chunks of so many elements. This fixes the order of the operations,
/// and keeps the scratch under 0.8% of the input.
constexpr std::size_t chunk_size_for(std::size_t element_bytes, std::size_t total_bytes) {
  const std::size_t slot_bytes = std::max<std::size_t>(total_bytes, 8) + 8;
  return 256 * std::max<std::size_t>(8, cuda::ceil_div(slot_bytes, element_bytes));
}

/// One column's segments.
///
/// To share out the work they are laid end to end, each with a little extra weight so that empty
/// ones count too. That line is cut into stretches as long as a chunk.
struct segment_job {
  static constexpr std::size_t segment_weight = 2;

  strided<const std::byte> elements;
  segment_starts starts;
  strided<std::byte> results;

  std::size_t stretch_count;
  const std::size_t* first_segments = nullptr;  ///< For each stretch, and for the end.

  // A segment of several chunks has a slot for each, from twice the number of whole chunks before
  // its first element. A slot is a total, and a counter that starts at zero.
  std::byte* partials = nullptr;
  unsigned* arrivals = nullptr;

  /// Where a segment begins on the line.
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t place_of(std::size_t segment) const {
    return starts[segment] + segment * segment_weight;
  }
};

/// Launches the kernel of the column with that number.
using segment_launcher = callback<const call&, std::size_t, const segment_job&>;

/// Throws the `std::invalid_argument` for an `init` that the target's integers cannot hold.
[[noreturn]] void refuse_init(const char* operation, long double init, std::size_t total_bytes);

// The sources lie at any pitch.
void reduce_segments(list<target> targets, list<const range> sources, const positions& offsets,
                     segment_launcher launch);
void reduce_rows(list<target> targets, list<const range> sources, std::size_t width,
                 segment_launcher launch);

void launch_scalar_segments(const call& caller, const segment_job& job,
                            const scalar_reduction& what);

/// The values have the cells' type, and lie at any pitch.
void scatter_add(target cells, scalar_type type, const range& values, const positions& indices);

/// The same with one `value`, on the host, for every index.
void scatter_add_one(target cells, scalar_type type, const void* value, const positions& indices);

grid_copies copies_for(std::size_t cell_count, std::size_t cell_bytes);

// The cells of these are `grid_cell<Float>`s, and the first copy of them.

/// Throws `std::invalid_argument` unless `bound` is positive and finite.
template <class Float>
Float checked_bound(Float bound);

template <class Float>
Float quantum_for(Float bound);

template <class Float>
void add_to_grid(target cells, Float bound, const range& values, const positions& indices);

template <class Float>
void round_grid(target numbers, const range& cells, grid_copies copies, Float bound);

template <class Float>
void zero_grid(target cells, grid_copies copies);

/// Moves what the other copies hold into the first, which changes no cell's sum.
template <class Float>
void collect_copies(const char* operation, target cells, grid_copies copies);

}  // namespace detail
LANEWISE_END_NAMESPACE
