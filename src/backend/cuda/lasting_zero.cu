#include <lanewise/detail/backend/cuda_check.hpp>

#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

__device__ std::int64_t zero_on_device = 0;

}  // namespace

const std::int64_t* lasting_zero(const call& caller) {
  void* address = nullptr;
  check(cudaGetSymbolAddress(&address, zero_on_device), caller.operation, "cudaGetSymbolAddress");
  return static_cast<const std::int64_t*>(address);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
