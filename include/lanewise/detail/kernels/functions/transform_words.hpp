// `transform_from` where all elements have one size that divides a word. A lane writes one aligned
// word, and loads each input's part of it with a shift, so a warp moves 512 neighbouring bytes at a
// time. It needs fewer instructions than staging, which counts once the arrays fit the L2 cache.
#pragma once

#include <cstddef>
#include <cuda/cmath>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/functions/for_each.hpp>
#include <lanewise/detail/kernels/functions/tuning.hpp>
#include <lanewise/detail/tile/register_shuffles.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Assignment, bool MayBeReversed, class Output, class... Inputs>
struct word_transform_kernel {
  static constexpr int lanes = tuning::transform_word_lanes;
  static constexpr bool is_light = false;
  static constexpr int element_bytes = sizeof(Output);
  static constexpr int group_size = word_bytes / element_bytes;
  struct shared_storage {};

  static constexpr bool fits = group_size > 1 && alignof(Output) == element_bytes &&
                               ((sizeof(Inputs) == element_bytes) && ...);

  struct input {
    const std::byte* first;
    int shift;  // How far its word is past a boundary where the output's is on one.
    bool is_reversed;
  };

  std::byte* output;
  input inputs[sizeof...(Inputs)];
  std::ptrdiff_t size;
  int shortfall;  // The rows that the first lanes lack.
  int margin;     // The rows at each end that a shifted load must keep away from.
  Assignment assign;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> block, shared_storage& /*unused*/) const {
    block.each_lane(lanes, [&](int lane) {
      const std::ptrdiff_t first =
          (std::ptrdiff_t{block.index()} * lanes + lane) * group_size - shortfall;
      // One branch for all inputs: with one each, a load would wait for the last input's shift.
      if (first < margin || first + group_size + margin > size) {
        assign_singly(first, every_input{});
      } else if (margin == 0) {
        assign_word<false>(first * element_bytes, every_input{});
      } else {
        assign_word<true>(first * element_bytes, every_input{});
      }
    });
  }

  static void run(const call& caller, list<const range> operands, const Assignment& assign) {
    const range& output = operands[0];
    word_transform_kernel kernel{
        output.data, {},    static_cast<std::ptrdiff_t>(output.size), rows_past_line(output),
        0,           assign};
    for (std::size_t i = 0; i < sizeof...(Inputs); ++i) {
      const range& column = operands[i + 1];
      const bool is_reversed = column.pitch < 0;
      const int lead = bytes_past(output.data, word_bytes);
      const int shift =
          bytes_past(column.data, word_bytes) + (is_reversed ? element_bytes + lead : -lead);
      kernel.inputs[i] = {column.data, shift & (word_bytes - 1), is_reversed};
      if (kernel.inputs[i].shift != 0) {
        kernel.margin = group_size;
      }
    }
    launch(caller, kernel, cuda::ceil_div(output.size + kernel.shortfall, lanes * group_size));
  }

 private:
  using every_input = std::index_sequence_for<Inputs...>;

  /// The lowest address of `bytes` bytes of a column, which start `offset` bytes into its order.
  static LANEWISE_DEVICE_INLINE const std::byte* place_of(const input& column,
                                                          std::ptrdiff_t offset, int bytes) {
    return column.first +
           (MayBeReversed && column.is_reversed ? element_bytes - bytes - offset : offset);
  }

  template <bool Shifted>
  static LANEWISE_DEVICE_INLINE word word_of(const input& column, std::ptrdiff_t offset) {
    const std::byte* const first =
        place_of(column, offset, word_bytes) - (Shifted ? column.shift : 0);
    word loaded = move_block::load<word>(first);
    if constexpr (Shifted) {
      // An input with no shift may be the output, whose next word is another lane's to write.
      const std::byte* const second = first + (column.shift != 0 ? word_bytes : 0);
      loaded = move_block::join_shifted(loaded, move_block::load<word>(second), column.shift);
    }
    return MayBeReversed && column.is_reversed ? reverse_word<element_bytes>(loaded) : loaded;
  }

  template <bool Shifted, std::size_t... Is>
  LANEWISE_DEVICE_INLINE void assign_word(std::ptrdiff_t offset,
                                          std::index_sequence<Is...> /*all*/) const {
    const word loaded[] = {word_of<Shifted>(inputs[Is], offset)...};
    uninitialized<Output[group_size]> results;
    LANEWISE_UNROLL
    for (int i = 0; i < group_size; ++i) {
      Assignment callable = assign;
      callable(results.value[i], element_of<Inputs>(loaded[Is], i)...);
    }
    move_block::store(output + offset, from_bytes<word>(&results));
  }

  template <std::size_t... Is>
  LANEWISE_DEVICE_INLINE void assign_singly(std::ptrdiff_t first,
                                            std::index_sequence<Is...> /*all*/) const {
    LANEWISE_NO_UNROLL
    for (std::ptrdiff_t row = first < 0 ? 0 : first; row < lesser(first + group_size, size);
         ++row) {
      Assignment callable = assign;
      callable(reinterpret_cast<Output*>(output)[row],
               *reinterpret_cast<const Inputs*>(
                   place_of(inputs[Is], row * element_bytes, element_bytes))...);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
