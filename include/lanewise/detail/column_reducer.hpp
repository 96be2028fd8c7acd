// The reductions of one column, which `device_array`, `device_span` and `field_span` share.
#pragma once

#include <array>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/reduction.hpp>
#include <lanewise/operators.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A member that waits does so for its own stream alone, and throws `cuda_error` during graph
/// capture.
template <class Column, class T>
class column_reducer {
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

 private:
  friend Column;
  column_reducer() = default;

  [[nodiscard]] std::array<range, 1> column() const noexcept {
    return access::ranges(static_cast<const Column&>(*this));
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
