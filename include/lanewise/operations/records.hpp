// Conversions between columns and an interleaved array. That holds the columns' common type, or a
// record with a member for each, whose padding is zeroed.
//
// None waits, but for the check of indices. Each throws `std::invalid_argument` for unequal
// lengths, an overlap, a view of the wrong size, or a record that does not keep its members in
// order.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <lanewise/detail/abi/records.hpp>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/record_layout.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

template <class Self>
struct array_record_members {
  /// Takes the elements of several arrays, or of one `soa`, in turn: `a0 b0 a1 b1 ...`.
  template <class... Sources>
  void interleave_from(const Sources&... sources) LANEWISE_CONST_IF_VIEW {
    const record_layout layout = layout_of<Self, Sources...>("interleave_from");
    interleave(targets_of<Self>(this)[0], layout, concatenate(access::ranges(sources)...));
  }

  /// The inverse, into several arrays or one `soa`.
  template <class... Targets>
  void deinterleave_into(Targets&&... targets) const {
    constexpr const char* operation = "deinterleave_into";
    const record_layout layout = layout_of<Self, Targets...>(operation);
    deinterleave(operation, concatenate(access::targets(std::forward<Targets>(targets))...),
                 ranges_of<Self>(this)[0], layout);
  }

  /// Makes a record of each row of `source` that `indices` names. Waits to check the indices, and
  /// throws `std::out_of_range`, unless `unchecked` follows.
  template <class Source, class Indices, class... Tags>
  void pack_from(const Source& source, const Indices& indices, Tags... tags)
      LANEWISE_CONST_IF_VIEW {
    const record_layout layout = layout_of<Self, Source>("pack_from");
    pack(targets_of<Self>(this)[0], layout, access::ranges(source), positions_of(indices, tags...));
  }
};

template <class Self>
struct table_record_members {
  /// Takes the rows of up to 32 tables of this one's type in turn.
  template <class... Sources>
  void interleave_from(const Sources&... sources) LANEWISE_CONST_IF_VIEW {
    static_assert(!(is_array<Sources> || ...),
                  "lanewise: soa::interleave_from takes soas; use device_array::interleave_from to "
                  "make records from arrays, or the soa constructor to make them its columns.");
    static_assert(
        sizeof...(Sources) > 0 && sizeof...(Sources) <= max_interleaved_columns &&
            ((is_array<Sources> || (is_table<Sources> && are_alike<Self, Sources>)) && ...),
        "lanewise: soa::interleave_from takes 1 to 32 soas of the target's own type.");
    interleave_tables(targets_of<Self>(this), concatenate(access::ranges(sources)...));
  }

  /// The inverse of an array's `interleave_from`.
  template <class Source>
  void deinterleave_from(const Source& source) LANEWISE_CONST_IF_VIEW {
    constexpr const char* operation = "deinterleave_from";
    const record_layout layout = layout_of<Source, Self>(operation);
    deinterleave(operation, targets_of<Self>(this), access::ranges(source)[0], layout);
  }

  /// Writes `records[i]` to row `indices[i]`, where the last to name a row wins. It never resizes.
  /// Waits to check the indices, and throws `std::out_of_range`, unless `unchecked` follows, which
  /// also promises that no row is named twice.
  template <class Records, class Indices, class... Tags>
  void unpack_from(const Records& records, const Indices& indices, Tags... tags)
      LANEWISE_CONST_IF_VIEW {
    unpack(fixed_targets_of<Self>(this), access::ranges(records)[0],
           layout_of<Records, Self>("unpack_from"), positions_of(indices, tags...));
  }
};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
