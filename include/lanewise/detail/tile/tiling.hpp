// Cuts a column into tiles of whole elements.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/tile/tuning.hpp>
#include <numeric>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

struct tile {
  std::size_t first;
  int size;
};

class tiling {
 public:
  tiling() = default;

  /// Tiles of at most `tile_bytes`, which hold at least one element. Where the sizes allow, the
  /// first is cut short so that the others start on a sector of `destination`.
  tiling(const std::byte* destination, extent column, int tile_bytes) : size_(column.size) {
    constexpr unsigned edge = tuning::tile_edge_bytes;
    const auto element_bytes = static_cast<unsigned>(column.element_bytes);
    const unsigned step = std::gcd(element_bytes, edge);  // Between element edges in a sector.
    const unsigned period = edge / step;
    tile_size_ = static_cast<unsigned>(tile_bytes) / element_bytes;
    const unsigned excess = tile_size_ % period;
    if (tile_size_ >= period && excess * element_bytes <= tuning::tile_slack_bytes) {
      tile_size_ -= excess;
      const auto start = static_cast<unsigned>(bytes_past(destination, edge));
      while ((start - shortfall_ * element_bytes) % edge >= step) {
        ++shortfall_;
      }
    }
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t count() const {
    return (size_ + shortfall_ + tile_size_ - 1) / tile_size_;
  }

  LANEWISE_DEVICE_INLINE tile operator[](unsigned index) const {
    const std::size_t end = std::size_t{index + 1} * tile_size_ - shortfall_;
    const std::size_t first = index == 0 ? 0 : end - tile_size_;
    return {first, static_cast<int>((end < size_ ? end : size_) - first)};
  }

 private:
  std::size_t size_ = 0;
  unsigned tile_size_ = 1;
  unsigned shortfall_ = 0;  // The elements that the first tile lacks.
};

}  // namespace detail
LANEWISE_END_NAMESPACE
