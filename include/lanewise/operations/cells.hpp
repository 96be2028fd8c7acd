// Sums by cell, whose bits are the same on every run and on both back ends.
//
// Offsets and indices are integers of 32 or 64 bits. A call that takes them, or counts, waits to
// check them unless `unchecked` follows. Each throws `std::invalid_argument` for an overlap or a
// view of the wrong size, and may throw `out_of_memory` for its scratch. What is summed may be a
// field.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/containers/cell_sums.hpp>
#include <lanewise/detail/containers/lists.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

/// On a table these take a table, and go column by column.
template <class Self>
struct segment_members {
  /// `(source, offsets[, init[, op]][, unchecked])`. Element `i` becomes the fold of `init`, by
  /// default zero, and `[offsets[i], offsets[i + 1])` of `source`, in this type and under
  /// `reduce`'s rules. Its bits depend on those values and their order alone. Throws
  /// `std::invalid_argument` if an offset falls, or passes the source's size, and for an
  /// integer `init` that this type cannot hold.
  template <class Source, class Offsets, class... Options>
  void reduce_segments_from(const Source& source, const Offsets& offsets, const Options&... rest)
      LANEWISE_CONST_IF_VIEW {
    const auto options = fold_options_of(rest...);
    reduce_segments(targets_of<Self>(this), access::ranges(source),
                    erase_positions(offsets, options.is_checked),
                    segment_launcher_of<Self, Source>("reduce_segments_from", options));
  }

  /// `(source, width[, init[, op]])`. The same for the rows of a row-major matrix, with the same
  /// bits. Does not wait. Throws `std::invalid_argument` unless `width` divides the source's size.
  template <class Source, class... Options>
  void reduce_rows_from(const Source& source, std::size_t width, const Options&... rest)
      LANEWISE_CONST_IF_VIEW {
    const auto options = fold_options_of(rest...);
    reduce_rows(targets_of<Self>(this), access::ranges(source), width,
                segment_launcher_of<Self, Source>("reduce_rows_from", options));
  }
};

template <class Self, class T>
struct cell_members : segment_members<Self> {
  /// For integers: takes the `counts.size() + 1` running totals, from 0. Throws
  /// `std::invalid_argument` for a negative count, and `std::length_error` if the total is too
  /// large.
  template <class Counts, class... Tags>
  void offsets_from(const Counts& counts, Tags... tags) LANEWISE_CONST_IF_VIEW {
    static_assert(is_integer<T> && !std::is_same_v<T, bool>, "lanewise: offsets must be integers.");
    offsets_from_counts(targets_of<Self>(this)[0], scalar_type_of<T>(), counts_of(counts, tags...),
                        scalar_type_of<typename Counts::value_type>());
  }

  /// For integers, `float` and `double`: element `i` becomes the sum of the source's up to and with
  /// its own, in this type, which must hold each of them. Integers wrap. The bits depend on the
  /// source's values and their order alone. `source` may be a field, a reversed view, or the very
  /// same range. Does not wait.
  template <class Source>
  void scan_from(const Source& source) LANEWISE_CONST_IF_VIEW {
    running_sums(targets_of<Self>(this)[0], scalar_type_of<T>(), access::ranges(source)[0],
                 summand_type_of<T, Source>(column_types_of<Source>{}));
  }

  /// Element `i` becomes the fold of `init` and what `function(i, Ts&...)` gives for each entry of
  /// list `i` of a `ragged`, in this type and under `transform_reduce`'s rules. Its bits depend on
  /// those values and their order alone. The function is called once for each entry, and may change
  /// it unless `lists` is const. Does not wait, and needs nvcc.
  template <class Lists, class Init, class Op, class Function>
  void reduce_lists_from(Lists&& lists, const Init& init, Op op, Function function)
      LANEWISE_CONST_IF_VIEW {
    fold_lists<T>(targets_of<Self>(this)[0], decltype(entry_types(&lists)){}, lists,
                  fold_options<Init, Op>{init, op}, function);
  }

  /// `(*this)[indices[i]] += values[i]`, with the same bits in any order. Integers wrap. A `float`
  /// or `double` is taken to 8 bits or more below the last bit of the largest that its cell gets,
  /// and the cell is rounded once. It never resizes, and borrows at most 24 bytes a cell, or
  /// 112 a value where those are far fewer. Throws
  /// `std::out_of_range` for a bad index. `values` may also be one number for every index, which is
  /// converted to this type. With 1 that is a histogram.
  template <class Values, class Indices, class... Tags>
  void scatter_add_from(const Values& values, const Indices& indices, Tags... tags)
      LANEWISE_CONST_IF_VIEW {
    static_assert((is_integer<T> && !std::is_same_v<T, bool>) || is_any_of<T, float, double>,
                  "lanewise: scatter_add_from is for integers, float and double.");
    const target cells = fixed_targets_of<Self>(this)[0];
    if constexpr (is_scalar<Values>) {
      static_assert(is_integer<Values> || !is_integer<T>,
                    "lanewise: the target's integers cannot hold a floating-point value.");
      const T value = convert<T>(values);
      scatter_add_one(cells, scalar_type_of<T>(), &value, positions_of(indices, tags...));
    } else {
      scatter_add(cells, scalar_type_of<T>(), values_for<T>(values),
                  positions_of(indices, tags...));
    }
  }
};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
