// Adds ghosts to the rows that they came from, in the order of the plan's entries.
#pragma once

#include <cstdint>
#include <lanewise/detail/abi/mpi.hpp>

#include "mpi/halo_lists.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// One column of the ghosts of some entries, at any alignment.
struct ghost_values {
  halo_lists lists;
  row_run entries;
  strided<const std::byte> values;
  const std::uint64_t* places = nullptr;  ///< If given, the `i`-th lies at `values[places[i]]`.
};

void launch_ghost_sums(const call& caller, const range& sums, addition kind,
                       const ghost_values& ghosts);

}  // namespace detail
LANEWISE_END_NAMESPACE
