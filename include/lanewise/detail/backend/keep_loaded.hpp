#pragma once

#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Keeps `dlclose` from unloading the shared library that `address` lies in, because CUDA or MPI
/// has been given a function of it to call later. Returns whether it lies in one.
bool keep_loaded(const void* address) noexcept;

}  // namespace detail
LANEWISE_END_NAMESPACE
