// Operands with their element type erased, as the compiled library takes them.
//
// The other headers of this folder declare its operations, a family each. An operation checks its
// arguments, sizes the targets that have an owner, orders the streams and launches. Where several
// members share one, `operation` names the caller in exceptions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/call.hpp>
#include <optional>
#include <type_traits>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class buffer;

/// Elements a fixed number of bytes apart, which may be zero or negative.
template <class Byte>
struct strided {
  Byte* first;
  std::ptrdiff_t pitch;

  LANEWISE_HOST_DEVICE Byte* operator[](std::size_t index) const noexcept {
    return first + static_cast<std::ptrdiff_t>(index) * pitch;
  }
};

/// The size of one column.
struct extent {
  std::size_t size;
  std::size_t element_bytes;
};

/// One column in device memory.
struct range {
  std::byte* data;  ///< Element 0, which lies last in a reversed view.
  std::size_t size;
  std::size_t element_bytes;
  stream_on_device where;  ///< Its other work runs there.
  std::ptrdiff_t pitch = static_cast<std::ptrdiff_t>(element_bytes);

  [[nodiscard]] std::size_t bytes() const noexcept { return size * element_bytes; }

  [[nodiscard]] bool is_contiguous() const noexcept {
    return pitch == static_cast<std::ptrdiff_t>(element_bytes);
  }

  template <class Byte = const std::byte>
  [[nodiscard]] strided<Byte> elements() const noexcept {
    return {data, pitch};
  }

  [[nodiscard]] range part(std::size_t offset, std::size_t count) const noexcept {
    return {elements<std::byte>()[offset], count, element_bytes, where, pitch};
  }

  [[nodiscard]] range reversed() const noexcept {
    return {size > 0 ? elements<std::byte>()[size - 1] : data, size, element_bytes, where, -pitch};
  }
};

/// A column that an operation writes.
struct target : range {
  buffer* owner;                 ///< Null for a view, and wherever else the size is fixed.
  const buffer* lender = owner;  ///< The container whose resource gives scratch. Null for a view.
};

/// Integers of 4 or 8 bytes in device memory, that say where elements are.
struct positions : range {
  bool is_signed;
  bool is_checked;
};

/// A column of 32- or 64-bit integers that gets positions.
struct position_target : target {
  bool is_signed;
};

/// Indices or offsets as a kernel reads them. None is negative, so only their width matters.
struct position_list {
  const void* data = nullptr;
  std::size_t size = 0;
  bool is_wide = false;

  static position_list of(const range& column) {
    return {column.data, column.size, column.element_bytes == sizeof(std::uint64_t)};
  }

  [[nodiscard]] position_list part(std::size_t offset, std::size_t count) const {
    return {static_cast<const std::byte*>(data) + offset * (is_wide ? 8 : 4), count, is_wide};
  }

  LANEWISE_DEVICE_INLINE std::size_t operator[](std::size_t i) const {
    return is_wide ? static_cast<const std::uint64_t*>(data)[i]
                   : static_cast<const std::uint32_t*>(data)[i];
  }

  /// Calls `use` with a pointer of the right type, for a loop that should not ask at each step.
  template <class Use>
  LANEWISE_DEVICE_INLINE void visit(const Use& use) const {
    is_wide ? use(static_cast<const std::uint64_t*>(data))
            : use(static_cast<const std::uint32_t*>(data));
  }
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

/// Refers to a function object that the caller holds, so that the compiled library can call it.
template <class... Arguments>
class callback {
 public:
  template <class Function>
  callback(const Function& function)
      : function_(&function), call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Function*>(erased))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

/// Checks a user's pointer and size, and returns the device that the memory is on.
int locate(const void* data, extent elements, std::size_t alignment, stream_ref stream);

/// The column of the member at `offset`. Throws `std::invalid_argument` if there is none, or if it
/// is misaligned in some record.
range member_range(const range& records, std::optional<std::size_t> offset, std::size_t bytes,
                   std::size_t alignment);

/// Throws `std::out_of_range` unless `[offset, offset + count)` lies within `size` elements.
void require_subspan(std::size_t offset, std::size_t count, std::size_t size,
                     const char* operation = "subspan");

/// Throws `std::invalid_argument` unless all have one length.
void require_equal_sizes(const char* operation, list<const range> columns);

/// The length of an iterator range. Throws `std::invalid_argument` if its ends are swapped.
std::size_t range_size(const char* operation, std::ptrdiff_t distance);

/// The same columns as targets whose size is fixed.
template <std::size_t Count>
std::array<target, Count> as_targets(const std::array<range, Count>& columns) {
  std::array<target, Count> targets{};
  for (std::size_t i = 0; i < Count; ++i) {
    targets[i] = {columns[i], nullptr};
  }
  return targets;
}

inline std::size_t bytes_of(list<const range> columns) {
  std::size_t bytes = 0;
  for (const range& column : columns) {
    bytes += column.bytes();
  }
  return bytes;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
