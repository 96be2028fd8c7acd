#include <cuda/cmath>
#include <lanewise/detail/kernels/reductions/reduce.hpp>
#include <lanewise/detail/types/type_list.hpp>

#include "core/position_checks.hpp"
#include "movement/launchers.hpp"
#include "rows/borrow.hpp"
#include "rows/positions_where.hpp"
#include "rows/repeats.hpp"
#include "rows/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Gives one more than an index that is in the set or not below `limit`, and otherwise zero.
struct set_lookup {
  std::uint32_t* bits;
  index_table table;
  std::uint64_t limit;
  bool adds;

  LANEWISE_DEVICE std::uint64_t operator()(std::uint64_t index) const {
    if (index >= limit) {
      return adds ? limit + 1 : 0;
    }
    if (bits == nullptr) {
      return table.find(index, adds).was_there ? index + 1 : 0;
    }
    std::uint32_t* const word = bits + index / 32;
    const std::uint32_t bit = 1U << index % 32;
    return ((adds ? atomic_or(word, bit) : *word) & bit) != 0 ? index + 1 : 0;
  }
};

struct ends_a_run {
  position_list keys;

  LANEWISE_DEVICE bool operator[](std::size_t i) const {
    return i + 1 == keys.size || keys[i + 1] != keys[i];
  }
};

}  // namespace

named_rows::named_rows(const call& caller, std::size_t count, std::size_t size)
    : caller_(caller), size_(size), lease_(caller) {
  const std::size_t slot_count = index_table::slots_for(count);
  const std::size_t word_count = lesser(size / 64 + 1, slot_count);
  const std::size_t bytes = word_count * sizeof(std::uint64_t);
  auto* const words = launch_zero<std::uint64_t>(caller, lease_.reserve(bytes).data, bytes);
  if (word_count < slot_count) {
    bits_ = reinterpret_cast<std::uint32_t*>(words);
  } else {
    table_ = {words, slot_count};
  }
}

std::optional<std::uint64_t> named_rows::look_up(range indices, bool adds) const {
  std::uint64_t found = 0;
  const auto launch = [&](const call& caller, const reduce_job& job) {
    with_type_of_size<std::uint32_t, std::uint64_t>(indices.element_bytes, [&](auto index) {
      launch_reduce<decltype(index)>(caller, job, found, maximum{},
                                     set_lookup{bits_, table_, size_, adds}, init_use::counted);
    });
  };
  indices.where.stream = caller_.stream;
  reduce_to_host(caller_.operation, {{&indices, 1}, &found, sizeof found, sizeof found, launch});
  return found > 0 ? std::optional(found - 1) : std::nullopt;
}

bool names_a_row_twice(const char* operation, list<const target> targets, list<const range> inputs,
                       const positions& indices) {
  if (!indices.is_checked) {
    return false;
  }
  const call_frame frame(operation, indices.where.stream, targets, inputs);
  frame.require_can_wait();
  const std::size_t size = targets[0].size;
  if (!named_rows(frame.caller(), indices.size, limit_for(indices, size)).add(indices)) {
    return false;
  }
  require_indices(operation, targets, inputs, indices, size);
  return true;
}

// The sort is stable, so the last of a run of equal indices is the last in the list too.
last_mentions::last_mentions(const call_frame& frame, const target& destination,
                             const positions& indices) {
  const sort_bins bins{destination.size, {}};
  const sorted_pairs pairs(frame, destination, {indices, scalar_kind::unsigned_integer}, &bins,
                           false);
  const buffer ends = positions_where(frame, destination, indices.size, ends_a_run{pairs.keys()});
  const position_list chosen = position_list::of(ends.elements());
  count_ = chosen.size;
  lists_ = borrow(frame, destination, {2 * count_, sizeof(std::uint64_t)});
  const range all = lists_.elements();
  launch_map(frame.caller(), count_, chosen_entries{pairs.keys(), chosen},
             position_writer::of(all));
  launch_map(frame.caller(), count_, chosen_entries{pairs.order(), chosen},
             position_writer::of(all.part(count_, count_)));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
