#include <algorithm>
#include <cuda/std/bit>
#include <lanewise/detail/types/float_format.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/host_result.hpp"
#include "core/position_checks.hpp"
#include "movement/launchers.hpp"
#include "sorting/key_kernels.hpp"
#include "sorting/short_sort.hpp"
#include "sorting/sorted_pairs.hpp"
#include "tools/map.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

positions as_integers(const sort_keys& keys) {
  return {keys, keys.kind == scalar_kind::signed_integer, true};
}

std::uint64_t infinity_of(const sort_keys& keys) {
  switch (keys.kind) {
    case scalar_kind::half:
      return infinity_bits<__half>;
    case scalar_kind::bfloat16:
      return infinity_bits<__nv_bfloat16>;
    case scalar_kind::floating:
      return keys.element_bytes == sizeof(float) ? infinity_bits<float> : infinity_bits<double>;
    default:
      return 0;
  }
}

/// Only the bits that can differ are sorted.
int bits_in_use(const sort_keys& keys, const sort_bins* bins) {
  const int all = keys.kind == scalar_kind::boolean ? 1 : static_cast<int>(8 * keys.element_bytes);
  return bins == nullptr ? all : std::clamp<int>(cuda::std::bit_width(bins->count - 1), 1, all);
}

void launch_pairing(const call& caller, const sort_keys& keys, const pair_writer& write) {
  const auto launch_as = [&](auto bits) {
    launch_map(caller, keys.size, key_reader<decltype(bits)>{keys.elements()}, write);
  };
  if (keys.kind == scalar_kind::boolean) {
    launch_as(bool{});
  } else {
    with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(keys.element_bytes,
                                                                                 launch_as);
  }
}

}  // namespace

sorted_pairs::sorted_pairs(const call_frame& frame, const sort_keys& keys, const sort_bins* bins,
                           bool surveys)
    : job_{keys.size, bits_in_use(keys, bins), keys.size > UINT32_MAX} {
  const std::size_t key_room =
      round_up(keys.size * (job_.has_wide_keys() ? 8 : 4), least_alignment);
  const std::size_t row_room = keys.size * (job_.has_wide_values ? 8 : 4);
  for (std::size_t side = 0; side < memory_.size(); ++side) {
    memory_[side] = frame.borrow(key_room + row_room);
    job_.sides[side] = {memory_[side].data(), memory_[side].data() + key_room};
  }

  pair_writer write{{job_.sides[0].keys, job_.has_wide_keys()},
                    {job_.sides[0].values, job_.has_wide_values}};
  if (bins == nullptr && keys.kind >= scalar_kind::signed_integer) {
    write.sign = std::uint64_t{1} << (8 * keys.element_bytes - 1);
    write.infinity = infinity_of(keys);
  }
  if (surveys) {
    sort_and_survey(frame, keys, bins, write);
  } else {
    launch_pairing(frame.caller(), keys, write);
    launch_sort(frame);
  }
  memory_[1 - side_] = {};
}

void sorted_pairs::launch_sort(const call_frame& frame) {
  // A graph must get the same nodes at any length, which CUB does not give.
  if (job_.size <= tuning::short_sort_pairs.here() || is_capturing(frame.caller())) {
    side_ = launch_short_sort(frame, job_);
  } else {
    const std::size_t bytes = job_.scratch_bytes(frame.caller());
    side_ = job_.launch(frame.caller(), frame.borrow(bytes).data(), bytes);
  }
}

void sorted_pairs::sort_and_survey(const call_frame& frame, const sort_keys& unsorted,
                                   const sort_bins* bins, pair_writer& write) {
  const call& caller = frame.caller();
  host_result result(caller, sizeof(key_survey));
  if (bins != nullptr) {  // The other side is free until the sort starts.
    write.bin_count = limit_for(as_integers(unsorted), bins->count);
    write.fault = launch_zero<std::uint64_t>(caller, job_.sides[1].keys, sizeof *write.fault);
  }
  launch_pairing(caller, unsorted, write);
  launch(caller, survey_kernel{keys(), write.fault, reinterpret_cast<key_survey*>(result.data())},
         1);
  launch_sort(frame);

  key_survey found{};
  result.read(&found, sizeof found.fault);
  if (bins != nullptr && found.fault != 0) {
    fail<std::out_of_range>(caller.operation, "the key ",
                            value_at(caller.operation, as_integers(unsorted), ~found.fault),
                            " at position ", ~found.fault, " does not lie within ", bins->count,
                            " bins");
  }
  is_scattered_ = found.is_scattered != 0;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
