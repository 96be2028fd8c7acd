// Assigns what a user's function gives for each row. A block stages a tile of every input, forwards
// even if it is to be read backwards, and collects the results in shared memory. So global memory
// sees only whole lines, whatever the types and offsets, and an output may be an input.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/kernels/functions/for_each.hpp>
#include <lanewise/detail/kernels/functions/transform_words.hpp>
#include <lanewise/detail/kernels/functions/tuning.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/tiling.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/record.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Takes a row of the outputs and then of the inputs, and assigns what `function` returns: a value
/// for an array, and a tuple or a record for a table.
template <class Function, layout Layout, class Outputs, class Inputs>
struct assignment;

template <class Function, layout Layout, class... Outputs, class... Inputs>
struct assignment<Function, Layout, type_list<Outputs...>, type_list<Inputs...>> {
  Function function;

  LANEWISE_DEVICE_INLINE void operator()(Outputs&... outputs, const Inputs&... inputs) {
    if constexpr (Layout == layout::array) {
      (assign(outputs, function(static_cast<const Inputs&>(read_element(inputs))...)), ...);
    } else {
      // Copies first: the tuple may refer to the inputs, and those may be the outputs.
      assign_each(std::index_sequence_for<Outputs...>{}, outputs...,
                  Inputs(read_element(inputs))...);
    }
  }

 private:
  template <class Output, class Value>
  static LANEWISE_DEVICE_INLINE void assign(Output& output, const Value& value) {
    move_block::store(reinterpret_cast<std::byte*>(&output), convert<Output>(value));
  }

  template <std::size_t... Is>
  LANEWISE_DEVICE_INLINE void assign_each(std::index_sequence<Is...> /*all*/, Outputs&... outputs,
                                          const Inputs&... inputs) {
    const auto values = function(inputs...);
    if constexpr (is_tuple<std::decay_t<decltype(values)>>) {
      static_assert(cuda::std::tuple_size<decltype(values)>::value == sizeof...(Outputs),
                    "lanewise: the function must return a tuple with a value for each column.");
      (assign(outputs, cuda::std::get<Is>(values)), ...);
    } else {
      static_assert(
          shows_result_type<Function>,
          "lanewise: a lambda marked only __device__ must name the record that it returns.");
      const auto* const record = reinterpret_cast<const std::byte*>(&values);
      (assign(outputs, from_bytes<Outputs>(record + member_offset<Is, Outputs...>)), ...);
    }
  }
};

/// `Ts` are the `OutputCount` outputs, and then the inputs.
template <class Assignment, int OutputCount, class... Ts>
struct transform_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int column_count = sizeof...(Ts);
  static constexpr int row_bytes = (sizeof(Ts) + ...);
  static constexpr int tile_bytes =
      tuning::transform_tile_bytes * (row_bytes <= tuning::narrow_row_bytes ? 2 : 1);
  static constexpr int tile_rows = tile_bytes / row_bytes / warp_lanes * warp_lanes;
  using shared_storage = staging_area<(slot_bytes(tile_rows * int{sizeof(Ts)}) + ...), 0>;

  /// Rows of which a tile holds fewer than a warp's worth are read in place.
  static constexpr bool fits = tile_rows > 0 && ((alignof(Ts) <= tuning::line_bytes) && ...);

  struct column {
    std::byte* first;
    int pitch;  // Negative if reversed.
    int slot;
  };

  column columns[column_count];
  tiling tiles;
  Assignment assign;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const tile own = tiles[block.index()];
    const auto range_at = [&](int i) {
      const auto [first, pitch, slot] = columns[i];
      const std::ptrdiff_t lowest_row = own.first + (pitch < 0 ? own.size - 1 : 0);
      return staged_range{shared.bytes + slot, first + lowest_row * pitch,
                          own.size * (pitch < 0 ? -pitch : pitch)};
    };

    stage(block, column_count - OutputCount, [&](int i) { return range_at(OutputCount + i); });
    block.for_each(own.size, [&](int row) {
      apply(std::index_sequence_for<Ts...>{}, [&](int i) {
        const int pitch = columns[i].pitch;
        return range_at(i).begin() + (pitch < 0 ? -pitch * (own.size - 1) : 0) + row * pitch;
      });
    });
    block.barrier();

    LANEWISE_UNROLL
    for (int i = 0; i < OutputCount; ++i) {
      unstage(block, range_at(i));
    }
  }

  static void run(const call& caller, list<const range> operands, const Assignment& assign) {
    const range& output = operands[0];
    const tiling tiles(output.data, {output.size, output.element_bytes},
                       tile_rows * static_cast<int>(output.element_bytes));
    transform_kernel kernel{{}, tiles, assign};
    int slot = 0;
    for (int i = 0; i < column_count; ++i) {
      kernel.columns[i] = {operands[i].data, static_cast<int>(operands[i].pitch), slot};
      slot += slot_bytes(tile_rows * static_cast<int>(operands[i].element_bytes));
    }
    launch(caller, kernel, tiles.count());
  }

 private:
  template <std::size_t... Is, class Address>
  LANEWISE_DEVICE_INLINE void apply(std::index_sequence<Is...> /*all*/, Address address) const {
    Assignment callable = assign;
    callable(*reinterpret_cast<Ts*>(address(Is))...);
  }
};

template <layout Layout, input_form Form, class... Outputs, class... Inputs, class Function>
void launch_transform(const call& caller, type_list<Outputs...> outputs,
                      type_list<Inputs...> inputs, list<const range> operands,
                      const Function& function) {
  using assign = assignment<Function, Layout, decltype(outputs), decltype(inputs)>;
  using staged = transform_kernel<assign, sizeof...(Outputs), Outputs..., const Inputs...>;
  using by_words =
      word_transform_kernel<assign, Form == input_form::reversed, Outputs..., Inputs...>;
  constexpr bool takes_words = sizeof...(Outputs) == 1 && by_words::fits;
  if constexpr (Form != input_form::field && (takes_words || staged::fits)) {
    if (!runs_cpu_loops()) {  // A CPU is fastest where the rows lie.
      std::conditional_t<takes_words, by_words, staged>::run(caller, operands, assign{function});
      return;
    }
  }
  launch_for_each<Form == input_form::plain, Outputs..., const Inputs...>(caller, operands,
                                                                          assign{function});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
