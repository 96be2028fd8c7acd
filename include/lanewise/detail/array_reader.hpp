// The members that copy one column elsewhere, which `device_array` and `device_span` share.
#pragma once

#include <cstddef>
#include <cstring>
#include <lanewise/detail/access.hpp>
#include <lanewise/detail/host_value.hpp>
#include <lanewise/detail/operations.hpp>
#include <lanewise/detail/typed_operations.hpp>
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
      host_value<T> zeros;  // `T` need not have a default constructor.
      std::memset(zeros.address(), 0, sizeof(T));
      std::vector<T> elements(source.size, zeros.get());
      detail::copy_to_host("to_host", elements.data(), source);
      return elements;
    }
  }

  /// Copies `size()` elements to `host`. Waits.
  void copy_to_host(T* host) const { detail::copy_to_host("copy_to_host", host, column()); }

  /// One element. Waits. Throws `std::out_of_range`.
  [[nodiscard]] T get(std::size_t index) const {
    host_value<T> element;
    get_element(element.address(), column(), index);
    return element.get();
  }

  /// The inverse of `interleave_from`, into several arrays or one `soa`. Containers take the size
  /// that they need; views must have it. Throws `std::invalid_argument`.
  template <class... Targets>
  void deinterleave_into(Targets&&... targets) const {
    deinterleave_array("deinterleave_into", self(), std::forward<Targets>(targets)...);
  }

 private:
  friend Array;
  array_reader() = default;

  [[nodiscard]] const Array& self() const noexcept { return static_cast<const Array&>(*this); }
  [[nodiscard]] range column() const noexcept { return access::ranges(self())[0]; }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
