// How a CPU's thread brings its share of the values to their cells. An atomic update costs it as
// much as several plain ones, so it adds to cells of its own wherever those get enough values each.
// tally.hpp says what a `Tally` is.
#pragma once

#include <cstddef>
#include <cstring>
#include <lanewise/detail/abi/range.hpp>
#include <memory>
#include <new>

#include "cells/tuning.hpp"
#include "core/position_checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Tally, class Block>
struct cpu_tally {
  using cell = typename Tally::cell;
  static_assert(sizeof(cell) <= 4 * tuning::cpu_private_values_per_cell,
                "The manual allows 4 bytes a value.");

  Tally how;
  strided<const std::byte> values;
  position_list indices;
  Block block;

  void add_to(cell* cells, std::size_t cell_count) const {
    const bool is_dense =
        indices.size / block.count() / tuning::cpu_private_values_per_cell >= cell_count;
    // No exception may leave one of OpenMP's threads.
    const std::unique_ptr<cell[]> own(is_dense ? new (std::nothrow) cell[cell_count]() : nullptr);
    if (own == nullptr) {
      for_each_run(cells, [](cell& shared, const cell& run) { shared.take_in(run); });
      return;
    }

    for_each_run(own.get(), [](cell& mine, const cell& run) { mine = mine.with(run); });
    const auto hand_in = [&](std::size_t first, std::size_t end) {
      constexpr cell nothing{};
      for (std::size_t i = first; i < end; ++i) {
        if (std::memcmp(&own[i], &nothing, sizeof nothing) != 0) {
          how.hand_in(cells + i, own[i]);
        }
      }
    };
    const std::size_t start = block.share_of(cell_count).first;  // Away from the other threads.
    hand_in(start, cell_count);
    hand_in(0, start);
  }

 private:
  /// Calls `update(cell, amount)` for each run of neighbours that name one cell.
  template <class Update>
  void for_each_run(cell* into, Update update) const {
    indices.visit([&](const auto* named) { join_runs(*this, named, into, update); });
  }

  /// `job` is a copy, which no store changes.
  template <class Index, class Update>
  static void join_runs(cpu_tally job, const Index* indices, cell* into, Update update) {
    const auto [first, end] = job.block.share_of(job.indices.size);
    for (std::size_t i = first; i < end;) {
      const Index index = indices[i];
      const auto known = job.how.prepare(into + index, index);
      cell run{};
      do {
        const auto value = Block::template load<typename Tally::value>(job.values[i]);
        run = run.with(job.how.amount_for(into + index, value, known));
        ++i;
      } while (i < end && indices[i] == index);
      update(into[index], run);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
