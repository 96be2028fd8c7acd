// Checks the types of what is summed by cell, and then erases them.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/containers/folds.hpp>
#include <lanewise/tags.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The column of `values`, which are to be added to cells of `T`.
template <class T, class Values>
range values_for(const Values& values) {
  static_assert(are_alike<Values, device_span<T>>,
                "lanewise: the values must be one column of the target's element type.");
  return access::ranges(values)[0];
}

template <class Counts, class... Tags>
positions counts_of(const Counts& counts, Tags... /*tags*/) {
  static_assert(traits_of<Counts>::kind == layout::array && is_integer<typename Counts::value_type>,
                "lanewise: counts must be one column of integers.");
  static_assert((std::is_same_v<Tags, unchecked_t> && ...),
                "lanewise: only lanewise::unchecked may follow the counts.");
  return {access::ranges(counts)[0], std::is_signed_v<typename Counts::value_type>,
          sizeof...(Tags) == 0};
}

/// The type of the numbers whose running sums are to be `Sum`s.
template <class Sum, class Source, class First, class... Rest>
constexpr scalar_type summand_type_of(type_list<First, Rest...> /*columns*/) {
  static_assert((is_integer<Sum> && !std::is_same_v<Sum, bool>) || is_any_of<Sum, float, double>,
                "lanewise: scan_from is for integers, float and double.");
  static_assert(traits_of<Source>::kind == layout::array && is_scalar<First>,
                "lanewise: the source of a scan must be one column of numbers.");
  static_assert(!narrows<First, Sum>(),
                "lanewise: the target's type cannot hold every element of the source.");
  return scalar_type_of<First>();
}

/// Stands for an `init` that is left out.
struct zero_of_each {};

/// What follows the offsets or the width.
template <class Init = zero_of_each, class Op = plus>
struct fold_options {
  Init init = {};
  Op op = {};
  bool is_checked = true;

  template <class Total>
  [[nodiscard]] Total init_as() const {
    if constexpr (std::is_same_v<Init, zero_of_each> || !can_start<Total>) {
      return Total();
    } else {
      return convert<Total>(init);
    }
  }

  /// Throws `std::invalid_argument` if `init` would become another integer, and that would matter.
  template <class Total>
  void require_fit(const char* operation) const {
    static_assert(
        can_start<Total>,
        "lanewise: init must convert to the target's type, and an operator comes after it, "
        "as in (source, offsets, 0, maximum{}).");
    static_assert(range_of<Init>().max_exponent == 0 || !is_any_integer<Total>,
                  "lanewise: the target's integers cannot hold a floating-point init.");
    if constexpr (is_any_integer<Total> && (is_any_integer<Init> || std::is_enum_v<Init>) &&
                  !wraps_alike<Total, own_operator_t<Total, Op>>) {
      const auto given = static_cast<int128>(init);
      const auto kept = init_as<Total>();
      if (static_cast<int128>(kept) != given || (given < 0 && !range_of<Total>().is_signed)) {
        refuse_init(operation, static_cast<long double>(given), sizeof(Total));
      }
    }
  }

 private:
  template <class Total>
  static constexpr bool can_start =
      std::is_same_v<Init, zero_of_each> || std::is_constructible_v<Total, const Init&> ||
      ((is_half_precision<Init> || std::is_arithmetic_v<Init>) && range_of<Total>().digits > 0);
};

template <class Argument>
using unless_tag = std::enable_if_t<!std::is_same_v<Argument, unchecked_t>, int>;

inline fold_options<> fold_options_of() { return {}; }

inline fold_options<> fold_options_of(unchecked_t /*tag*/) { return {{}, {}, false}; }

template <class Init, class Op, class... Tags, unless_tag<Op> = 0>
fold_options<Init, Op> fold_options_of(const Init& init, const Op& op, Tags... /*tags*/) {
  static_assert((std::is_same_v<Tags, unchecked_t> && ...),
                "lanewise: only lanewise::unchecked may follow the operator.");
  return {init, op, sizeof...(Tags) == 0};
}

template <class Init, unless_tag<Init> = 0>
fold_options<Init> fold_options_of(const Init& init) {
  return {init};
}

template <class Init>
fold_options<Init> fold_options_of(const Init& init, unchecked_t /*tag*/) {
  return {init, {}, false};
}

/// A `segment_launcher` for columns of `Elements` into columns of `Totals`.
template <class... Totals, class... Elements, class Init, class Op>
auto launcher_for(const char* operation, type_list<Totals...> /*targets*/,
                  type_list<Elements...> /*sources*/, const fold_options<Init, Op>& options) {
  static_assert(!(narrows<Elements, Totals>() || ...),
                "lanewise: the target's type cannot hold every element of the source.");
  (require_total<Totals>(), ...);
  (options.template require_fit<Totals>(operation), ...);
  return [&](const call& caller, std::size_t column, const segment_job& job) {
    std::size_t next = 0;
    ((next++ == column ? column_fold<Elements, Totals, Op>{options.template init_as<Totals>(),
                                                           options.op}(caller, job)
                       : void()),
     ...);
  };
}

template <class Target, class Source, class Options>
auto segment_launcher_of(const char* operation, const Options& options) {
  constexpr bool match = traits_of<Target>::kind == traits_of<Source>::kind &&
                         column_types_of<Target>::size == column_types_of<Source>::size;
  static_assert(match, "lanewise: the source must have a column for each of the target's.");
  // Where they do not match, that sentence is to be the only error.
  return launcher_for(operation, column_types_of<Target>{},
                      column_types_of<std::conditional_t<match, Source, Target>>{}, options);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
