// Finds where each bin starts among sorted keys, a bin a lane.
#include <cstdint>

#include "sorting/sorted_pairs.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"
#include "tools/search.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct bin_search {
  position_list keys;

  LANEWISE_DEVICE std::uint64_t operator[](std::size_t bin) const {
    return partition_point(keys.size, [&](std::size_t i) { return keys[i] < bin; });
  }
};

/// A CPU's thread goes on from the bin before, in steps that double.
template <class Block>
LANEWISE_DEVICE void cpu_loop(const map_kernel<1, bin_search, position_writer>& kernel,
                              const Block& block) {
  const position_list keys = kernel.read.keys;
  const auto [first, end] = block.share_of(kernel.size);
  std::size_t start = kernel.read[first];
  for (std::size_t bin = first; bin < end; ++bin) {
    const auto is_before = [&](std::size_t step) { return keys[start + step] < bin; };
    std::size_t step = 1;
    for (; step <= keys.size - start && is_before(step - 1); step *= 2) {
      start += step;
    }
    start += partition_point(lesser(step - 1, keys.size - start), is_before);
    kernel.write(bin, start);
  }
}

}  // namespace

void launch_bin_search(const call& caller, const position_list& keys, const range& offsets) {
  launch_map<1>(caller, offsets.size, bin_search{keys}, position_writer::of(offsets));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
