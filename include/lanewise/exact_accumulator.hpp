#pragma once

#include <array>
#include <cstdint>
#include <lanewise/detail/abi/exact_sum.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/user_function.hpp>
#include <type_traits>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/kernels/reductions/exact_sum.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct exact_access;

/// Defined in kernels/, which only a compiler of kernels can read.
template <class Result, class... Elements, class Transform>
void launch_exact_sum(const call& caller, const reduce_job& job, const Transform& transform);

template <class Number>
constexpr void require_exact_number() {
  static_assert(is_any_of<Number, float, double>,
                "lanewise: an exact sum is of float or double values; a lambda marked only "
                "__device__ must name its return type.");
}

/// What `Function` returns for a row of those columns, or `double` if it does not take them.
template <class Function, class... Elements>
auto result_for(type_list<Elements...>)
    -> std::conditional_t<can_call<Function, const Elements...>,
                          call_result<Function, const Elements...>, double>;

template <class Range, class Function = unchanged>
using row_result = decltype(result_for<Function>(column_types_of<Range>{}));

/// Adds what `function` gives for each row to `totals`, of which there is one for each number.
template <class Result, class... Elements, class Function>
void add_rows_exactly(list<exact_accumulator> totals, type_list<Elements...> /*columns*/,
                      list<const range> inputs, const Function& function) {
  if constexpr (can_call_on_rows<Function, const Elements&...>()) {
    using number = typename summands<Result>::number;
    require_exact_number<number>();
    static_assert(summands<Result>::count >= 1 && summands<Result>::count <= 8,
                  "lanewise: one call takes from 1 to 8 exact sums.");
    add_exactly<number>(totals, inputs, [&](const call& caller, const reduce_job& job) {
      launch_exact_sum<Result, Elements...>(caller, job, function);
    });
  }
}

}  // namespace detail

/// A sum that loses nothing, so it does not depend on the order of adding. It starts at zero.
///
/// It is a trivially copyable host value, with room for 2^200 of the largest `double`.
class exact_accumulator {
 public:
  /// Adds a `float`, a `double` or an integer. Or adds every element of an array, a view or a field
  /// of `float` or `double`, which waits.
  template <class Operand>
  void add(const Operand& operand) {
    if constexpr (std::is_integral_v<Operand> && sizeof operand <= sizeof(std::uint64_t)) {
      const auto widened = +operand;
      add_scaled(static_cast<std::int64_t>(widened / 2), 1);  // Half of it fits a signed integer.
      add_scaled(static_cast<std::int64_t>(widened % 2), 0);
    } else if constexpr (detail::traits_of<Operand>::kind == detail::layout::array) {
      using number = detail::row_result<Operand>;
      detail::require_exact_number<number>();
      detail::add_exactly<number>({this, 1}, detail::access::ranges(operand),
                                  [](const detail::call& caller, const detail::reduce_job& job) {
                                    detail::launch_exact_column<number>(caller, job);
                                  });
    } else {
      detail::require_exact_number<Operand>();
      add_number(operand);
    }
  }

  /// Adds what `function` gives for each element, or each row of a `soa`. Waits. Needs nvcc.
  template <class Range, class Function>
  void add(const Range& range, Function function) {
    using number = detail::row_result<Range, Function>;
    detail::require_exact_number<number>();
    detail::add_rows_exactly<number>({this, 1}, detail::column_types_of<Range>{},
                                     detail::access::ranges(range), function);
  }

  /// Adds another sum, and loses nothing.
  exact_accumulator& operator+=(const exact_accumulator& other) noexcept;

  /// The sum, rounded once to the nearest `float` or `double`, ties to even. An exact zero is +0,
  /// and a sum too large is infinite. A NaN, or infinities of both signs, give NaN.
  template <class Float = double>
  [[nodiscard]] Float value() const noexcept {
    detail::require_exact_number<Float>();
    return rounded<Float>();
  }

 private:
  friend detail::exact_access;

  /// Adds `integer` times 2 to the power of `exponent`.
  void add_scaled(std::int64_t integer, int exponent) noexcept;

  template <class Float>
  void add_number(const Float& number) noexcept;

  template <class Float>
  [[nodiscard]] Float rounded() const noexcept;

  /// One integer in two's complement, lowest limb first, that counts in the least `double`.
  std::array<std::uint32_t, 72> limbs_{};

  // Whether there was an infinity of that sign, or a NaN.
  std::uint32_t points_up_ = 0;
  std::uint32_t points_down_ = 0;
};

namespace detail {

/// The accumulators of one call of `exact_sum`, whose function gives a `Result` for each row.
template <class Result>
struct exact_totals {
  std::array<exact_accumulator, summands<Result>::count> totals;

  template <class Range, class Function>
  void add(const Range& range, const Function& function) {
    add_rows_exactly<Result>(totals, column_types_of<Range>{}, access::ranges(range), function);
  }

  [[nodiscard]] Result value() const {
    std::array<typename summands<Result>::number, summands<Result>::count> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      numbers[i] = totals[i].template value<typename summands<Result>::number>();
    }
    return from_bytes<Result>(&numbers);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
