// Operations that add, remove, choose and reorder rows. On a table each covers every column.
//
// Indices, orders and offsets are integers of 32 or 64 bits. A selection is a column of `bool` or
// of integers, where non-zero means chosen, and may be one of the table's own. Or it is a function
// of a row, which is called once for each, and needs a file that nvcc compiles.
//
// Each throws `std::invalid_argument` for unequal lengths, an overlap, or a view of the wrong size,
// and `std::length_error` if it is to write positions in a type that cannot hold them. All but
// `append` and `gather_from` may throw `out_of_memory` for their scratch.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/orders.hpp>
#include <lanewise/detail/containers/record_layout.hpp>
#include <lanewise/detail/containers/selections.hpp>
#include <lanewise/tags.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

// NOLINTBEGIN(modernize-use-nodiscard): a caller may know the count, or read it off a container.

template <class Self>
struct row_members {
  /// Adds the rows of `source` to a container: whatever `copy_from` takes or, for a table, an array
  /// of its records. It may be a view of this very container. Does not wait, and cannot be
  /// captured.
  template <class Source>
  void append(const Source& source) LANEWISE_CONST_IF_VIEW {
    auto columns = owned_targets(whole<Self>(this));
    if constexpr (is_table<Self> && is_array<Source>) {
      append_records(columns, access::ranges(source)[0], layout_of<Source, Self>("append"));
    } else {
      detail::append(columns, alike_ranges(whole<Self>(this), source));
    }
  }

  /// Takes `count` rows out of a container, and slides the later ones down. Does not wait, and
  /// cannot be captured. Throws `std::out_of_range` unless they lie within it.
  void erase(std::size_t offset, std::size_t count) LANEWISE_CONST_IF_VIEW {
    detail::erase(owned_targets(whole<Self>(this)), offset, count);
  }

  /// Removes the chosen rows, keeps the order of the others, and waits for how many are left. A
  /// container shrinks to that, and a view keeps its old rows past it. If `any_order` follows, only
  /// the rows past that number move: they fill the holes, the first into the first. But from 2^20
  /// rows, if over an eighth would move, all keep their order, which is then faster.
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

  /// `(*this)[i] = source[indices[i]]`. Waits to check the indices, and throws `std::out_of_range`,
  /// unless `unchecked` follows. With `random_order` it may borrow up to the source's size.
  template <class Source, class Indices, class... Tags>
  void gather_from(const Source& source, const Indices& indices, Tags... /*tags*/)
      LANEWISE_CONST_IF_VIEW {
    constexpr order_options options = index_options_of<Tags...>();
    gather(targets_of<Self>(this), source_ranges(whole<Self>(this), source),
           erase_positions(indices, options.is_checked), options.is_scattered);
  }

  /// `(*this)[indices[i]] = source[i]`, where the last to name a row wins. It never resizes. The
  /// tags are those of `gather_from`: `unchecked` also promises that no row is named twice, and
  /// `random_order` borrows 4 bytes a row more.
  template <class Source, class Indices, class... Tags>
  void scatter_from(const Source& source, const Indices& indices, Tags... /*tags*/)
      LANEWISE_CONST_IF_VIEW {
    constexpr order_options options = index_options_of<Tags...>();
    scatter(targets_of<Self>(this), source_ranges(whole<Self>(this), source),
            erase_positions(indices, options.is_checked), options.is_scattered);
  }

  /// `gather_from` in place: row `i` becomes the old row `order[i]`. It borrows up to the table's
  /// size or, with `low_memory`, that of its widest column, and so cannot be captured.
  template <class Order, class... Tags>
  void permute(const Order& order, Tags... /*tags*/) LANEWISE_CONST_IF_VIEW {
    constexpr order_options options = order_options_of<Tags...>();
    detail::permute(targets_of<Self>(this), erase_positions(order, options.is_checked), options);
  }

  /// `argsort_from` and `permute` in one. `keys` may be a column or a field of these very rows, and
  /// is otherwise left unchanged. Waits to learn whether the order is scattered, unless `unchecked`
  /// follows.
  template <class Keys, class... Tags, if_tags<Tags...> = 0>
  void sort_by(const Keys& keys, Tags... /*tags*/) LANEWISE_CONST_IF_VIEW {
    sort_rows("sort_by", targets_of<Self>(this), ranges_of<Self>(this), keys_of(keys), nullptr,
              order_options_of<Tags...>());
  }

