#pragma once

#include <thrust/device_ptr.h>

#include <array>
#include <cstddef>
#include <cuda/std/span>
#include <lanewise/detail/backend/held_views.hpp>
#include <lanewise/detail/backend/thrust_names.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/field.hpp>
#include <lanewise/detail/containers/view_assignment.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/long_double.hpp>
#include <lanewise/errors.hpp>
#include <lanewise/field_span.hpp>
#include <lanewise/operations/families.hpp>
#include <lanewise/operations/views.hpp>
#include <lanewise/stream_ref.hpp>
#include <memory>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Whether a view of `To` may look at elements of `From`: it may add const, and nothing else.
template <class From, class To>
constexpr bool is_viewable_as = is_any_of<To, From, const From>;

/// The element type of a container from another library.
template <class Container>
using foreign_element = std::enable_if_t<
    traits_of<Container>::kind == layout::none,
    std::remove_pointer_t<decltype(thrust::raw_pointer_cast(std::declval<Container&>().data()))>>;

template <class Container, class = void>
inline constexpr bool has_stream = false;
template <class Container>
inline constexpr bool
    has_stream<Container, std::void_t<decltype(stream_ref(std::declval<Container&>().stream()))>> =
        true;

template <class Container>
stream_ref own_stream([[maybe_unused]] Container& container) {
  if constexpr (has_stream<Container>) {
    return stream_ref(container.stream());
  } else {
    return {};
  }
}

}  // namespace detail

/// A view of contiguous device memory, with the stream that its operations run on.
///
/// Pass it to a kernel by value: `[]`, `size`, `empty`, `data` and `subspan` work there.
/// Its operations are in operations/, a header for each family.
template <class T>
class device_span : public detail::view_members<device_span, device_array, T>,
                    public detail::of_views::array_operations<device_span<T>, T> {
  static_assert(detail::is_element<std::remove_const_t<T>>,
                "lanewise: elements must be trivially copyable.");

 public:
  ///@{
  /// The usual names of a container.
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  using size_type = std::size_t;
  using iterator = thrust::device_ptr<T>;
  using const_iterator = thrust::device_ptr<const T>;
  ///@}

  /// Empty.
  device_span() = default;
  LANEWISE_VIEW_ASSIGNMENT(device_span)

  /// Views your own memory. On the host, throws `std::invalid_argument` for a pointer that is null,
  /// misaligned or out of the device's reach, and `std::length_error` for an impossible size.
  LANEWISE_HOST_DEVICE device_span(T* data, std::size_t size, stream_ref stream = {})
      : data_(data), extent_(size, {stream}) {
    LANEWISE_ON_HOST(extent_.where.device =
                         detail::locate(data, {size, sizeof(T)}, alignof(T), stream);)
  }

  /// Views a `thrust::device_vector` or its like.
  template <
      class Container,
      std::enable_if_t<detail::is_viewable_as<detail::foreign_element<Container>, T>, int> = 0>
  explicit device_span(Container& container, stream_ref stream)
      : device_span(thrust::raw_pointer_cast(container.data()), container.size(), stream) {}

  /// The same on the container's own stream if it has one, as those of RMM and CCCL do.
  template <
      class Container,
      std::enable_if_t<detail::is_viewable_as<detail::foreign_element<Container>, T>, int> = 0>
  explicit device_span(Container& container)
      : device_span(container, detail::own_stream(container)) {}

  /// Views the same memory, with a stream.
  template <class U, std::size_t Extent, std::enable_if_t<detail::is_viewable_as<U, T>, int> = 0>
  LANEWISE_HOST_DEVICE device_span(cuda::std::span<U, Extent> span, stream_ref stream = {})
      : device_span(span.data(), span.size(), stream) {}

  /// Makes the elements const.
  template <class U, std::enable_if_t<std::is_same_v<const U, T> && !std::is_const_v<U>, int> = 0>
  LANEWISE_HOST_DEVICE device_span(const device_span<U>& other) noexcept
      : data_(other.data_), extent_(other.extent_) {}

  ///@{
  /// Views an array, on its stream. A const one gives const elements, and a temporary gives
  /// nothing.
  device_span(std::conditional_t<std::is_const_v<T>, const device_array<value_type>,
                                 device_array<value_type>>& array)
      : device_span(array.view()) {}
  device_span(const device_array<value_type>&&) = delete;
  ///@}

  /// Drops the stream.
  template <class U, std::enable_if_t<detail::is_viewable_as<T, U>, int> = 0>
  LANEWISE_HOST_DEVICE operator cuda::std::span<U>() const {
    return {data(), size()};
  }

  /// The elements' address. If they lie in a container that the host can reach, such as a pinned
  /// one, it first waits for the stream, except during graph capture.
  [[nodiscard]] LANEWISE_HOST_DEVICE T* data() const {
    extent_.await_host_access();
    return data_;
  }

  /// The number of elements.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const noexcept { return extent_.size; }

  /// For kernels. On the host, use `get` and `set`.
  LANEWISE_HOST_DEVICE T& operator[](std::size_t index) const {
    detail::require_readable<T>();
    return data()[index];
  }

  /// `count` elements from `offset`. On the host, throws `std::out_of_range`.
  [[nodiscard]] LANEWISE_HOST_DEVICE device_span subspan(std::size_t offset,
                                                         std::size_t count) const {
    LANEWISE_ON_HOST(detail::require_subspan(offset, count, size());)
    device_span part = *this;
    part.data_ += offset;
    part.extent_.size = count;
    return part;
  }

  ///@{
  /// Thrust iterators. They carry no stream.
  [[nodiscard]] iterator begin() const noexcept { return iterator(data_); }
  [[nodiscard]] iterator end() const noexcept { return iterator(data_ + size()); }
  ///@}

  /// A view of one member of every element, where a C array counts as a `std::array`. Throws
  /// `std::invalid_argument` if it is misaligned.
  template <class Member, class Record>
  [[nodiscard]] auto field(Member Record::* member) const {
    using type = detail::as_std_array<Member>;
    using element = std::conditional_t<std::is_const_v<T>, const type, type>;
    return detail::access::make<field_span<element>>(
        detail::member_range<value_type>(ranges()[0], member));
  }

 private:
  template <class>
  friend class device_span;
  friend detail::access;

  device_span(detail::access /*key*/, const std::array<detail::range, 1>& columns) noexcept
      : data_(reinterpret_cast<T*>(columns[0].data)), extent_(columns[0].size, columns[0].where) {}

  [[nodiscard]] std::array<detail::range, 1> ranges() const noexcept {
    auto* const bytes = reinterpret_cast<std::byte*>(const_cast<value_type*>(data_));
    return {detail::range{bytes, size(), sizeof(T), extent_.where}};
  }

  [[nodiscard]] std::array<detail::target, 1> targets() const noexcept {
    return detail::as_targets(ranges());
  }

  T* data_ = nullptr;
  detail::view_extent extent_;
};

///@{
/// A `device_span` takes its element type from what it views.
template <class T>
device_span(device_array<T>&) -> device_span<T>;
template <class T>
device_span(const device_array<T>&) -> device_span<const T>;
template <class Container>
device_span(Container&, stream_ref = {}) -> device_span<detail::foreign_element<Container>>;
template <class T, std::size_t Extent>
device_span(cuda::std::span<T, Extent>, stream_ref = {}) -> device_span<T>;
///@}

LANEWISE_END_NAMESPACE
