// The scratch of an `update`, which takes three launches.
//
// 1. The user's function runs on each row. A removal sets a bit, and a birth goes to any free slot.
//    Rows are counted in groups of a warp's, and each birth is labelled with its parent's group and
//    its place among that group's births.
// 2. The groups' counts become running totals, and each population gets its new size.
// 3. Rows from the end fill the holes, and each birth goes where its label says.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/types/census.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

inline constexpr int group_rows = warp_lanes;

/// How many of something lie before each group. The groups are cut into runs, which are totalled
/// apart.
struct group_totals {
  std::uint64_t* within_run;  ///< For each group.
  std::uint64_t* before_run;

  [[nodiscard]] LANEWISE_HOST_DEVICE std::uint64_t before(std::size_t group, int run_shift) const {
    return before_run[group >> run_shift] + within_run[group];
  }
};

/// What the first launch notes of the rows that it visits.
struct parent_log {
  std::uint64_t* visited;  ///< Their number.
  std::uint32_t* removed;  ///< For each group, a bit for each row.
  group_totals removals;
  int group_bits;  ///< The lowest bits of a label, which hold the group.
};

/// What the second launch tells the third of one population. All zeros stand for no change.
struct change_plan {
  std::uint64_t old_size;
  std::uint64_t kept;
  std::uint64_t born;
  int run_shift;
  std::uint64_t staged[stripe_count];
};

/// A row's births into one population. Until they are labelled, each one's label is the slot of the
/// one before.
struct birth_chain {
  static constexpr std::uint64_t no_slot = UINT64_MAX;

  std::uint64_t count = 0;
  std::uint64_t last = no_slot;  ///< Also once a birth has found no slot.
  int full_stripes = 0;
};

/// The births into one population. There is a slot for each row of its capacity, so they run out
/// only if it would.
struct birth_log {
  roll target;
  std::size_t stripe_slots;
  std::uint64_t* labels;  ///< For each slot.
  group_totals births;    ///< The first launch leaves each group's own count here.
  change_plan* plan;

  /// Adds a birth to the chain, whose `last` is then its slot.
  LANEWISE_HOST_DEVICE void claim(birth_chain& chain, unsigned home_stripe) const {
    const std::uint64_t previous = chain.last;
    chain.last = birth_chain::no_slot;
    ++chain.count;
    for (; chain.full_stripes < stripe_count; ++chain.full_stripes) {
      const unsigned stripe = (home_stripe + chain.full_stripes) % stripe_count;
      const std::uint64_t turn =
          atomic_add(&target.ledger->stripes[stripe].claims, std::uint64_t{1});
      if (turn < stripe_slots) {
        chain.last = stripe * stripe_slots + turn;
        if (chain.count > 1) {
          labels[chain.last] = previous;
        }
        return;
      }
    }
  }

  /// `first` is the label of the chain's first birth, and `step` what each later one adds.
  LANEWISE_HOST_DEVICE void label(const birth_chain& chain, std::uint64_t first,
                                  std::uint64_t step) const {
    std::uint64_t slot = chain.last;
    for (std::uint64_t earlier = chain.count - 1; slot != birth_chain::no_slot; --earlier) {
      const std::uint64_t previous = earlier > 0 ? labels[slot] : birth_chain::no_slot;
      labels[slot] = first + earlier * step;
      slot = previous;
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
