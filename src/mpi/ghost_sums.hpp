// Adds ghosts to the rows that they came from, in the order of the plan's entries.
#pragma once

#include <cstdint>
#include <lanewise/detail/abi/mpi.hpp>

#include "mpi/halo_plan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// One column of the ghosts of some entries, at any alignment.
struct ghost_values {
  halo_lists lists;
  row_run entries;
  strided<const std::byte> values;
  const std::uint64_t* places = nullptr;  ///< If given, the `i`-th lies at `values[places[i]]`.
};

/// Adds up one column. The ghosts of crowded rows wait in scratch until all have come.
class ghost_sums {
 public:
  /// `scratch` has `scratch_bytes`, and is aligned for any sum.
  ghost_sums(const halo_plan& plan, const range& sums, addition kind, std::byte* scratch)
      : plan_(&plan), sums_(sums), kind_(kind), scratch_(scratch) {}

  static std::size_t scratch_bytes(const halo_plan& plan, std::size_t element_bytes);

  void launch_adds(const call& caller, const ghost_values& ghosts) const;

  /// Follows the adds of all entries.
  void launch_crowds(const call& caller) const;

 private:
  template <class Use>
  void with_sum_type(Use use) const;

  const halo_plan* plan_;
  range sums_;
  addition kind_;
  std::byte* scratch_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
