// Fill. The value travels as a kernel argument, so the call neither waits nor keeps a pointer to
// host memory. A block puts it in shared memory and writes whole lines of copies of it.
#include <cstring>
#include <lanewise/detail/kernels/tiling.hpp>

#include "kernels/batch.hpp"
#include "kernels/joint.hpp"
#include "kernels/kernels.hpp"
#include "kernels/shape.hpp"
#include "kernels/store.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <int Capacity>
struct fill_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    alignas(word_bytes) std::byte value[Capacity];
  };

  strided<std::byte> destination{};
  tiling tiles;
  any_shape element;
  std::byte value[Capacity] = {};

  fill_kernel() = default;
  fill_kernel(const range& column, const std::byte* bytes)
      : destination(column.elements<std::byte>()),
        tiles(column.data, {column.size, column.element_bytes}, tuning::fill_tile_bytes),
        element(column.element_bytes, alignment_bits(column.data, column.pitch)) {
    std::memcpy(value, bytes, column.element_bytes);
  }

  LANEWISE_DEVICE void operator()(move_block block, shared_storage& shared) const {
    block.for_each(element.element_bytes(), [&](int i) { shared.value[i] = value[i]; });
    block.barrier();

    const tile own = tiles[block.index()];
    const auto same = [&](int /*any*/) -> const std::byte* { return shared.value; };
    if (destination.pitch == element.element_bytes()) {
      element.visit([&](auto shape) {
        store_elements(block, destination[own.first], shape, own.size, same);
      });
    } else {
      copy_batches<memory_space::global>(
          block, element, own.size, [&](int i) { return destination[own.first + i]; }, same);
    }
  }
};

/// An element too large for an argument is filled as several fields.
void fill_large(const call& caller, const range& column, const std::byte* value) {
  for (std::size_t done = 0; done < column.element_bytes; done += tuning::fill_large_bytes) {
    range field = column;
    field.data += done;
    field.element_bytes =
        lesser<std::size_t>(column.element_bytes - done, tuning::fill_large_bytes);
    const fill_kernel<tuning::fill_large_bytes> kernel(field, value + done);
    launch(caller, kernel, kernel.tiles.count());
  }
}

}  // namespace

void launch_fill(const call& caller, list<const range> targets, list<const void* const> values) {
  using small_kernel = fill_kernel<tuning::fill_small_bytes>;
  launch_jointly<small_kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    const auto* const value = static_cast<const std::byte*>(values[i]);
    if (targets[i].element_bytes > tuning::fill_small_bytes) {
      fill_large(caller, targets[i], value);
    } else {
      const small_kernel kernel(targets[i], value);
      add(kernel, kernel.tiles.count());
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
