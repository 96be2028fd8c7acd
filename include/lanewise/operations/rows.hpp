// Operations that add rows, slide them, or move them by indices. On a table each covers every
// column. Indices are integers of 32 or 64 bits.
//
// Each throws `std::invalid_argument` for unequal lengths, an overlap, or a view of the wrong size.
// All but `append` and `gather_from` may throw `out_of_memory` for their scratch.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/orders.hpp>
#include <lanewise/detail/containers/record_layout.hpp>
#include <lanewise/tags.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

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

  /// As `std::rotate`: row `shift`, modulo the size, becomes the first. Does not wait, and borrows
  /// at most 32 MiB.
  void rotate_in_place(std::ptrdiff_t shift) LANEWISE_CONST_IF_VIEW {
    rotate(fixed_targets_of<Self>(this), shift);
  }
};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
