// The reductions of one column, which `device_array`, `device_span` and `field_span` share.
#pragma once

#include <array>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/reduction.hpp>
#include <lanewise/detail/row_reducer.hpp>
#include <lanewise/operators.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A member that waits does so for its own stream alone, and throws `cuda_error` during graph
/// capture.
template <class Column, class T>
class column_reducer : public row_reducer<Column, T> {
 public:
  /// The sum. Signed integers add up in `int64_t`, unsigned ones and `bool` in `uint64_t`, half and
  /// bfloat16 in `float`, and other types in their own. Waits.
  [[nodiscard]] sum_type<T> reduce() const { return reduce(sum_type<T>()); }

  /// Folds `init` and the elements in `init`'s type, which must not narrow them. `op` is
  /// associative and commutative; `init` is used once and need not be its identity. Waits.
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
    static_assert(is_array<Result> && are_alike<Result, device_span<Init>>,
                  "lanewise: the result of reduce_into must be a device_span of init's type.");
    const column_fold<T, Init, Op> fold{init, op};
    reduce_to_device(access::targets(std::forward<Result>(result))[0],
                     reduction_of(column(), init, fold));
  }

  // The least and greatest of numbers, where -0 is less than +0 and any NaN gives NaN. With no
  // elements, `min` is infinity or the type's largest value, and `max` the opposite. They wait.
  [[nodiscard]] T min() const { return extremes("min").first; }
  [[nodiscard]] T max() const { return extremes("max").second; }
  [[nodiscard]] std::pair<T, T> minmax() const { return extremes("minmax"); }

  // The first index of those, or of a NaN; with no elements, `size()`. They wait.
  [[nodiscard]] std::size_t argmin() const {
    return find_position("argmin", column()[0], number_type(), false);
  }
  [[nodiscard]] std::size_t argmax() const {
    return find_position("argmax", column()[0], number_type(), true);
  }

  /// The exact sum of `float`s or `double`s, rounded once as `exact_accumulator` does. Waits.
  [[nodiscard]] T exact_sum() const {
    exact_accumulator total;
    total.add(this->self());
    return total.value<T>();
  }
  using row_reducer<Column, T>::exact_sum;

 private:
  friend Column;
  column_reducer() = default;

  [[nodiscard]] std::array<range, 1> column() const noexcept {
    return access::ranges(this->self());
  }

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

}  // namespace detail
LANEWISE_END_NAMESPACE
