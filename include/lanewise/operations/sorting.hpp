// Operations that put rows in order. On a table each covers every column. Orders and offsets are
// integers of 32 or 64 bits. A call that does not wait can be captured, and a replay is right for
// any keys.
//
// Each throws `std::invalid_argument` for unequal lengths, an overlap, or a view of the wrong size,
// `std::length_error` if it is to write positions in a type that cannot hold them, and
// `out_of_memory` if there is no room for its scratch.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/abi/sorting.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/orders.hpp>
#include <lanewise/tags.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

template <class Self>
struct sorting_members {
  /// `gather_from` in place: row `i` becomes the old row `order[i]`. It borrows up to the table's
  /// size or, with `low_memory`, that of its widest column. Waits to check the order, unless
  /// `unchecked` follows.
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
};

/// For arrays of 32- or 64-bit integers.
template <class Self>
struct order_members {
  /// Takes the order that sorts a column of keys, stably. -0 comes before +0, and NaNs last.
  /// Enums sort as their underlying type. Does not wait.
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

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
