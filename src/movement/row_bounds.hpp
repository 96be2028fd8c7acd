// The bounds of rows, which lie at the multiples of their width. See segment_bounds.hpp.
#pragma once

#include <cstddef>
#include <lanewise/detail/tile/register_shuffles.hpp>
#include <lanewise/detail/tile/stage.hpp>
#include <lanewise/detail/tile/store.hpp>
#include <lanewise/detail/tile/unit_split.hpp>

#include "movement/segment_bounds.hpp"
#include "movement/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class row_bounds {
 public:
  /// The tile for elements that are gathered a byte at a time.
  static constexpr int byte_tile_bytes = tuning::move_tiles.bytes;

  /// Rows need no table, only the room for a word's load to start in.
  using mirror_table = word;

  row_bounds() = default;
  row_bounds(std::size_t size, std::size_t width)
      : width_(width),
        count_(size / width + 1),
        short_width_(static_cast<int>(lesser<std::size_t>(width, divisor::limit))) {}

  /// A tile that holds a row is shortened to whole ones, so that it cuts none.
  [[nodiscard]] int fit_tile(int tile_size) const {
    const int width = short_width_.value();
    return tile_size >= width ? tile_size / width * width : tile_size;
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const { return count_; }
  LANEWISE_DEVICE_INLINE std::size_t operator[](std::size_t i) const { return i * width_; }

  [[nodiscard]] LANEWISE_DEVICE_INLINE std::size_t passed_by(warp /*team*/,
                                                             std::size_t place) const {
    return place / width_ + 1;
  }

  template <class... Unused>
  LANEWISE_DEVICE_INLINE void prefetch(const Unused&... /*unused*/) const {}

  template <class... Unused>
  LANEWISE_DEVICE_INLINE void find_mirrors(const Unused&... /*unused*/) const {}

  /// Finding a unit's row takes a division, which narrow units cannot afford. So they go by words,
  /// or else a row at a time, where the rows are long enough.
  template <class Split>
  LANEWISE_DEVICE_INLINE void write_run(const move_block& block, const mirror_table& /*none*/,
                                        const segment_run& run, Split split) const {
    const int row_bytes = short_width_.value() * split.bytes();
    const auto element_at = [&](int i) {
      return run.range.begin() +
             ((2 * short_width_.divide(i) + 1) * short_width_.value() - 1 - i) * split.bytes();
    };

    if constexpr (moves_by_words(Split::unit_bytes, Split::fixed_units)) {
      if (row_bytes >= word_bytes) {
        store_packets(block, run.destination(), split, run.size, element_at,
                      [&](int place) { return word_at<Split::unit_bytes>(run, place); });
        return;
      }
    } else if constexpr (Split::unit_bytes < 4) {
      if (row_bytes >= tuning::long_row_bytes) {
        LANEWISE_NO_UNROLL
        for (int start = 0; start < run.range.bytes; start += row_bytes) {
          store_reversed(block, run.destination() + start, split, run.range.begin() + start,
                         short_width_.value());
        }
        return;
      }
    }
    store_elements(block, run.destination(), split, run.size, element_at);
  }

 private:
  /// The word that starts at element `place`, where it lies in one row or two.
  template <int ElementBytes>
  [[nodiscard]] LANEWISE_DEVICE_INLINE word word_at(const segment_run& run, int place) const {
    const int row_bytes = short_width_.value() * ElementBytes;
    const int row_end = (short_width_.divide(place) + 1) * row_bytes;
    const int left = row_end - place * ElementBytes;
    const std::byte* const end = run.range.begin() + row_end - row_bytes + left;
    const word own = word_before<ElementBytes>(end);
    return left >= word_bytes ? own
                              : splice(own, left, word_before<ElementBytes>(end + 2 * row_bytes));
  }

  std::size_t width_ = 1;
  std::size_t count_ = 0;
  divisor short_width_{1};
};

}  // namespace detail
LANEWISE_END_NAMESPACE
