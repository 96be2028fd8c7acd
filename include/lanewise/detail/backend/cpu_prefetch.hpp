// Prefetches for the CPU's loops. One core keeps too few lines in flight by itself, above all of
// those that it is about to write.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/block.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Prefetches `bytes` that start `lead` past `first`. They need not exist.
template <class Block>
LANEWISE_DEVICE_INLINE void expect_lines(const std::byte* first, std::ptrdiff_t bytes,
                                         std::ptrdiff_t lead) {
  for (std::ptrdiff_t done = 0; done < bytes; done += cpu_line_bytes) {
    Block::expect_ahead(first, lead + done);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
