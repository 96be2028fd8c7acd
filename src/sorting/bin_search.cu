// A lane looks for each bin.
#include <cstdint>
#include <lanewise/detail/tile/search.hpp>

#include "sorting/bin_search.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct bin_search {
  position_list keys;
  int shift;

  LANEWISE_DEVICE_INLINE std::uint64_t operator[](std::size_t bin) const {
    std::size_t start = 0;
    keys.visit([&](const auto* sorted) {
      const auto is_before = [&](auto i) { return sorted[i] < bin << shift; };
      // Narrow positions halve the instructions of a step, which are what bounds the search.
      start = keys.size <= UINT32_MAX
                  ? partition_point(static_cast<std::uint32_t>(keys.size), is_before)
                  : partition_point(keys.size, is_before);
    });
    return start;
  }
};

struct offset_writer {
  position_writer write;
  position_list places;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t bin, std::size_t key) const {
    write(bin, places.data != nullptr ? places[key] : key);
  }
};

/// A CPU's thread goes on from the bin before, in steps that double.
template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const map_kernel<1, bin_search, offset_writer>& kernel,
                                     const Block& block) {
  const position_list keys = kernel.read.keys;
  const auto [first, end] = block.share_of(kernel.size);
  std::size_t start = kernel.read[first];
  for (std::size_t bin = first; bin < end; ++bin) {
    const auto is_before = [&](std::size_t step) {
      return keys[start + step] < bin << kernel.read.shift;
    };
    std::size_t step = 1;
    for (; step <= keys.size - start && is_before(step - 1); step *= 2) {
      start += step;
    }
    start += partition_point(lesser(step - 1, keys.size - start), is_before);
    kernel.write(bin, start);
  }
}

}  // namespace

void launch_bin_search(const call& caller, const position_list& keys, const range& offsets,
                       const position_list& places, int shift) {
  launch_map<1>(caller, offsets.size, bin_search{keys, shift},
                offset_writer{position_writer::of(offsets), places});
}

}  // namespace detail
LANEWISE_END_NAMESPACE
