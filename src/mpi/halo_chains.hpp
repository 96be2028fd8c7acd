#pragma once

#include "core/call_frame.hpp"
#include "mpi/halo_plan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Given the plan's rows, chains the entries that name each, and lists the crowded ones. Waits.
void chain_entries(const call_frame& frame, halo_plan& plan);

}  // namespace detail
LANEWISE_END_NAMESPACE
