// Fill. The value travels as a kernel argument, so the call neither waits nor keeps a pointer to
// host memory. A block puts it in shared memory and writes whole lines of copies of it.
#include <algorithm>
#include <cstring>

#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"
#include "kernels/tiling.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Shape>
struct fill_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int capacity = Shape::is_fixed ? word_bytes : tuning::fill_pattern_bytes;
  struct shared_storage {
    alignas(word_bytes) std::byte value[capacity];
  };

  std::byte* destination;
  tiling tiles;
  Shape shape;
  std::byte value[capacity];

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    block.for_each(shape.bytes(), [&](int i) { shared.value[i] = value[i]; });
    block.barrier();

    const tile own = tiles[block.index()];
    store_elements(block, destination + own.first * shape.bytes(), shape, own.size,
                   [&](int /*any*/) -> const std::byte* { return shared.value; });
  }
};

void fill_tiles(const call& caller, std::byte* destination, extent column, const std::byte* value) {
  const tiling tiles(destination, column, tuning::fill_tile_bytes);
  any_shape(column.element_bytes, alignment_bits(destination)).visit([&](auto shape) {
    fill_kernel<decltype(shape)> kernel{destination, tiles, shape, {}};
    std::memcpy(kernel.value, value, shape.bytes());
    launch(caller, kernel, tiles.count());
  });
}

}  // namespace

void launch_fill(const call& caller, std::byte* destination, extent column,
                 const std::byte* value) {
  constexpr std::size_t piece_bytes = tuning::fill_pattern_bytes;
  const std::size_t element_bytes = column.element_bytes;
  if (element_bytes <= piece_bytes) {
    fill_tiles(caller, destination, column, value);
    return;
  }

  // Too large for an argument: write the first element in pieces, and copy it to the rest.
  for (std::size_t done = 0; done < element_bytes; done += piece_bytes) {
    fill_tiles(caller, destination + done, {1, std::min(piece_bytes, element_bytes - done)},
               value + done);
  }
  if (column.size > 1) {
    launch_strided_copy(caller,
                        {destination + element_bytes, static_cast<std::ptrdiff_t>(element_bytes)},
                        {destination, 0}, {column.size - 1, element_bytes});
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
