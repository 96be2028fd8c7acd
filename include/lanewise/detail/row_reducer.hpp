// The reductions that take a user's function of a row, which every container and view shares.
#pragma once

#include <lanewise/detail/access.hpp>
#include <lanewise/detail/reduction.hpp>
#include <lanewise/exact_accumulator.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// `function` takes an element, or a row's columns. Both members wait, and need nvcc.
template <class Range, class... Ts>
class row_reducer {
 public:
  /// Folds `init` and what `function` gives, in `init`'s type, which may be a struct of several
  /// results. `op` is as for `reduce`. One pass and one launch.
  template <class Init, class Op, class Function>
  [[nodiscard]] Init transform_reduce(Init init, Op op, Function function) const {
    return fold_rows("transform_reduce", type_list<Ts...>{}, access::ranges(self()), init, op,
                     function, init_use::counted);
  }

  /// The exact sum of the `float`s or `double`s that `function` gives, rounded once.
  template <class Function>
  [[nodiscard]] auto exact_sum(Function function) const {
    exact_accumulator total;
    total.add(self(), function);
    return total.value<row_result<Range, Function>>();
  }

 protected:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): `Range` has it through another base.
  row_reducer() = default;

  [[nodiscard]] const Range& self() const noexcept { return static_cast<const Range&>(*this); }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
