#pragma once

#include <cstring>
#include <lanewise/detail/abi/transfers.hpp>
#include <lanewise/detail/types/host_value.hpp>
#include <type_traits>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The elements of a column of `T`, which lies at any pitch. Waits.
template <class T>
std::vector<T> host_copy_of(const range& source) {
  if constexpr (std::is_same_v<T, bool>) {  // std::vector<bool> holds bits.
    const std::vector<unsigned char> bytes = host_copy_of<unsigned char>(source);
    return {bytes.begin(), bytes.end()};
  } else {
    host_value<T> zeros;  // `T` need not have a default constructor.
    std::memset(zeros.address(), 0, sizeof(T));
    std::vector<T> elements(source.size, zeros.get());
    copy_to_host("to_host", elements.data(), source);
    return elements;
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
