// Finds where each bin starts among sorted keys.
#pragma once

#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/call.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// For as many bins as `offsets` has entries. Key `i` stands for the rows from `places[i]`, or for
/// row `i` if there are no places. A key's bin leaves out its lowest `shift` bits.
void launch_bin_search(const call& caller, const position_list& keys, const range& offsets,
                       const position_list& places = {}, int shift = 0);

}  // namespace detail
LANEWISE_END_NAMESPACE
