// Reductions. They only read, so one reading of this file serves containers, views and fields.
//
// All but the `_into` forms wait, for their own stream alone, and throw `cuda_error` during graph
// capture. Those that take your own function or type need a file that nvcc compiles.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/abi/reductions.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/folds.hpp>
#include <lanewise/exact_accumulator.hpp>
#include <lanewise/operators.hpp>
#include <tuple>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// `function` takes an element, or a row's columns.
template <class Self, class... Ts>
struct row_reductions {
  /// Folds `init` and what `function` gives, in `init`'s type, which may be a struct of several
  /// results. `op` is as for `reduce`. One pass and one launch.
  template <class Init, class Op, class Function>
  [[nodiscard]] Init transform_reduce(Init init, Op op, Function function) const {
    return fold_rows("transform_reduce", type_list<Ts...>{}, ranges_of<Self>(this), init, op,
                     function, init_use::counted);
  }

  /// The same into `result`, a view or container of one `Init`, without waiting.
  /// Throws `std::invalid_argument` if it has another size or lies among the elements.
  template <class Result, class Init, class Op, class Function>
  void transform_reduce_into(Result&& result, Init init, Op op, Function function) const {
    const row_fold<Init, Op, Function, Ts...> fold{init, op, function};
    reduce_to_device("transform_reduce_into", result_target<Init>(std::forward<Result>(result)),
                     reduction_of(ranges_of<Self>(this), init, fold));
  }

  /// The exact sum of the `float`s or `double`s that `function` gives, rounded once. If it gives a
  /// `cuda::std::array` of up to 8, the result is the array of their sums, from one pass.
  template <class Function>
  [[nodiscard]] auto exact_sum(Function function) const {
    exact_totals<row_result<Self, Function>> sums;
    sums.add(whole<Self>(this), function);
    return sums.value();
  }
};

template <class Self, class T>
struct column_reductions : row_reductions<Self, T> {
  /// The sum. Signed integers add up in `int64_t`, unsigned ones and `bool` in `uint64_t`, half and
  /// bfloat16 in `float`, and other types in their own.
  [[nodiscard]] sum_type<T> reduce() const { return reduce(sum_type<T>()); }

  /// Folds `init` and the elements in `init`'s type, which must not narrow them. `op` is
  /// associative and commutative; `init` is used once and need not be its identity.
  template <class Init, class Op = plus>
  [[nodiscard]] Init reduce(Init init, Op op = {}) const {
    require_no_narrowing<T, Init>();
    const column_fold<T, Init, Op> fold{init, op};
    reduce_to_host("reduce", reduction_of(column(), init, fold));
    return init;
  }

  /// The same into `result`, a view or container of one `Init`, without waiting.
  /// Throws `std::invalid_argument` if it has another size or lies among the elements.
  template <class Result, class Init, class Op = plus>
  void reduce_into(Result&& result, Init init, Op op = {}) const {
    require_no_narrowing<T, Init>();
    const column_fold<T, Init, Op> fold{init, op};
    reduce_to_device("reduce_into", result_target<Init>(std::forward<Result>(result)),
                     reduction_of(column(), init, fold));
  }

  /// The least number, where -0 is less than +0 and any NaN gives NaN. With no elements, infinity
  /// or the type's largest value.
  [[nodiscard]] T min() const { return extremes("min").first; }

  /// The opposite of `min`.
  [[nodiscard]] T max() const { return extremes("max").second; }

  /// `min` and `max`, from one pass.
  [[nodiscard]] std::pair<T, T> minmax() const { return extremes("minmax"); }

  /// The first index of the least number, or of a NaN; with no elements, `size()`.
  [[nodiscard]] std::size_t argmin() const {
    return find_position("argmin", column()[0], number_type(), false);
  }

  /// The same for the greatest.
  [[nodiscard]] std::size_t argmax() const {
    return find_position("argmax", column()[0], number_type(), true);
  }

  /// The exact sum of `float`s or `double`s, rounded once as `exact_accumulator` does.
  [[nodiscard]] T exact_sum() const {
    exact_accumulator total;
    total.add(whole<Self>(this));
    return total.value<T>();
  }
  using row_reductions<Self, T>::exact_sum;

 private:
  [[nodiscard]] std::array<range, 1> column() const noexcept { return ranges_of<Self>(this); }

  static constexpr scalar_type number_type() {
    static_assert(
        is_scalar<T>,
        "lanewise: min, max and their like are for numbers; use reduce with your own operator.");
    return scalar_type_of<T>();
  }

  [[nodiscard]] std::pair<T, T> extremes(const char* operation) const {
    const auto bits = find_extremes(operation, column()[0], number_type());
    return {from_bytes<T>(bits.data()), from_bytes<T>(bits.data() + 1)};
  }
};

template <class Self, class... Ts>
struct table_reductions : row_reductions<Self, Ts...> {
  /// Each column's sum, in the type that its own `reduce()` gives. Waits once for all of them.
  [[nodiscard]] std::tuple<sum_type<Ts>...> reduce() const {
    return sum_columns<Ts...>(ranges_of<Self>(this), std::index_sequence_for<Ts...>{});
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
