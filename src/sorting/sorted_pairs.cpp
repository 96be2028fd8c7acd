#include "sorting/sorted_pairs.hpp"

#include <lanewise/detail/backend/bytes.hpp>
#include <utility>

#include "sorting/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

std::size_t room_for(std::size_t size, bool is_wide) {
  return round_up(size * (is_wide ? 8 : 4), least_alignment);
}

}  // namespace

sorted_pairs sorted_pairs::borrow(const call_frame& frame, std::size_t size, bool has_wide_keys,
                                  bool has_wide_rows, std::size_t extra_bytes) {
  const std::size_t key_bytes = room_for(size, has_wide_keys);
  loan memory = frame.borrow(key_bytes + room_for(size, has_wide_rows) + extra_bytes);
  return {{memory.data(), size, has_wide_keys},
          {memory.data() + key_bytes, size, has_wide_rows},
          std::move(memory)};
}

std::byte* sorted_pairs::extra() const {
  return memory.data() + room_for(keys.size, keys.is_wide) + room_for(order.size, order.is_wide);
}

sorted_pairs sort_pairs(const call_frame& frame, radix_keys keys, const sort_targets& targets) {
  // A graph must get the same nodes at any length.
  if (tuning::sorts_in_tiles.here() && fits_one_tile(keys.values) &&
      !is_capturing(frame.caller())) {
    return sort_in_one_tile(frame, keys, targets);
  }
  const bool has_wide_rows = keys.values.size > UINT32_MAX;
  return sort_in_passes(frame, std::move(keys), targets, has_wide_rows);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
