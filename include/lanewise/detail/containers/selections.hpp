// Checks the type of a selection, which is flags or a function of a row, and then erases it.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/selection.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/user_function.hpp>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/kernels/selections/mark.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// Defined in kernels/, which only a compiler of kernels can read.
template <class... Ts, class Function>
void launch_mark(const call& caller, list<const range> inputs, const Function& function,
                 std::byte* bits);

template <class Types>
inline constexpr bool holds_integers = false;
template <class T>
inline constexpr bool holds_integers<type_list<T>> = is_any_integer<T>;

template <class Use, class Function, class... Ts>
std::size_t with_function(Use use, const Function& function, type_list<Ts...> /*row*/,
                          list<const range> inputs) {
  if constexpr (can_call_on_rows<Function, const Ts&...>()) {
    const auto mark = [&](const call& caller, list<const range> columns, std::byte* bits) {
      launch_mark<Ts...>(caller, columns, function, bits);
    };
    const marker erased(mark);
    return use(selection{inputs, &erased});
  } else {
    return 0;
  }
}

/// Returns `use(selection)`, for flags or else for a function of the rows of `inputs`.
template <class Use, class Selection, class... Inputs>
std::size_t with_selection(Use use, const Selection& chosen, const Inputs&... inputs) {
  if constexpr (traits_of<Selection>::kind != layout::none) {
    static_assert(
        traits_of<Selection>::kind == layout::array && holds_integers<column_types_of<Selection>>,
        "lanewise: flags must be one column of bool or of integers.");
    return use(selection{access::ranges(chosen), nullptr});
  } else if constexpr (sizeof...(Inputs) > 0 &&
                       ((traits_of<Inputs>::kind != layout::none) && ...)) {
    return with_function(use, chosen, decltype((column_types_of<Inputs>{} + ...)){},
                         concatenate(access::ranges(inputs)...));
  } else {
    static_assert(!(is_set<Inputs> || ...),
                  "lanewise: a function needs the element types, so a column_set takes flags.");
    static_assert(
        (is_set<Inputs> || ...),
        "lanewise: indices_from takes flags, or a function and then containers or views.");
    return 0;
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
