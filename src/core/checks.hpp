// Checks of untyped arguments. Each throws the exception that the interface promises.
#pragma once

#include <algorithm>
#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class Visit>
void for_each_operand(list<const target> targets, list<const range> inputs, Visit visit) {
  std::for_each(targets.begin(), targets.end(), visit);
  std::for_each(inputs.begin(), inputs.end(), visit);
}

/// Throws `std::length_error` unless `size` elements' bytes fit `std::ptrdiff_t`.
void require_representable(const char* operation, std::size_t size, std::size_t element_bytes);

/// Throws `std::invalid_argument` unless `width` divides `size`.
void require_whole_rows(const char* operation, std::size_t size, std::size_t width);

/// For a call whose effect depends on the container's size, which a graph's replay would not see.
/// Throws `cuda_error` if a column's stream is being captured.
void require_can_resize(const char* operation, list<const target> columns);

bool is_same_range(const range& a, const range& b);

/// What a target may share with the inputs.
enum class overlap : unsigned char {
  none,
  same_range,     ///< Target `i` may be the very same range as input `i`.
  any_same_range  ///< Or as any input.
};

/// Throws `std::invalid_argument` if targets overlap each other, or inputs other than as allowed.
void require_disjoint(const char* operation, list<const target> targets, list<const range> inputs,
                      overlap allowed);

/// The device of all, where each may be `any_device`. Throws `std::invalid_argument`.
int common_device(const char* operation, list<const target> targets, list<const range> inputs);

}  // namespace detail
LANEWISE_END_NAMESPACE