  /// The same for keys that name bins, as in `argsort_from`.
  template <class Keys, class Offsets, class... Tags>
  void sort_by(const Keys& keys, std::size_t bin_count, Offsets&& offsets, Tags... /*tags*/)
      LANEWISE_CONST_IF_VIEW {
    const sort_bins bins = bins_of<Keys>(bin_count, std::forward<Offsets>(offsets));
    sort_rows("sort_by", targets_of<Self>(this), ranges_of<Self>(this), keys_of(keys), &bins,
              order_options_of<Tags...>());
  }

  /// Takes the rows of `source`, in the order that `sort_by` would give them. They move once and
  /// not twice, so this and a `swap` are the fastest way to sort. `source` may be the very same
  /// range.
  template <class Source, class Keys, class... Tags, if_tags<Tags...> = 0>
  void sort_from(const Source& source, const Keys& keys, Tags... /*tags*/) LANEWISE_CONST_IF_VIEW {
    sort_rows("sort_from", targets_of<Self>(this), source_ranges(whole<Self>(this), source),
              keys_of(keys), nullptr, order_options_of<Tags...>());
  }

  /// The same for keys that name bins, as in `argsort_from`.
  template <class Source, class Keys, class Offsets, class... Tags>
  void sort_from(const Source& source, const Keys& keys, std::size_t bin_count, Offsets&& offsets,
                 Tags... /*tags*/) LANEWISE_CONST_IF_VIEW {
    const sort_bins bins = bins_of<Keys>(bin_count, std::forward<Offsets>(offsets));
    sort_rows("sort_from", targets_of<Self>(this), source_ranges(whole<Self>(this), source),
              keys_of(keys), &bins, order_options_of<Tags...>());
  }

  /// As `std::rotate`: row `shift`, modulo the size, becomes the first. Does not wait, and borrows
  /// at most 32 MiB.
  void rotate_in_place(std::ptrdiff_t shift) LANEWISE_CONST_IF_VIEW {
    rotate(fixed_targets_of<Self>(this), shift);
  }
};

/// For arrays of 32- or 64-bit integers.
template <class Self>
struct position_members {
  /// Takes the positions of non-zero flags, or of the rows of `inputs` for which a function is
  /// true, ascending. Otherwise as `select_from`.
  template <class Selection, class... Inputs>
  std::size_t indices_from(const Selection& chosen, const Inputs&... inputs)
      LANEWISE_CONST_IF_VIEW {
    static_assert(traits_of<Selection>::kind == layout::none || sizeof...(Inputs) == 0,
                  "lanewise: nothing may follow the flags.");
    const position_target indices = position_target_of(whole<Self>(this));
    return with_selection([&](const selection& rows) { return select_indices(indices, rows); },
                          chosen, inputs...);
  }

  /// Takes the order that sorts a column of numbers, stably. -0 comes before +0, and NaNs last.
  /// Does not wait, but borrows in proportion to the keys, and so cannot be captured.
  template <class Keys>
  void argsort_from(const Keys& keys) LANEWISE_CONST_IF_VIEW {
    argsort(position_target_of(whole<Self>(this)), keys_of(keys), nullptr, false);
  }

  /// The same for integers below `bin_count`, which is faster. `offsets` gets `bin_count + 1`
  /// entries, and bin `b` is `[offsets[b], offsets[b + 1])`. Waits to check the keys, and throws
  /// `std::out_of_range`, unless `unchecked` follows.
  template <class Keys, class Offsets, class... Tags>
  void argsort_from(const Keys& keys, std::size_t bin_count, Offsets&& offsets, Tags... /*tags*/)
      LANEWISE_CONST_IF_VIEW {
    static_assert((std::is_same_v<Tags, unchecked_t> && ...),
                  "lanewise: only lanewise::unchecked may follow the offsets.");
    const sort_bins bins = bins_of<Keys>(bin_count, std::forward<Offsets>(offsets));
    argsort(position_target_of(whole<Self>(this)), keys_of(keys), &bins, sizeof...(Tags) == 0);
  }
};

// NOLINTEND(modernize-use-nodiscard)

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
