// What the library needs to know of an element type.
#pragma once

#include <lanewise/detail/backend/config.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

template <class T, class... Candidates>
constexpr bool is_any_of = (std::is_same_v<T, Candidates> || ...);

template <class T>
constexpr bool is_packed_halves = is_any_of<T, __half2, __nv_bfloat162>;

/// True of a view, and of a struct that holds one, although they are not trivially copyable.
template <class T>
struct moves_as_bytes
    : std::bool_constant<std::is_trivially_move_constructible_v<T> &&
                         std::is_trivially_destructible_v<T> && std::is_object_v<T> &&
                         (std::is_trivially_assignable_v<T&, T> || !std::is_move_assignable_v<T>)> {
};

/// Whether copying a `T`'s bytes copies it. CUDA's packed halves have copy constructors that do no
/// more than that.
template <class T>
constexpr bool is_element = std::disjunction_v<std::bool_constant<is_packed_halves<T>>,
                                               std::is_trivially_copyable<T>, moves_as_bytes<T>>;

/// Whether a container can hold them. If not, one sentence says why.
template <class... Ts>
constexpr bool are_column_types() {
  static_assert((is_element<Ts> && ...), "lanewise: elements must be trivially copyable.");
  static_assert(!(std::is_const_v<Ts> || ...),
                "lanewise: a container's element type cannot be const; make the container const.");
  return true;
}

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

/// Unlike `std::is_integral`, it does not depend on whether the compiler's extensions are on.
template <class T>
constexpr bool is_any_integer = std::is_integral_v<T> || is_any_of<T, int128, uint128>;

template <class T>
constexpr bool is_half_precision = is_any_of<T, __half, __nv_bfloat16>;

/// A number that argument-dependent lookup takes to the functions beside `Half`, which this header
/// cannot declare.
template <class Half, class Number>
struct beside {
  Number number;
  LANEWISE_HOST_DEVICE operator Number() const { return number; }
};

/// `static_cast`, except that half precision goes by way of CUDA's functions, since a program may
/// have turned its conversions off.
LANEWISE_CALLS_EITHER_SIDE
template <class To, class From>
LANEWISE_HOST_DEVICE To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, __half>) {
    return convert<To>(__half2float(value));
  } else if constexpr (std::is_same_v<From, __nv_bfloat16>) {
    return convert<To>(__bfloat162float(value));
  } else if constexpr (std::is_constructible_v<To, const From&> || !is_half_precision<To>) {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number.
  } else if constexpr (std::is_same_v<To, __half>) {
    return __double2half(beside<To, double>{static_cast<double>(value)});
  } else {
    return __double2bfloat16(beside<To, double>{static_cast<double>(value)});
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
