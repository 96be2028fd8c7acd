// Operands with their element type erased, as the compiled library takes them.
#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/backend/call.hpp>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class buffer;

/// Contiguous elements in device memory: one column.
struct range {
  std::byte* data;
  std::size_t size;
  std::size_t element_bytes;
  queue home;  ///< Where its other work runs.

  [[nodiscard]] std::size_t bytes() const noexcept { return size * element_bytes; }
};

/// A column that an operation writes.
struct target : range {
  buffer* owner;  ///< Null for a view, whose size is fixed.
};

/// Some `T`s that the caller holds. It stands in for `cuda::std::span`, which has no fixed ABI.
template <class T>
class list {
 public:
  list() = default;
  list(T* first, std::size_t count) : first_(first), count_(count) {}

  template <class Array, class = std::enable_if_t<
                             std::is_convertible_v<decltype(std::declval<Array&>().data()), T*>>>
  list(Array&& array) : list(array.data(), array.size()) {}

  [[nodiscard]] T* data() const noexcept { return first_; }
  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  [[nodiscard]] T* begin() const noexcept { return first_; }
  [[nodiscard]] T* end() const noexcept { return first_ + count_; }
  T& operator[](std::size_t index) const noexcept { return first_[index]; }

 private:
  T* first_ = nullptr;
  std::size_t count_ = 0;
};

/// Checks a user's pointer and size, and returns the device that the memory is on.
int locate(const void* data, std::size_t size, std::size_t element_bytes, std::size_t alignment);

/// Throws `std::out_of_range` unless `[offset, offset + count)` lies within `size` elements.
void require_subspan(std::size_t offset, std::size_t count, std::size_t size);

/// Throws `std::invalid_argument` unless all have one length.
void require_equal_sizes(const char* operation, list<const range> columns);

/// The length of an iterator range. Throws `std::invalid_argument` if its ends are swapped.
std::size_t range_size(const char* operation, std::ptrdiff_t distance);

}  // namespace detail
LANEWISE_END_NAMESPACE
