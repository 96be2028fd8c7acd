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

  [[nodiscard]] std::size_t scratch_bytes(const call& caller) const;

  /// Enqueues the sort, given `scratch_bytes`, and returns the side that its result lies on.
  [[nodiscard]] int launch(const call& caller, std::byte* scratch, std::size_t bytes) const;

  /// What `use(key, value)` returns for values of the pairs' types.
  template <class Use>
  [[nodiscard]] int with_types(Use use) const {
    const auto with_key = [&](auto value) {
      return has_wide_keys() ? use(std::uint64_t{}, value) : use(std::uint32_t{}, value);
    };
    return has_wide_values ? with_key(std::uint64_t{}) : with_key(std::uint32_t{});
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
