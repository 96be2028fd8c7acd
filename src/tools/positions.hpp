// What kernels read and write lists of positions with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The twin of `position_list`, for a kernel to write.
struct position_writer {
  void* data = nullptr;
  bool is_wide = false;

  static position_writer of(const range& column) {
    return {column.data, column.element_bytes == sizeof(std::uint64_t)};
  }

  /// For a list in scratch.
  static position_writer of(const position_list& own) {
    return {const_cast<void*>(own.data), own.is_wide};
  }

  LANEWISE_DEVICE_INLINE void operator()(std::size_t i, std::uint64_t position) const {
    if (is_wide) {
      static_cast<std::uint64_t*>(data)[i] = position;
    } else {
      static_cast<std::uint32_t*>(data)[i] = static_cast<std::uint32_t>(position);
    }
  }

  /// Calls `use` with a pointer of the right type, for a loop that should not ask at each step.
  template <class Use>
  LANEWISE_DEVICE_INLINE void visit(const Use& use) const {
    is_wide ? use(static_cast<std::uint64_t*>(data)) : use(static_cast<std::uint32_t*>(data));
  }
};

/// Reads the entries of one list that another names.
struct chosen_entries {
  position_list entries;
  position_list chosen;

  LANEWISE_DEVICE_INLINE std::uint64_t operator[](std::size_t i) const {
    return entries[chosen[i]];
  }
};

/// The narrowest integer that holds every position among `size` rows.
inline std::size_t position_bytes_for(std::size_t size) {
  return size > UINT32_MAX ? sizeof(std::uint64_t) : sizeof(std::uint32_t);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
