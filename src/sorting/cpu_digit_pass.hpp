// A CPU's loops for one pass of the radix sort.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "sorting/digit_pass.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Writes each pair to the place of its digit, which keeps two lines open for each.
template <class Key, class Row, class Block>
struct direct_writer {
  Key* keys;
  Row* rows;
  std::size_t* places;

  void add(unsigned digit, Key key, Row row) const {
    const std::size_t to = places[digit]++;
    // The digits' places are more streams than a CPU follows by itself.
    Block::expect_ahead(keys + to, cpu_line_bytes);
    Block::expect_ahead(rows + to, cpu_line_bytes);
    keys[to] = key;
    rows[to] = row;
  }

  /// Whether many of those lines would evict each other. Sorted or evenly spread keys put the
  /// places a power of two apart, and a cache has room for only a few such lines.
  [[nodiscard]] bool is_crowded(unsigned digit_count) const {
    constexpr std::size_t cache_sets = 64;
    constexpr int most_in_a_set = 32;  // Four times what random places give.
    std::array<int, cache_sets> lines{};
    for (unsigned digit = 0; digit + 1 < digit_count; ++digit) {
      lines[places[digit] * sizeof(Key) / cpu_line_bytes % cache_sets] +=
          places[digit + 1] != places[digit] ? 1 : 0;
    }
    return *std::max_element(lines.begin(), lines.end()) > most_in_a_set;
  }
};

/// Collects a line of each digit's pairs before it writes them, which takes up to a third longer.
template <class Key, class Row, class Block>
class batched_writer {
 public:
  explicit batched_writer(const direct_writer<Key, Row, Block>& target) : target_(target) {}

  void add(unsigned digit, Key key, Row row) {
    const unsigned count = counts_[digit];
    batches_[digit].keys[count] = key;
    batches_[digit].rows[count] = row;
    counts_[digit] = (count + 1) % batch_pairs;
    if (count + 1 == batch_pairs) {
      write(digit, batch_pairs);
    }
  }

  void finish(unsigned digit_count) {
    for (unsigned digit = 0; digit < digit_count; ++digit) {
      write(digit, counts_[digit]);
    }
  }

 private:
  static constexpr unsigned batch_pairs = cpu_line_bytes / std::max(sizeof(Key), sizeof(Row));

  struct alignas(cpu_line_bytes) batch {
    Key keys[batch_pairs];
    Row rows[batch_pairs];
  };

  LANEWISE_DEVICE_INLINE void write(unsigned digit, unsigned count) {
    const std::size_t to = std::exchange(target_.places[digit], target_.places[digit] + count);
    std::memcpy(target_.keys + to, batches_[digit].keys, count * sizeof(Key));
    std::memcpy(target_.rows + to, batches_[digit].rows, count * sizeof(Row));
  }

  batch batches_[sort_lanes];
  std::uint16_t counts_[sort_lanes] = {};
  direct_writer<Key, Row, Block> target_;
};

/// A CPU's share is one tile.
template <class Key, class Row, class Block>
void cpu_loop(const digit_count_kernel<Key, Row>& kernel, const Block& block) {
  const digit_pass<Key, Row> pass = kernel.pass;
  std::array<std::size_t, sort_lanes> counts{};
  Key greatest = 0;
  Key differing = 0;
  const Key model = pass.keys[0];
  for (std::size_t i = pass.start_of(block.index()), end = i + pass.size_of(block.index()); i < end;
       ++i) {
    greatest = std::max(greatest, pass.keys[i]);
    differing |= pass.keys[i] ^ model;
    ++counts[pass.digit.of(pass.keys[i])];
  }
  std::copy_n(counts.begin(), pass.digit.value_count(), pass.of_share(block.index()));
  std::fill_n(pass.before_tile(block.index()), pass.digit.value_count(), 0);
  if (kernel.reports != nullptr) {
    report_keys(kernel.reports + block.index(), greatest > kernel.greatest,
                cuda::std::bit_width(differing));
  }
}

template <class Key, class Row, class Block>
void cpu_loop(const share_scan_kernel<Key, Row>& kernel, const Block& block) {
  Row before = 0;
  for (unsigned share = 0; share < kernel.pass.share_count; ++share) {
    before += std::exchange(kernel.pass.of_share(share)[block.index()], before);
  }
  kernel.pass.of_share(kernel.pass.share_count)[block.index()] = before;
}

template <class Key, class Row, class Block>
void cpu_loop(const digit_move_kernel<Key, Row>& kernel, const Block& block) {
  const auto move_with = [&](auto& writer) {
    const auto own = kernel;  // A copy, which no store changes.
    for (std::size_t i = own.pass.start_of(block.index()),
                     end = i + own.pass.size_of(block.index());
         i < end; ++i) {
      const auto [key, row] = own.pair_at(i, 0);
      writer.add(own.pass.digit.of(key), key, row);
    }
  };
  std::array<std::size_t, sort_lanes> places{};
  std::size_t before = 0;
  for (int value = 0; value < kernel.pass.digit.value_count(); ++value) {
    const auto [total, before_tile] = kernel.pass.template counts_of<1>(value, block.index());
    places[value] = std::exchange(before, before + total) + before_tile;
  }
  kernel.write_row.visit([&](auto* moved_rows) {
    using moved_row = std::remove_pointer_t<decltype(moved_rows)>;
    const direct_writer<Key, moved_row, Block> direct{kernel.moved_keys, moved_rows, places.data()};
    if (direct.is_crowded(kernel.pass.digit.value_count())) {
      batched_writer<Key, moved_row, Block> batched(direct);
      move_with(batched);
      batched.finish(kernel.pass.digit.value_count());
    } else {
      move_with(direct);
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
