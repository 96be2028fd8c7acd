// Operations on the rows that a selection chooses. On a table each covers every column.
//
// A selection is a column of `bool` or of integers, where non-zero means chosen, and may be one of
// the table's own. Or it is a function of a row, which is called once for each, and needs a file
// that nvcc compiles.
//
// Each throws `std::invalid_argument` for unequal lengths, an overlap, or a view that is too small,
// and `out_of_memory` if there is no room for its scratch.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/abi/selections.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/orders.hpp>
#include <lanewise/detail/containers/selections.hpp>
#include <lanewise/tags.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

// NOLINTBEGIN(modernize-use-nodiscard): a caller may know the count, or read it off a container.

template <class Self>
struct selection_members {
  /// Removes the chosen rows, keeps the order of the others, and waits for how many are left. A
  /// container shrinks to that, and a view keeps its old rows past it. If `any_order` follows, the
  /// others may end in any order, which depends on the selection alone. That is faster where few
  /// are removed.
  template <class Selection, class... Tags>
  std::size_t remove_if(const Selection& chosen, Tags... /*tags*/) LANEWISE_CONST_IF_VIEW {
    static_assert((std::is_same_v<Tags, any_order_t> && ...),
                  "lanewise: only lanewise::any_order may follow the selection.");
    auto columns = selected_targets(whole<Self>(this));
    return with_selection(
        [&](const selection& rows) { return remove_rows(columns, rows, sizeof...(Tags) == 0); },
        chosen, whole<Self>(this));
  }

  /// Copies the chosen rows of `source`, in order, and waits for their number. A view needs room
  /// for them, and keeps the rest. `source` may be the very same range.
  template <class Source, class Selection>
  std::size_t select_from(const Source& source, const Selection& chosen) LANEWISE_CONST_IF_VIEW {
    auto columns = selected_targets(whole<Self>(this));
    const auto sources = source_ranges(whole<Self>(this), source);
    return with_selection(
        [&](const selection& rows) { return select_rows(columns, sources, rows); }, chosen, source);
  }
};

/// For arrays of 32- or 64-bit integers.
template <class Self>
struct chosen_position_members {
  /// Takes the positions of non-zero flags, or of the rows of `inputs` for which a function is
  /// true, ascending. Otherwise as `select_from`. Throws `std::length_error` if the type cannot
  /// hold every position.
  template <class Selection, class... Inputs>
  std::size_t indices_from(const Selection& chosen, const Inputs&... inputs)
      LANEWISE_CONST_IF_VIEW {
    static_assert(traits_of<Selection>::kind == layout::none || sizeof...(Inputs) == 0,
                  "lanewise: nothing may follow the flags.");
    const position_target indices = position_target_of(whole<Self>(this));
    return with_selection([&](const selection& rows) { return select_indices(indices, rows); },
                          chosen, inputs...);
  }
};

// NOLINTEND(modernize-use-nodiscard)

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
