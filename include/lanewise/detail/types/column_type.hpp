// What is left of a column's type at run time.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/types/scalar.hpp>
#include <lanewise/detail/types/type_list.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Tells types apart across shared libraries and compilers, as `typeid` does. It asks a `catch`
/// instead, which also works in a program that is built with `-fno-rtti`.
struct type_identity {
  void (*throw_own)();
  bool (*catches)(void (*throw_other)());

  template <class T>
  static constexpr type_identity of() {
    return {[] { throw type_list<T>{}; },
            [](void (*throw_other)()) {
              try {
                throw_other();
              } catch (const type_list<T>&) {
                return true;
              } catch (...) {  // NOLINT(bugprone-empty-catch): it is another type.
              }
              return false;
            }};
  }

  bool operator==(const type_identity& other) const {
    return throw_own == other.throw_own || catches(other.throw_own);
  }
};

struct column_type {
  std::size_t bytes;
  scalar_kind kind;
  int digits;
  bool is_complex;
  type_identity identity;  ///< Means nothing to another process.
};

template <class... Ts>
constexpr std::array<column_type, sizeof...(Ts)> erase_types(type_list<Ts...> /*types*/) {
  return {column_type{sizeof(Ts), scalar_type_of<Ts>().kind, range_of<Ts>().digits, is_complex<Ts>,
                      type_identity::of<Ts>()}...};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
