// What the library needs to know of an element type.
#pragma once

#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T, class... Candidates>
constexpr bool is_any_of = (std::is_same_v<T, Candidates> || ...);

/// Whether copying a `T`'s bytes copies it. CUDA's packed halves have copy constructors that do no
/// more than that.
template <class T>
constexpr bool is_element =
    std::disjunction_v<std::bool_constant<is_any_of<T, __half2, __nv_bfloat162>>,
                       std::is_trivially_copyable<T>>;

template <class T>
constexpr bool is_half_precision = is_any_of<T, __half, __nv_bfloat16>;

/// `static_cast`, except that half-precision numbers go by way of `float`, their one sure route.
LANEWISE_CALLS_EITHER_SIDE
template <class To, class From>
LANEWISE_HOST_DEVICE To convert(const From& value) {
  if constexpr (is_half_precision<From> && !std::is_same_v<To, From>) {
    return static_cast<To>(static_cast<float>(value));
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number.
  }
}

/// The transform of a reduction that has none.
struct unchanged {
  template <class T>
  LANEWISE_HOST_DEVICE const T& operator()(const T& element) const {
    return element;  // NOLINT(bugprone-return-const-ref-from-parameter): used at once.
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
