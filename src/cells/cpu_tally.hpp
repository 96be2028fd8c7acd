// How a CPU's thread brings its share of the values to their cells. An atomic update costs it as
// much as several plain ones, so it adds to cells of its own wherever those get enough values each,
// and otherwise holds its updates back. tally.hpp says what a `Tally` is.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/held_adds.hpp>
#include <memory>
#include <new>

#include "cells/tuning.hpp"
#include "cells/value_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Tally, class Block>
struct cpu_tally {
  using amount = typename Tally::amount;
  using cell = typename Tally::cell;
  static_assert(sizeof(amount) <= 4 * tuning::cpu_private_values_per_cell,
                "The manual allows 4 bytes a value.");

  Tally how;
  value_pairs pairs;
  Block block;

  void add_to(cell* cells, std::size_t cell_count) const {
    const bool is_dense =
        pairs.indices.size / block.count() / tuning::cpu_private_values_per_cell >= cell_count;
    // No exception may leave one of OpenMP's threads.
    const std::unique_ptr<amount[]> own(is_dense ? new (std::nothrow) amount[cell_count]()
                                                 : nullptr);
    if (own == nullptr) {
      held_adds<cell, amount> held{};
      for_each_run(cells, [&](std::size_t index, const amount& run) {
        if (!run.is_zero()) {
          held.add(cells + index, run);
        }
      });
      held.flush();
      return;
    }

    for_each_run(cells, [sums = own.get()](std::size_t index, const amount& run) {
      sums[index] = sums[index].with(run);
    });
    const auto hand_in = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) {
        if (!own[i].is_zero()) {
          cells[i].take_in(own[i]);
        }
      }
    };
    const std::size_t start = block.share_of(cell_count).first;  // Away from the other threads.
    hand_in(start, cell_count);
    hand_in(0, start);
  }

 private:
  /// Calls `update(index, amount)` for each run of neighbours that name one cell.
  template <class Update>
  void for_each_run(cell* cells, Update update) const {
    pairs.indices.visit([&](const auto* named) { join_runs(*this, named, cells, update); });
  }

  /// `job` is a copy, which no store changes.
  template <class Index, class Update>
  static LANEWISE_DEVICE_INLINE void join_runs(cpu_tally job, const Index* indices, cell* cells,
                                               Update update) {
    const auto [first, end] = job.block.share_of(job.pairs.indices.size);
    for (std::size_t i = first; i < end;) {
      const Index named = indices[i];
      const std::size_t index = job.pairs.cell_for(named);
      const auto known = job.how.prepare(cells + index, index);
      amount run{};
      do {
        const auto value = Block::template load<typename Tally::value>(job.pairs.values[i]);
        run = run.with(job.how.amount_for(cells + index, value, known));
        ++i;
      } while (i < end && indices[i] == named);
      update(index, run);
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
