// Fill. The value travels as a kernel argument, so the call neither waits nor keeps a pointer to
// host memory. A block writes whole lines of copies of it, from registers if they make up a word
// and otherwise from shared memory.
#include <cstdint>
#include <cstring>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/backend/cpu_prefetch.hpp>
#include <lanewise/detail/tile/multi_column_launch.hpp>
#include <lanewise/detail/tile/scattered_copy.hpp>
#include <lanewise/detail/tile/store.hpp>
#include <lanewise/detail/tile/tiling.hpp>
#include <lanewise/detail/tile/unit_split.hpp>

#include "core/call_frame.hpp"
#include "movement/cpu_moves.hpp"
#include "movement/launchers.hpp"
#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Continues the element at the start of `bytes` up to `end`.
void repeat_element(std::byte* bytes, std::size_t element_bytes, std::size_t end) {
  for (std::size_t i = element_bytes; i < end; ++i) {
    bytes[i] = bytes[i - element_bytes];
  }
}

template <int Capacity>
struct fill_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  struct shared_storage {
    alignas(word_bytes) std::byte value[Capacity];
  };

  strided<std::byte> destination{};
  tiling tiles;
  unit_split element;
  bool fills_words = false;  // Every aligned word of the column is the same.
  alignas(word_bytes) std::byte value[Capacity] = {};  // A short one is repeated to make a word.

  fill_kernel() = default;
  fill_kernel(const range& column, const std::byte* bytes)
      : destination(column.elements<std::byte>()),
        tiles(column.data, {column.size, column.element_bytes}, tuning::fill_tile_bytes),
        element(column.element_bytes, alignment_bits(column.data, column.pitch)),
        fills_words(column.is_contiguous() && word_bytes % column.element_bytes == 0 &&
                    bytes_past(column.data, element.element_bytes()) == 0) {
    std::memcpy(value, bytes, column.element_bytes);
    repeat_element(value, column.element_bytes, word_bytes);
  }

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    if (fills_words) {
      store_packets(
          block, destination[own.first], typed_split<std::uint8_t, 1>(),
          own.size * element.element_bytes(), [&](int i) { return value + (i & (word_bytes - 1)); },
          [&](int /*any*/) { return move_block::load<word>(value); });
      return;
    }

    block.for_each(element.element_bytes(), [&](int i) { shared.value[i] = value[i]; });
    block.barrier();
    const auto same = [&](int /*any*/) -> const std::byte* { return shared.value; };
    if (destination.pitch == element.element_bytes()) {
      element.visit([&](auto split) {
        store_elements(block, destination[own.first], split, own.size, same);
      });
    } else {
      copy_scattered<memory_space::global>(
          block, element, own.size, [&](int i) { return destination[own.first + i]; }, same);
    }
  }
};

template <int Capacity, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const fill_kernel<Capacity>& kernel, const Block& block) {
  const tile own = kernel.tiles[block.index()];
  const strided<std::byte> to{kernel.destination[own.first], kernel.destination.pitch};
  with_element(kernel.element.element_bytes(), [&](auto element) {
    constexpr int period = 3 * cpu_line_bytes;  // Most sizes divide it, and registers hold it.
    const int step =
        to.pitch == element.bytes && period % element.bytes == 0 ? period / element.bytes : 0;
    std::byte pattern[period];
    for (int i = 0; i < step; ++i) {
      element.move(pattern + i * element.bytes, &kernel.value[0]);
    }
    int done = 0;
    for (; step > 0 && done + step <= own.size; done += step) {
      expect_lines<Block>(to.first + done * element.bytes, period, tuning::cpu_lead_bytes);
      memcpy(to.first + done * element.bytes, pattern, period);
    }
    for (; done < own.size; ++done) {
      Block::expect_ahead(to[done], tuning::cpu_lead_bytes);
      element.move(to[done], &kernel.value[0]);
    }
  });
}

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
  launch_for_columns<small_kernel>(caller, targets.size(), [&](std::size_t i, auto add) {
    const auto* const value = static_cast<const std::byte*>(values[i]);
    if (targets[i].element_bytes > tuning::fill_small_bytes) {
      fill_large(caller, targets[i], value);
    } else {
      const small_kernel kernel(targets[i], value);
      add(kernel, kernel.tiles.count());
    }
  });
}

void fill(const char* operation, list<target> targets, list<const void* const> values) {
  write_targets(operation, targets[0].where.stream, targets, targets[0].size, {}, overlap::none,
                [&](const call_frame& frame, list<const range> written) {
                  launch_fill(frame.caller(), written, values);
                });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
