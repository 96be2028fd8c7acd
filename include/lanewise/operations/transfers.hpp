// Transfers between an array and the host, whose memory is free for reuse on return.
//
// Each waits, for the array's own stream alone, and throws `cuda_error` during graph capture.
#if !defined(LANEWISE_CONST_IF_VIEW)
#include <lanewise/operations/families.hpp>  // It reads the rest of this file, and says how.
#else

#include <cstddef>
#include <lanewise/detail/abi/transfers.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/host_copy.hpp>
#include <lanewise/detail/types/host_value.hpp>
#include <memory>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail::LANEWISE_MEMBERS_OF {

template <class Self, class T>
struct transfer_members {
  /// The elements, on the host.
  [[nodiscard]] std::vector<T> to_host() const { return host_copy_of<T>(ranges_of<Self>(this)[0]); }

  /// Copies `size()` elements to `host`. Throws `std::invalid_argument` if that is null.
  void copy_to_host(T* host) const {
    detail::copy_to_host("copy_to_host", host, ranges_of<Self>(this)[0]);
  }

  /// Takes `size` elements from `host`. Throws `std::invalid_argument` if that is null, or for a
  /// view of another size.
  void copy_from_host(const T* host, std::size_t size) LANEWISE_CONST_IF_VIEW {
    detail::copy_from_host("copy_from_host", targets_of<Self>(this)[0], host, size);
  }

  /// Reads one element. Throws `std::out_of_range`.
  [[nodiscard]] T get(std::size_t index) const {
    host_value<T> element;
    get_element(element.address(), ranges_of<Self>(this)[0], index);
    return read_element(element.get());
  }

  /// Writes one element. Throws `std::out_of_range`.
  void set(std::size_t index, const T& value) LANEWISE_CONST_IF_VIEW {
    set_element(targets_of<Self>(this)[0], index, std::addressof(value));
  }
};

}  // namespace detail::LANEWISE_MEMBERS_OF
LANEWISE_END_NAMESPACE

#endif
