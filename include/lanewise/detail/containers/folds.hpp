// Chooses a reduction's kernel. The types alone decide, never the compiler, so that a g++ file and
// an nvcc file agree on the body of every function here.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/abi/reductions.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/types/operator_traits.hpp>
#include <lanewise/detail/types/scalar.hpp>
#include <lanewise/detail/types/user_function.hpp>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/kernels/cells/segments.hpp>
#include <lanewise/detail/kernels/reductions/reduce.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

// Defined in kernels/, which only a compiler of kernels can read.
template <class... Elements, class Total, class Op, class Transform>
void launch_reduce(const call& caller, const reduce_job& job, const Total& init, const Op& op,
                   const Transform& transform, init_use use);

template <class Element, class Total, class Op>
void launch_segments(const call& caller, const segment_job& job, const Total& init, const Op& op);

/// A total is a kernel's argument, and each warp keeps one in shared memory.
inline constexpr std::size_t max_total_bytes = 2048;

/// Whether the library holds a kernel for these types. `Op` has been through `own_operator`.
template <class Element, class Total, class Op>
constexpr bool has_compiled_kernel() {
  if (kind_of<Op> == operator_kind::none || !is_scalar<Element> || narrows<Element, Total>()) {
    return false;
  }
  const bool is_float_total = std::is_same_v<Total, double> ||
                              (std::is_same_v<Total, float> && !std::is_integral_v<Element>);
  return is_integer<Total> || (is_float_total && !is_bit_operator<Op>);
}

/// `std::complex`, whose operators a GPU cannot call, with the same layout.
template <class Real>
struct plain_complex {
  Real real;
  Real imag;

  template <class Other>
  LANEWISE_HOST_DEVICE explicit operator plain_complex<Other>() const {
    return {static_cast<Other>(real), static_cast<Other>(imag)};
  }
  LANEWISE_HOST_DEVICE plain_complex operator+(const plain_complex& other) const {
    return {real + other.real, imag + other.imag};
  }
  LANEWISE_HOST_DEVICE plain_complex operator*(const plain_complex& other) const {
    // Spelled out, since compilers differ in which products they would fuse.
    return {std::fma(real, other.real, -(imag * other.imag)),
            std::fma(real, other.imag, imag * other.real)};
  }
};

/// The types that a header kernel works in.
template <class Element, class Total, class Op>
struct kernel_types {
  using element = Element;
  using total = Total;
};
template <class A, class B>
struct kernel_types<std::complex<A>, std::complex<B>, plus> {
  using element = plain_complex<A>;
  using total = plain_complex<B>;
};
template <class A, class B>
struct kernel_types<std::complex<A>, std::complex<B>, multiplies>
    : kernel_types<std::complex<A>, std::complex<B>, plus> {};

template <class Total>
constexpr void require_total() {
  static_assert(is_element<Total> && sizeof(Total) <= max_total_bytes,
                "lanewise: init must be trivially copyable, and no larger than 2 KiB.");
}

/// `value` is `init` on the way in, and the result on the way out.
template <class Total, class Launch>
reduction reduction_of(list<const range> inputs, Total& value, const Launch& launch) {
  require_total<Total>();
  return {inputs, std::addressof(value), sizeof(Total), is_scalar<Total> ? sizeof(Total) : 0,
          launch};
}

/// Launches the fold of `init` and one column, or of `init` and each of its segments.
template <class Element, class Total, class Op>
struct column_fold {
  Total init;
  Op op;

