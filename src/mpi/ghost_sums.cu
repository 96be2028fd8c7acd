// A lane takes an entry. If that is the first to name its row, the lane follows the chain of the
// others that do. So a row has one writer, and its sum one order, wherever the entries are cut.
//
// A long chain would keep that lane busy long after all others. The ghosts of such a row are only
// put side by side, and in the end added up as a segment.
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/abi/reductions.hpp>
#include <lanewise/detail/kernels/cells/segments.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <lanewise/detail/types/type_list.hpp>

#include "mpi/ghost_sums.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

template <class Sum>
struct chain_adder {
  Sum* sums;
  Sum* crowds;
  ghost_values ghosts;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, std::uint64_t after_previous) const {
    const std::size_t first = ghosts.entries.first;
    if (after_previous == halo_lists::in_a_crowd) {
      crowds[ghosts.lists.next[first + i]] = ghost(i);
    } else if (after_previous <= first) {
      Sum& result = sums[ghosts.lists.rows[first + i]];
      Sum sum = result;
      for (; i < ghosts.entries.count; i = ghosts.lists.next[first + i] - first) {
        sum = static_cast<Sum>(sum + ghost(i));
      }
      result = sum;
    }
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE Sum ghost(std::size_t i) const {
    return from_bytes<Sum>(ghosts.values[ghosts.places != nullptr ? ghosts.places[i] : i]);
  }
};

template <class Sum>
struct crowd_adder {
  Sum* sums;
  const Sum* totals;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t crowd, std::size_t row) const {
    sums[row] = static_cast<Sum>(sums[row] + totals[crowd]);
  }
};

template <class Sum>
void launch_totals(const call& caller, const segment_job& job) {
  if constexpr (is_scalar<Sum>) {
    const auto nothing = static_cast<Sum>(-Sum{0});  // Adding it changes no bit.
    launch_scalar_segments(
        caller, job, {scalar_type_of<Sum>(), scalar_type_of<Sum>(), operator_kind::plus, &nothing});
  } else {
    launch_segments<Sum>(caller, job, Sum{}, plus{});
  }
}

}  // namespace

template <class Use>
void ghost_sums::with_sum_type(Use use) const {
  if (kind_ == addition::integer) {
    with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
        sums_.element_bytes, use);
  } else if (kind_ == addition::floating) {
    with_type_of_size<float, double>(sums_.element_bytes, use);
  } else {
    with_type_of_size<grid_cell<float>, grid_cell<double>>(sums_.element_bytes, use);
  }
}

std::size_t ghost_sums::scratch_bytes(const halo_plan& plan, std::size_t element_bytes) {
  const std::size_t count =
      plan.crowds ? plan.crowds->entry_count + plan.crowds->rows.elements().size : 0;
  return round_up(count * element_bytes, least_alignment);
}

void ghost_sums::launch_adds(const call& caller, const ghost_values& ghosts) const {
  with_sum_type([&](auto zero) {
    using sum = decltype(zero);
    launch_map<1>(caller, ghosts.entries.count, ghosts.lists.after_previous + ghosts.entries.first,
                  chain_adder<sum>{reinterpret_cast<sum*>(sums_.data),
                                   reinterpret_cast<sum*>(scratch_), ghosts});
  });
}

void ghost_sums::launch_crowds(const call& caller) const {
  if (!plan_->crowds) {
    return;
  }
  const crowded_rows& crowds = *plan_->crowds;
  const position_list rows = position_list::of(crowds.rows.elements());
  const range ghosts{scratch_, crowds.entry_count, sums_.element_bytes, {caller.stream}};
  target totals{ghosts.part(ghosts.size, rows.size), nullptr};
  positions offsets{crowds.offsets.elements(), false, false};
  offsets.where = ghosts.where;
  with_sum_type([&](auto zero) {
    using sum = decltype(zero);
    reduce_segments({&totals, 1}, {&ghosts, 1}, offsets,
                    [](const call& on, std::size_t /*column*/, const segment_job& job) {
                      launch_totals<sum>(on, job);
                    });
    launch_map<1>(
        caller, rows.size, rows,
        crowd_adder<sum>{reinterpret_cast<sum*>(sums_.data), reinterpret_cast<sum*>(totals.data)});
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
