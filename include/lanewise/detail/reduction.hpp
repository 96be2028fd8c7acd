// Chooses a reduction's kernel. The types alone decide, never the compiler, so that a g++ file and
// an nvcc file agree on the body of every function here.
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <lanewise/detail/operator_traits.hpp>
#include <lanewise/detail/reduce_job.hpp>
#include <lanewise/detail/scalar.hpp>
#include <memory>
#include <type_traits>

#if LANEWISE_COMPILES_KERNELS
#include <lanewise/detail/reduce_kernel.hpp>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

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

template <class Element, class Total, class Op>
struct typed_reduction {
  static_assert(is_element<Total> && sizeof(Total) <= max_total_bytes,
                "lanewise: init must be trivially copyable, and no larger than 2 KiB.");

  Total value;  ///< `init`, and then the result.
  Op op;

  reduction over(const range& input) {
    return {input,  std::addressof(value), sizeof(Total), alignof(Total), is_scalar<Total>, this,
            &launch};
  }

 private:
  static void launch(const void* context, const call& caller, const reduce_job& job) {
    using own_op = own_operator_t<Total, Op>;
    const auto& self = *static_cast<const typed_reduction*>(context);

    if constexpr (has_compiled_kernel<Element, Total, own_op>()) {
      (is_integer<Total> ? launch_integer_total : launch_floating_total)(
          caller, job,
          {scalar_type_of<Element>(), scalar_type_of<Total>(), kind_of<own_op>, &self.value});
    } else if constexpr (compiles_kernels<Op>) {
      using types = kernel_types<Element, Total, own_op>;
      using total = typename types::total;
      launch_reduce<typename types::element>(
          caller, job, from_bytes<total>(std::addressof(self.value)), own_operator<Total>(self.op));
    } else {
      static_assert(compiles_kernels<Op>,
                    "lanewise: a reduction with your own operator or type needs a file that nvcc "
                    "compiles.");
    }
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
