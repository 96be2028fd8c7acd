// A stable sort of pairs of unsigned integers, as each back end provides it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/call.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The pairs start on side 0, and each pass moves them to the other side.
struct radix_sort {
  struct side {
    void* keys;
    void* values;
  };

  std::size_t size;
  int key_bits;  ///< The keys' other bits are zero. Up to 32 are held in 4 bytes, and more in 8.
  bool has_wide_values;  ///< Of 8 bytes, which over 2^32 - 1 pairs need, and otherwise of 4.
  std::array<side, 2> sides = {};

  [[nodiscard]] bool has_wide_keys() const noexcept { return key_bits > 32; }

  /// Enqueues the sort, and returns the side that its result lies on.
  [[nodiscard]] int launch(const call& caller) const {
    if (has_wide_values) {
      return has_wide_keys() ? launch_as<std::uint64_t, std::uint64_t>(caller)
                             : launch_as<std::uint32_t, std::uint64_t>(caller);
    }
    return has_wide_keys() ? launch_as<std::uint64_t, std::uint32_t>(caller)
                           : launch_as<std::uint32_t, std::uint32_t>(caller);
  }

 private:
  template <class Key, class Value>
  [[nodiscard]] int launch_as(const call& caller) const;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
