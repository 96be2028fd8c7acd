// Turns a user's function of each row into one bit a row. Neighbouring lanes take neighbouring
// rows where they lie, so the function pays only for the columns that it reads. Their answers meet
// in shared memory, where each lane packs eight.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A bit for each of four bytes, set where it is not zero.
LANEWISE_DEVICE_INLINE std::uint32_t nonzero_bytes(std::uint32_t bytes) {
  return top_bits_of_nonzero(bytes) * 0x00204081U >> 28;  // The product lines them up at its top.
}

/// A function of the rows of some columns, as one of their numbers.
template <class Function, class... Ts>
struct row_question {
  strided<const std::byte> columns[sizeof...(Ts)];
  Function function;

  LANEWISE_DEVICE_INLINE bool operator()(std::size_t row) const {
    return ask(row, std::index_sequence_for<Ts...>{});
  }

 private:
  template <std::size_t... Is>
  [[nodiscard]] LANEWISE_DEVICE_INLINE bool ask(std::size_t row,
                                                std::index_sequence<Is...> /*all*/) const {
    Function callable = function;  // A user's call operator need not be const.
    return static_cast<bool>(callable(
        static_cast<const Ts&>(read_element(*reinterpret_cast<const Ts*>(columns[Is][row])))...));
  }
};

/// `question(row)` says whether a row is chosen.
template <class Question>
struct mark_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = false;
  static constexpr int rows_per_lane = 8;
  static constexpr int tile_rows = lanes * rows_per_lane;
  struct alignas(word_bytes) shared_storage {
    std::byte answers[tile_rows];
  };

  std::size_t size;
  std::byte* bits;
  Question question;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t first = std::size_t{block.index()} * tile_rows;
    const auto rows = static_cast<int>(lesser<std::size_t>(size - first, tile_rows));
    const auto holds = [&](int row) { return question(first + row); };

    if (rows == tile_rows) {
      block.each_lane(lanes, [&](int lane) {
        bool own[rows_per_lane];  // All of a lane's loads start before its first store.
        LANEWISE_UNROLL
        for (int i = 0; i < rows_per_lane; ++i) {
          own[i] = holds(i * lanes + lane);
        }
        LANEWISE_UNROLL
        for (int i = 0; i < rows_per_lane; ++i) {
          shared.answers[i * lanes + lane] = std::byte{own[i]};
        }
      });
    } else {
      block.for_each(tile_rows,
                     [&](int row) { shared.answers[row] = std::byte{row < rows && holds(row)}; });
    }
    block.barrier();
    pack_answers(block, shared, first, rows);
  }

  LANEWISE_DEVICE_INLINE void pack_answers(const move_block& block, const shared_storage& shared,
                                           std::size_t first, int rows) const {
    block.each_lane(round_up(rows, 64) / rows_per_lane, [&](int lane) {
      const auto eight = move_block::load<std::uint64_t>(shared.answers + lane * rows_per_lane);
      bits[first / rows_per_lane + lane] =
          static_cast<std::byte>(nonzero_bytes(static_cast<std::uint32_t>(eight)) |
                                 nonzero_bytes(static_cast<std::uint32_t>(eight >> 32)) << 4);
    });
  }
};

template <class Question, class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const mark_kernel<Question>& kernel, const Block& block) {
  const std::size_t first = std::size_t{block.index()} * kernel.tile_rows;
  const auto rows = lesser<std::size_t>(kernel.size - first, kernel.tile_rows);
  typename mark_kernel<Question>::shared_storage tile{};
  const auto ask_rows = [&](std::size_t from, std::size_t to) {
    const auto own = kernel;  // Copies, which no store changes.
    std::byte* answer = tile.answers + from;
    LANEWISE_UNROLL_ON_CPU
    for (std::size_t row = first + from, end = first + to; row < end; ++row) {
      *answer++ = std::byte{own.question(row)};
    }
  };
  Block::share_if_slow(0, rows, block.count(), ask_rows, ask_rows);
  kernel.pack_answers(block, tile, first, static_cast<int>(rows));
}

template <class Question>
void launch_mark_indices(const call& caller, std::size_t size, const Question& question,
                         std::byte* bits) {
  launch(caller, mark_kernel<Question>{size, bits, question},
         cuda::ceil_div(size, mark_kernel<Question>::tile_rows));
}

template <class... Ts, class Function>
void launch_mark(const call& caller, list<const range> inputs, const Function& function,
                 std::byte* bits) {
  row_question<Function, Ts...> question{{}, function};
  std::transform(inputs.begin(), inputs.end(), question.columns,
                 [](const range& column) { return column.elements(); });
  launch_mark_indices(caller, inputs[0].size, question, bits);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
