// The compiled frame around a kernel that calls a user's function.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Runs a kernel from a header, which gets the targets and then the inputs, all of that `size`.
/// A target may be the very same range as an input.
void run_on_rows(const char* operation, stream_ref stream, list<target> targets, std::size_t size,
                 list<const range> inputs, callback<const call&, list<const range>> launch);

void run_on_indices(std::size_t count, stream_ref stream, callback<const call&> launch);

}  // namespace detail
LANEWISE_END_NAMESPACE
