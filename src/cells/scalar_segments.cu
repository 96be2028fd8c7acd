// The segments' kernels that need no nvcc. The usual sums have their own. The others take the
// operator and the kind of element as arguments, so that a few kernels serve all, at about half the
// speed.
#include <cstdint>
#include <lanewise/detail/kernels/cells/segments.hpp>
#include <lanewise/detail/types/type_list.hpp>

#include "reductions/scalar_folds.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// One of the library's operators. Integers are held in 64 unsigned bits.
struct any_operator {
  operator_kind kind;
  std::uint64_t sign;  ///< Its bit, if they stand for signed ones.

  template <class Total>
  LANEWISE_DEVICE_INLINE Total operator()(Total a, Total b) const {
    if (kind == operator_kind::plus) {
      return a + b;
    }
    if (kind == operator_kind::multiplies) {
      return a * b;
    }
    if constexpr (std::is_integral_v<Total>) {
      if (kind == operator_kind::minimum || kind == operator_kind::maximum) {
        return ((a ^ sign) < (b ^ sign)) == (kind == operator_kind::minimum) ? a : b;
      }
      return kind == operator_kind::bit_and ? a & b : kind == operator_kind::bit_or ? a | b : a ^ b;
    } else {
      return kind == operator_kind::minimum ? minimum{}(a, b) : maximum{}(a, b);
    }
  }
};

/// Reads an element's bits as a number of some kind.
template <class Total>
struct any_number {
  scalar_kind kind;

  template <class Bits>
  LANEWISE_DEVICE_INLINE Total operator()(Bits bits) const {
    if constexpr (sizeof bits == 1) {
      if (kind == scalar_kind::boolean) {
        return bits != 0;
      }
    } else if constexpr (std::is_floating_point_v<Total> && sizeof bits == 2) {
      if (kind == scalar_kind::half) {
        return static_cast<Total>(half_precision<scalar_kind::half>{bits});
      }
      if (kind == scalar_kind::bfloat16) {
        return static_cast<Total>(half_precision<scalar_kind::bfloat16>{bits});
      }
    } else if constexpr (std::is_floating_point_v<Total> && sizeof bits > 2) {
      if (kind == scalar_kind::floating) {
        return static_cast<Total>(
            from_bytes<std::conditional_t<sizeof bits == 4, float, double>>(&bits));
      }
    }
    return kind == scalar_kind::signed_integer
               ? convert<Total>(static_cast<std::make_signed_t<Bits>>(bits))
               : convert<Total>(bits);
  }
};

template <class Total, class... Widths, class Store>
void launch_any(const call& caller, const segment_job& job, const scalar_reduction& what,
                Total init, Store store) {
  const bool is_signed = what.total.kind == scalar_kind::signed_integer;
  const operator_fold<Total, any_operator, any_number<Total>> how{
      init, {what.op, is_signed ? std::uint64_t{1} << 63 : 0}, {what.element.kind}};
  with_type_of_size<Widths...>(what.element.bytes, [&](auto bits) {
    launch_segment_fold<decltype(bits)>(caller, job, how, store);
  });
}

/// Launches it if the job is a sum of an array of `Element`s in `Total`.
template <class Element, class Total>
bool launches_plain_sum(const call& caller, const segment_job& job, const scalar_reduction& what) {
  // Integers of one width add up to the same bits, whatever their signs.
  const auto matches = [](scalar_type given, scalar_type own) {
    const bool ignores_sign = sizeof(Element) == sizeof(Total) && own.kind != scalar_kind::floating;
    return given.bytes == own.bytes &&
           (ignores_sign ? given.kind != scalar_kind::floating : given.kind == own.kind);
  };
  if (what.op != operator_kind::plus || job.elements.pitch != sizeof(Element) ||
      !matches(what.element, scalar_type_of<Element>()) ||
      !matches(what.total, scalar_type_of<Total>())) {
    return false;
  }
  launch_segment_fold<Element, true>(
      caller, job, operator_fold<Total, plus>{from_bytes<Total>(what.init), {}, {}});
  return true;
}

}  // namespace

void launch_scalar_segments(const call& caller, const segment_job& job,
                            const scalar_reduction& what) {
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  if (launches_plain_sum<float, float>(caller, job, what) ||
      launches_plain_sum<double, double>(caller, job, what) ||
      launches_plain_sum<float, double>(caller, job, what) ||
      launches_plain_sum<uint32_t, uint32_t>(caller, job, what) ||
      launches_plain_sum<uint64_t, uint64_t>(caller, job, what) ||
      launches_plain_sum<std::int32_t, std::int64_t>(caller, job, what)) {
    return;
  }
  if (what.total.kind != scalar_kind::floating) {
    launch_any<uint64_t, uint8_t, uint16_t, uint32_t, uint64_t>(
        caller, job, what, integer_at(what.init, what.total), truncating_store{what.total});
  } else if (what.total.bytes == sizeof(float)) {
    launch_any<float, uint16_t, uint32_t>(caller, job, what, from_bytes<float>(what.init),
                                          plain_store{});
  } else {
    launch_any<double, uint8_t, uint16_t, uint32_t, uint64_t>(
        caller, job, what, from_bytes<double>(what.init), plain_store{});
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
