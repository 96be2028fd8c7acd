// A choice of rows, with its types erased.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Launches a kernel that writes a bit for each row of the inputs, in whole words of 64.
using marker = callback<const call&, list<const range>, std::byte*>;

/// Says which rows are chosen.
struct selection {
  list<const range> inputs;
  const marker* function;      ///< If null, the one input holds flags.
  bool chooses_zeros = false;  ///< Of those flags, and not the others.
};

}  // namespace detail
LANEWISE_END_NAMESPACE
