#pragma once

#include <cstddef>
#include <initializer_list>
#include <lanewise/device_span.hpp>
#include <lanewise/memory_resource.hpp>
#include <lanewise/operations/families.hpp>
#include <lanewise/operations/storage.hpp>
#include <lanewise/tags.hpp>
#include <type_traits>
#include <vector>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Keeps a stream or a resource from being taken for a value, which both would be by `bool`.
template <class Value, class T>
constexpr bool is_fill_value =
    std::is_convertible_v<const Value&, T> && !std::is_convertible_v<const Value&, stream_ref> &&
    (std::is_null_pointer_v<Value> || !std::is_convertible_v<const Value&, const memory_resource*>);

}  // namespace detail

/// Owns contiguous device memory. It moves and swaps in constant time, and `clone()` copies it.
///
/// `T` is any trivially copyable type, and may hold views. The array lives on the device that is
/// current when it is made. Its stream and its resource, the default one if null, must outlive it.
/// Its operations are in operations/, a header for each family.
template <class T>
class device_array : public detail::storage_members<device_span, device_array, T>,
                     public detail::of_containers::array_operations<device_array<T>, T> {
  using base = detail::storage_members<device_span, device_array, T>;

 public:
  ///@{
  /// The usual names of a container.
  using value_type = T;
  using size_type = std::size_t;
  using iterator = thrust::device_ptr<T>;
  using const_iterator = thrust::device_ptr<const T>;
  ///@}

  /// Empty. It makes no CUDA call, and takes its device when it first allocates.
  device_array() noexcept : base({}, nullptr) {}

  /// Empty, on the current device.
  explicit device_array(stream_ref stream, memory_resource* resource = nullptr)
      : base(detail::on_current_device(name, stream), resource) {}

  /// `size` value-initialised elements.
  explicit device_array(std::size_t size, stream_ref stream = {},
                        memory_resource* resource = nullptr)
      : device_array(stream, resource) {
    this->resize_and_initialize(name, size);
  }

  /// `size` copies of `value`.
  template <class Value = T, std::enable_if_t<detail::is_fill_value<Value, T>, int> = 0>
  device_array(std::size_t size, const Value& value, stream_ref stream = {},
               memory_resource* resource = nullptr)
      : device_array(stream, resource) {
    if constexpr (std::is_same_v<Value, T>) {  // No copy, which may not fit the stack.
      this->resize_and_fill(name, size, value);
    } else {
      this->resize_and_fill(name, size, static_cast<T>(value));
    }
  }

  /// `size` unspecified elements. Launches nothing.
  device_array(std::size_t size, no_init_t /*tag*/, stream_ref stream = {},
               memory_resource* resource = nullptr)
      : device_array(stream, resource) {
    detail::resize(name, this->buffers_, size);
  }

  /// A copy of `elements`. Waits.
  explicit device_array(const std::vector<T>& elements, stream_ref stream = {},
                        memory_resource* resource = nullptr)
      : device_array(stream, resource) {
    if constexpr (std::is_same_v<T, bool>) {  // std::vector<bool> holds bits.
      const std::vector<unsigned char> bytes(elements.begin(), elements.end());
      detail::copy_from_host(name, this->targets()[0], bytes.data(), bytes.size());
    } else {
      detail::copy_from_host(name, this->targets()[0], elements.data(), elements.size());
    }
  }

  /// A copy of `elements`. Waits.
  device_array(std::initializer_list<T> elements, stream_ref stream = {},
               memory_resource* resource = nullptr)
      : device_array(stream, resource) {
    detail::copy_from_host(name, this->targets()[0], elements.begin(), elements.size());
  }

  ///@{
  /// The elements' address, which carries no stream. If the host can reach them, as it can pinned
  /// memory, this first waits for the stream, except during graph capture.
  [[nodiscard]] T* data() & { return this->view().data(); }
  [[nodiscard]] const T* data() const& { return this->view().data(); }
  void data() const&& = delete;
  ///@}

  ///@{
  /// A view of one member of every element, as on a `device_span`.
  template <class Member, class Record>
  [[nodiscard]] auto field(Member Record::* member) & {
    return this->view().field(member);
  }
  template <class Member, class Record>
  [[nodiscard]] auto field(Member Record::* member) const& {
    return this->view().field(member);
  }
  template <class Member, class Record>
  void field(Member Record::* member) const&& = delete;
  ///@}

 private:
  friend detail::access;
  static constexpr const char* name = "device_array";

  device_array(detail::access /*key*/, detail::stream_on_device where,
               memory_resource* resource) noexcept
      : base(where, resource) {}
};

LANEWISE_END_NAMESPACE
