// The compiled side of populations. All throw if the host knows that one has stopped, except that
// `clear_population` ends a stop that has been thrown before.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/abi/records.hpp>
#include <lanewise/detail/abi/sorting.hpp>
#include <lanewise/detail/types/change_log.hpp>
#include <memory>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What a population owns besides its columns. One that has never had any room may have no ledger.
struct population_books {
  buffer ledger;
  std::shared_ptr<stop_alarm> alarm = {};
  std::uint64_t ticket = 0;
  bool is_torn = false;  ///< CUDA has refused a later launch of an update.

  population_books(stream_on_device where, memory_resource* resource) noexcept
      : ledger(sizeof(population_ledger), alignof(population_ledger), where, resource) {}
};

/// The columns' own sizes mean nothing between calls.
struct population_ref {
  list<buffer> columns;
  population_books* books;

  [[nodiscard]] std::size_t capacity() const noexcept { return columns[0].capacity(); }

  /// All the room of a column.
  [[nodiscard]] target room(std::size_t column) const noexcept {
    return {columns[column].elements().part(0, capacity()), nullptr, &columns[column]};
  }
};

roll running_roll(const char* operation, const population_ref& rows);

/// Waits.
std::size_t population_size(const char* operation, const population_ref& rows);

/// Gives a new population its room, and does not wait.
void start_population(const population_ref& rows, std::size_t capacity);
void reserve_population(const population_ref& rows, std::size_t capacity);
void clear_population(const population_ref& rows);

/// The sources lie at any pitch.
void append_to_population(const population_ref& rows, list<const range> sources);
void append_to_population(const population_ref& rows, const range& records,
                          const record_layout& layout);

/// `launch_keys(caller, rows, keys)` writes a bin for each row of the capacity. Rows that are not
/// present get the last one.
void sort_population(const population_ref& rows, const sort_bins& bins,
                     callback<const call&, const roll&, const range&> launch_keys);

/// One population's part in an update.
struct update_part {
  birth_log log;
  const range* rows;
  const range* slots;
};

/// The first part is that of the population whose rows are visited.
using update_launcher = callback<const call&, const parent_log&, list<const update_part>>;

void update_populations(list<const population_ref> all, update_launcher visit,
                        update_launcher settle);

}  // namespace detail
LANEWISE_END_NAMESPACE
