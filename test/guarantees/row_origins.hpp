// Where each row of a result comes from, for the operations whose result does not repeat.
#pragma once

#include <cstddef>
#include <lanewise/lanewise.hpp>

namespace guarantees {

struct rotated {
  std::size_t size;
  std::size_t shift;
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const { return (i + shift) % size; }
};

/// After an `erase`, with the rows past the new end as they were.
struct slid_down {
  static constexpr std::size_t offset = 3;
  static constexpr std::size_t count = 7;
  std::size_t size;

  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const {
    return i < offset || i >= size - count ? i : i + count;
  }
};

struct last_third_of_source {
  std::size_t size;
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const {
    return i < size / 3 * 2 ? i : size + i;
  }
};

// These go by the operands' marks.

struct marked {
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const { return 3 * i; }
};

struct unmarked {
  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const { return i / 2 * 3 + i % 2 + 1; }
};

struct marked_last {
  std::size_t size;

  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const {
    return i < size / 3 * 2 ? unmarked{}(i) : marked{}(i - size / 3 * 2);
  }
};

/// Rows from the end take the places of the marked ones, which follow in their order.
struct marked_reborn {
  std::size_t size;

  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const {
    const std::size_t kept = size / 3 * 2;
    if (i >= kept) {
      return marked{}(i - kept);
    }
    return i % 3 != 0 ? i : unmarked{}(kept - (kept + 2) / 3 + i / 3);
  }
};

struct holes_filled {
  std::size_t size;

  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const {
    // From 2^20 so many would move that they keep their order.
    return size >= 1 << 20 ? unmarked{}(i) : marked_reborn{size}(i);
  }
};

/// The same rows of `source`, which has `size`.
template <class Origin>
struct of_source {
  Origin origin;
  std::size_t size;

  LANEWISE_HOST_DEVICE std::size_t operator()(std::size_t i) const { return size + origin(i); }
};

}  // namespace guarantees
