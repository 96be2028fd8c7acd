// The names of the block primitives, for a plain C++ compiler on the CUDA back end. It parses the
// header kernels, and a `static_assert` stops it before it would build one.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/call.hpp>
#include <lanewise/detail/backend/word.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

constexpr bool coalesces() { return true; }

template <class T, int Lanes>
class per_lane;

template <int Lanes>
class block;

template <class Kernel>
void launch(const call& caller, const Kernel& kernel, std::size_t block_count);

}  // namespace detail
LANEWISE_END_NAMESPACE
