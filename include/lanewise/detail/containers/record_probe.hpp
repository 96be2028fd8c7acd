// Checks where a record keeps its initialisers, by making one from known values. The types alone do
// not show a constructor that reorders or changes its arguments, a bit-field, or an `alignas` on a
// member. The compiler runs the check where it can, and otherwise the first call does.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <cuda/std/bit>
#include <lanewise/detail/abi/records.hpp>
#include <lanewise/detail/types/host_value.hpp>
#include <lanewise/detail/types/record.hpp>
#include <lanewise/detail/types/scalar.hpp>
#include <new>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// In round `r`, member `m` is high if bit `r` of `m + 1` is set. So each is both high and low, and
/// any two differ in some round.
struct probe {
  std::size_t member;
  int round;

  static constexpr int rounds_for(std::size_t member_count) {
    return static_cast<int>(cuda::std::bit_width(member_count + 1));
  }

  [[nodiscard]] constexpr bool is_high() const { return ((member + 1) >> round & 1) != 0; }

  /// An aggregate gets every bit of an integer set, which a bit-field would lose. A constructor may
  /// check its arguments, so it gets small ones that rise.
  template <class Record, class Number>
  [[nodiscard]] constexpr Number number() const {
    if constexpr (std::is_same_v<Number, bool>) {
      return is_high();
    } else if constexpr (std::is_floating_point_v<Number>) {
      return static_cast<Number>(member + 1) / 33;
    } else if constexpr (std::is_aggregate_v<Record>) {
      return static_cast<Number>(is_high() ? -1 : 0);
    } else {
      return static_cast<Number>(member + 1);
    }
  }
};

/// Initialises a member as `exactly` does, with a value.
template <class T>
struct exact_value {
  const T& value;

  template <class Member, std::enable_if_t<std::is_same_v<Member, T>, int> = 0>
  constexpr operator Member() const {
    return value;
  }
};

/// A scalar goes as it is, since g++ would not convert that to a bit-field.
template <class T>
using given = std::conditional_t<std::is_scalar_v<T>, T, exact_value<T>>;

/// A probe's value of any type. Bytes of 0 and of 1 are valid in all, as they are in a `bool`.
template <class Record, class T>
struct probe_value : host_value<T> {
  explicit probe_value(probe which) {
    std::memset(this->address(), which.is_high() ? 1 : 0, sizeof(T));
    if constexpr (std::is_arithmetic_v<T>) {
      this->get() = which.number<Record, T>();
    } else if constexpr (std::is_enum_v<T>) {
      using integer = std::underlying_type_t<T>;
      this->get() = static_cast<T>(has_fixed_type<T> ? which.number<Record, integer>()
                                                     : static_cast<integer>(which.is_high()));
    }
  }
};

/// The leading bytes of a `T` that any copy of it keeps. Padding may follow the first.
template <class T>
constexpr std::size_t sure_bytes =
    std::has_unique_object_representations_v<T> || is_any_of<T, float, double> ? sizeof(T)
    : std::is_empty_v<T>                                                       ? 0
                                                                               : 1;

// An array's elements are given one by one, without braces.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"

/// Whether a `Record` keeps each initialiser where a plain struct would.
template <class Record, class... Ts, std::size_t... Is>
bool keeps_members(type_list<Ts...> /*types*/, std::index_sequence<Is...> /*all*/) try {
  for (int round = 0; round < probe::rounds_for(sizeof...(Ts)); ++round) {
    host_value<Record> record;
    auto* const bytes = static_cast<std::byte*>(record.address());
    std::memset(bytes, 0xa5, sizeof(Record));
    new (bytes) Record{given<Ts>{probe_value<Record, Ts>({Is, round}).get()}...};
    for (const int difference :
         {std::memcmp(bytes + member_offsets<Ts...>[Is],
                      probe_value<Record, Ts>({Is, round}).address(), sure_bytes<Ts>)...}) {
      if (difference != 0) {
        return false;
      }
    }
  }
  return true;
} catch (const std::bad_alloc&) {
  throw;
} catch (...) {  // The constructor refused the values, so nothing is known of it.
  return false;
}

template <class T>
using bytes_like = std::array<unsigned char, sizeof(T)>;

template <class Bytes, class Number>
constexpr bool lies_at(const Bytes& bytes, std::size_t offset, Number number) {
  for (const unsigned char byte : cuda::std::bit_cast<bytes_like<Number>>(number)) {
    if (bytes[offset++] != byte) {
      return false;
    }
  }
  return true;
}

/// The opposite, for members that are numbers. It is a constant only if the constructor and
/// `bit_cast` are `constexpr`, and it meets no padding before the first wrong byte.
template <class Record, class... Ts, std::size_t... Is>
constexpr bool loses_a_number(type_list<Ts...> /*types*/, std::index_sequence<Is...> /*all*/) {
  if constexpr (sizeof...(Ts) <= max_interleaved_columns && std::is_trivially_copyable_v<Record>) {
    if constexpr ((std::is_arithmetic_v<Ts> && ...)) {
      for (int round = 0; round < probe::rounds_for(sizeof...(Ts)); ++round) {
        const auto bytes = cuda::std::bit_cast<bytes_like<Record>>(
            Record{probe{Is, round}.number<Record, Ts>()...});
        if (!(lies_at(
                  bytes, member_offsets<Ts...>[Is], probe { Is, round }.number<Record, Ts>()) &&
              ...)) {
          return true;
        }
      }
    }
  }
  return false;
}

#pragma GCC diagnostic pop

template <class Record, class Types, class = void>
inline constexpr bool is_known_to_stray = false;
template <class Record, class Types>
inline constexpr bool is_known_to_stray<
    Record, Types,
    std::enable_if_t<loses_a_number<Record>(Types{}, std::make_index_sequence<Types::size>{})>> =
    true;

/// As far as the types tell.
template <class Record, class... Ts>
constexpr bool is_record_of() {
  if constexpr (std::is_void_v<Record>) {
    return false;
  } else {
    return decltype(initialisers_of<Record, Ts...>())::size > 0;
  }
}

/// Throws `std::invalid_argument`, or does not compile, unless `Record` holds `Ts` as a plain
/// struct of them would.
template <class Record, class... Ts>
void require_record_of(const char* operation) {
  using types = decltype(initialisers_of<Record, Ts...>());
  static_assert(types::size > 0,
                "lanewise: the interleaved array must hold the columns' own type, or a record "
                "whose members are the columns' types in order.");
  if constexpr (types::size > 0) {
    static_assert(
        !is_known_to_stray<Record, types>,
        "lanewise: the record does not keep the columns' values as its members, in order; "
        "it has a bit-field, an aligned member, or a constructor that moves or changes them.");
    static const bool is_plain =
        keeps_members<Record>(types{}, std::make_index_sequence<types::size>{});
    if (!is_plain) {
      refuse_record(operation);
    }
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
