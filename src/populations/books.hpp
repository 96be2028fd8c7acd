// What the calls of a population share.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/populations.hpp>
#include <vector>

#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// All the room of each column.
std::vector<target> all_room(const population_ref& rows);

/// `running_roll` for a call that may add rows, which makes the ledger if there is none.
roll open_roll(const char* operation, const population_ref& rows);

/// Adds `count` to the size, or else stops the population.
void launch_growth(const call& caller, const roll& rows, std::size_t count);

/// Sets the size, which the host knows to fit.
void launch_new_size(const call& caller, const population_ref& rows, std::size_t size);

}  // namespace detail
LANEWISE_END_NAMESPACE
