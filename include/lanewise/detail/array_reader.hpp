// The members that only read one column, which `device_array` and `device_span` share.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/backend/word.hpp>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/reduction.hpp>
#include <lanewise/detail/typed_operations.hpp>
#include <lanewise/operators.hpp>
#include <type_traits>
#include <utility>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A member that waits does so for its own stream alone, and throws `cuda_error` during graph
/// capture.
template <class Array, class T>
class array_reader {
 public:
  /// The elements, on the host. Waits.
  [[nodiscard]] std::vector<T> to_host() const {
    const range source = column();
    if constexpr (std::is_same_v<T, bool>) {  // std::vector<bool> holds bits.
      std::vector<unsigned char> bytes(source.size);
      detail::copy_to_host("to_host", bytes.data(), source);
      return {bytes.begin(), bytes.end()};
    } else {
      static constexpr std::array<std::byte, sizeof(T)> zeros{};
      std::vector<T> elements(source.size, from_bytes<T>(zeros.data()));
      detail::copy_to_host("to_host", elements.data(), source);
      return elements;
    }
  }

  /// Copies `size()` elements to `host`. Waits.
  void copy_to_host(T* host) const { detail::copy_to_host("copy_to_host", host, column()); }

  /// One element. Waits. Throws `std::out_of_range`.
  [[nodiscard]] T get(std::size_t index) const {
    uninitialized<T> element;
    get_element(&element, column(), index);
    return element.value;
  }

  /// The inverse of `interleave_from`, into several arrays or one `soa`. Containers take the size
  /// that they need; views must have it. Throws `std::invalid_argument`.
  template <class... Targets>
  void deinterleave_into(Targets&&... targets) const {
    deinterleave_array("deinterleave_into", self(), std::forward<Targets>(targets)...);
  }

  /// The sum. Signed integers add up in `int64_t`, unsigned ones and `bool` in `uint64_t`, half and
  /// bfloat16 in `float`, and other types in their own. Waits.
  [[nodiscard]] sum_type<T> reduce() const { return reduce(sum_type<T>()); }

  /// Folds `init` and the elements in `init`'s type, which must not narrow them. `op` is
  /// associative and commutative; `init` is used once and need not be its identity. Waits.
  template <class Init, class Op = plus>
  [[nodiscard]] Init reduce(Init init, Op op = {}) const {
    require_no_narrowing<T, Init>();
    typed_reduction<T, Init, Op> job{init, op};
    reduce_to_host("reduce", std::array{job.over(column())});
    return job.value;
  }

  /// The same into `result`, a view or container of one `Init`, without waiting.
  /// Throws `std::invalid_argument` if it has another size or lies among the elements.
  template <class Result, class Init, class Op = plus>
  void reduce_into(Result&& result, Init init, Op op = {}) const {
    require_no_narrowing<T, Init>();
    static_assert(are_alike<Result, device_span<Init>>,
                  "lanewise: the result of reduce_into must be a device_span of init's type.");
    typed_reduction<T, Init, Op> job{init, op};
    reduce_to_device(access::targets(std::forward<Result>(result))[0], job.over(column()));
  }

 private:
  friend Array;
  array_reader() = default;

  [[nodiscard]] const Array& self() const noexcept { return static_cast<const Array&>(*this); }
  [[nodiscard]] range column() const noexcept { return access::ranges(self())[0]; }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
