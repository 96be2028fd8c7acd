// Operations that call your function on each row. They need a file that nvcc compiles.
//
// None waits. Each throws `std::invalid_argument` for unequal lengths, or for an overlap other than
// the very same range. Here and in every call that takes a function, the views that it holds are
// ordered like operands.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/containers/row_functions.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

template <class Self, class... Ts>
struct function_members {
  /// `(*this)[i] = function(inputs[i]...)`, where a table gives an argument for each column, and
  /// takes a tuple or a record. An input may be reversed, a field, or the very same range.
  template <class Function, class... Inputs>
  void transform_from(Function function, const Inputs&... inputs) LANEWISE_CONST_IF_VIEW {
    transform_into(whole<Self>(this), function, inputs...);
  }

  /// `(*this)[i] = function(i)` for each `std::size_t` below the size, where a table takes a tuple
  /// or a record.
  template <class Function>
  void generate(Function function) LANEWISE_CONST_IF_VIEW {
    generate(whole<Self>(this).size(), function);
  }

  /// The same for `size` rows, which a container takes and a view must have.
  template <class Function>
  void generate(std::size_t size, Function function) LANEWISE_CONST_IF_VIEW {
    generate_rows<traits_of<Self>::kind, Ts...>(targets_of<Self>(this), size, function);
  }

  /// Calls `function(Ts&...)` on each row, in any order.
  template <class Function>
  void for_each(Function function) {
    for_each_row<Ts...>(ranges_of<Self>(this), function);
  }

  /// The same, where a const container gives const elements.
  template <class Function>
  void for_each(Function function) const {
    for_each_row<std::conditional_t<traits_of<Self>::owns, const Ts, Ts>...>(ranges_of<Self>(this),
                                                                             function);
  }
};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
