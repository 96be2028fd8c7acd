// Fills, copies and reverses. On a table each covers every column.
//
// None waits, but for the check of offsets. Each throws `std::invalid_argument` if the target
// overlaps itself or an input in a way that is not allowed, or is a view of the wrong size.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/containers/arguments.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

template <class Self>
struct movement_members {
  /// Copies the bits of `source`: a container or any view, which may be of the very same range.
  template <class Source>
  void copy_from(const Source& source) LANEWISE_CONST_IF_VIEW {
    detail::copy("copy_from", targets_of<Self>(this), alike_ranges(whole<Self>(this), source));
  }

  /// Reverses the elements with no scratch memory.
  void reverse_in_place() LANEWISE_CONST_IF_VIEW {
    detail::reverse("reverse_in_place", fixed_targets_of<Self>(this), ranges_of<Self>(this));
  }

  /// Writes `source` backwards. It may be the very same range.
  template <class Source>
  void reverse_from(const Source& source) LANEWISE_CONST_IF_VIEW {
    detail::reverse("reverse_from", targets_of<Self>(this),
                    source_ranges(whole<Self>(this), source));
  }

  /// Reverses each row of a row-major matrix. Throws `std::invalid_argument` if `width` is zero or
  /// does not divide the size.
  void reverse_rows_in_place(std::size_t width) LANEWISE_CONST_IF_VIEW {
    reverse_rows(fixed_targets_of<Self>(this), width);
  }

  /// Reverses each `[offsets[i], offsets[i + 1])`, for offsets of 32 or 64 bits. Waits to check
  /// them, and throws `std::invalid_argument` if one falls or passes the size, unless `unchecked`
  /// follows.
  template <class Offsets, class... Tags>
  void reverse_segments_in_place(const Offsets& offsets, Tags... tags) LANEWISE_CONST_IF_VIEW {
    reverse_segments(fixed_targets_of<Self>(this), positions_of(offsets, tags...));
  }
};

template <class Self, class... Ts>
struct typed_movement_members : movement_members<Self> {
  /// Sets every element to the bits of its column's value.
  void fill(const Ts&... values) LANEWISE_CONST_IF_VIEW {
    detail::fill("fill", fixed_targets_of<Self>(this), addresses_of(values...));
  }

  /// Returns a reversed container on the same stream. Its memory is from a container's own
  /// resource, and for a view from the default one.
  [[nodiscard]] auto reverse() const {
    auto result = access::empty_like(whole<Self>(this));
    detail::reverse("reverse", access::targets(result), ranges_of<Self>(this));
    return result;
  }
};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
