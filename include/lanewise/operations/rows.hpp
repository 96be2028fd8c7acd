// Operations that choose rows by their indices, which are integers of 32 or 64 bits.
//
// Each throws `std::invalid_argument` for an overlap, or a view of the wrong size.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/tags.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

template <class Self>
struct row_members {
  /// `(*this)[i] = source[indices[i]]`. Waits to check the indices, and throws `std::out_of_range`,
  /// unless `unchecked` follows. With `random_order` it may borrow up to the source's size.
  template <class Source, class Indices, class... Tags>
  void gather_from(const Source& source, const Indices& indices, Tags... /*tags*/)
      LANEWISE_CONST_IF_VIEW {
    static_assert(
        (is_any_of<Tags, unchecked_t, random_order_t> && ...),
        "lanewise: only lanewise::unchecked and lanewise::random_order may follow the indices.");
    gather(targets_of<Self>(this), source_ranges<Self>(source),
           erase_positions(indices, !is_any_of<unchecked_t, Tags...>),
           is_any_of<random_order_t, Tags...>);
  }
};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