  template <class Job>
  void operator()(const call& caller, const Job& job) const {
    using own_op = own_operator_t<Total, Op>;
    if constexpr (has_compiled_kernel<Element, Total, own_op>()) {
      launch_compiled(caller, job,
                      {scalar_type_of<Element>(), scalar_type_of<Total>(), kind_of<own_op>, &init});
    } else if constexpr (!can_compute_in<Element, Total>()) {
      return;
    } else if constexpr (can_fold_with<own_op,
                                       typename kernel_types<Element, Total, own_op>::total>()) {
      using types = kernel_types<Element, Total, own_op>;
      const auto start = from_bytes<typename types::total>(std::addressof(init));
      if constexpr (std::is_same_v<Job, segment_job>) {
        launch_segments<typename types::element>(caller, job, start, own_operator<Total>(op));
      } else {
        launch_reduce<typename types::element>(caller, job, start, own_operator<Total>(op),
                                               unchanged{}, init_use::counted);
      }
    }
  }

 private:
  static void launch_compiled(const call& caller, const reduce_job& job,
                              const scalar_reduction& what) {
    (is_integer<Total> ? launch_integer_total : launch_floating_total)(caller, job, what);
  }

  static void launch_compiled(const call& caller, const segment_job& job,
                              const scalar_reduction& what) {
    launch_scalar_segments(caller, job, what);
  }
};

/// Whether this file can fold what `Function` gives for rows of `Elements`.
template <class Total, class Op, class Function, class... Elements>
constexpr bool can_fold_rows() {
  if constexpr (can_call_on_rows<Function, const Elements&...>()) {
    return can_compute_in<Total>() && can_fold_with<own_operator_t<Total, Op>, Total>();
  } else {
    return false;
  }
}

/// Launches the fold of `init` and what `function` gives for each row.
template <class Total, class Op, class Function, class... Elements>
struct row_fold {
  const Total& init;
  const Op& op;
  const Function& function;
  init_use use = init_use::counted;

  void operator()(const call& caller, const reduce_job& job) const {
    if constexpr (can_fold_rows<Total, Op, Function, Elements...>()) {
      launch_reduce<Elements...>(caller, job, init, own_operator<Total>(op), function, use);
    }
  }
};

/// Waits for the result of that fold.
template <class... Elements, class Total, class Op, class Function>
Total fold_rows(const char* operation, type_list<Elements...> /*types*/, list<const range> columns,
                Total init, const Op& op, const Function& function, init_use use) {
  const row_fold<Total, Op, Function, Elements...> fold{init, op, function, use};
  reduce_to_host(operation, reduction_of(columns, init, fold));
  return init;
}

/// Where a result of that type goes on the device.
template <class Total, class Result>
target result_target(Result&& result) {
  static_assert(is_array<Result> && are_alike<Result, device_span<Total>>,
                "lanewise: the result must be a device_span or a device_array of init's type.");
  return access::targets(std::forward<Result>(result))[0];
}

template <class Sum>
void store_zero(std::byte* place) {
  require_total<Sum>();
  const Sum zero{};
  std::memcpy(place, static_cast<const void*>(&zero), sizeof zero);
}

/// Each column's own sum. Waits once.
template <class... Ts, std::size_t... Is>
std::tuple<sum_type<Ts>...> sum_columns(list<const range> columns,
                                        std::index_sequence<Is...> /*all*/) {
  constexpr bool are_scalars = (is_scalar<Ts> && ...);
  constexpr std::size_t part_bytes =
      round_up(std::max({sizeof(sum_type<Ts>)...}),
               std::max({sizeof(std::uint64_t), alignof(sum_type<Ts>)...}));
  std::byte sums[sizeof...(Ts)][part_bytes];
  (store_zero<sum_type<Ts>>(sums[Is]), ...);

  const auto launch = [](const call& caller, const reduce_job& job) {
    if constexpr (are_scalars) {
      launch_column_sums(caller, job, std::array{scalar_type_of<Ts>()...});
    } else {
      (column_fold<Ts, sum_type<Ts>, plus>{}(caller, job.only(Is, part_bytes)), ...);
    }
  };
  reduce_to_host("reduce", {columns, sums, sizeof sums, are_scalars ? part_bytes : 0, launch});
  return {from_bytes<sum_type<Ts>>(sums[Is])...};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
