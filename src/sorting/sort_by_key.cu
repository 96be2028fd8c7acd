// The drop-in `sort_by_key`. It sorts on the bits that the keys use, and moves the rows once.
#include <cstdint>
#include <new>
#include <optional>
#include <vector>

#include "movement/launchers.hpp"
#include "records/tuning.hpp"
#include "sorting/key_copy.hpp"
#include "sorting/key_order.hpp"
#include "sorting/key_sample.hpp"
#include "sorting/permute.hpp"
#include "sorting/tuning.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Writes the unsigned integer that sorts as a floating-point key does in Thrust.
struct thrust_float_writer {
  position_writer write;
  std::uint64_t sign;

  LANEWISE_DEVICE_INLINE void operator()(std::size_t row, std::uint64_t bits) const {
    write(row, bits > sign ? bits ^ (sign | (sign - 1)) : bits | sign);
  }
};

radix_keys keys_in_thrusts_order(const call_frame& frame, const keyed_sort& job) {
  const sort_keys& keys = job.keys;
  const std::uint64_t sign = std::uint64_t{1} << (8 * keys.element_bytes - 1);
  radix_keys result{{}, static_cast<int>(8 * keys.element_bytes), std::nullopt, {}};
  if (keys.kind == scalar_kind::floating) {
    result.copy = frame.borrow({keys.size, keys.element_bytes});
    result.values = position_list::of(result.copy.elements());
    launch_key_copy(frame.caller(), keys,
                    thrust_float_writer{position_writer::of(result.copy.elements()), sign});
  } else if (keys.element_bytes >= sizeof(std::uint32_t)) {  // These are read where they lie.
    result.values = position_list::of(keys);
    result.flips = keys.kind == scalar_kind::signed_integer ? sign : 0;
  } else {
    result = radix_keys::of(frame, keys, std::nullopt, false);
  }
  result.flips ^= job.falls ? UINT64_MAX : 0;
  result.finds_bits = job.may_wait;
  return result;
}

}  // namespace

void sort_by_key(const char* operation, const keyed_sort& job) {
  std::vector<target> targets;
  for (const range& column : job.columns) {
    targets.push_back({column, nullptr});
  }
  write_targets(operation, job.keys.where.stream, targets, job.keys.size, {}, overlap::none,
                [&](const call_frame& frame, list<const range> columns) {
                  if (job.may_wait) {
                    frame.require_can_wait();
                  }
                  const key_order order(frame, keys_in_thrusts_order(frame, job), job.may_wait,
                                        bytes_of(columns) >= tuning::gather_by_records_from_bytes);
                  const auto mirror = [&] {
                    if (job.mirrored.size() > 0) {
                      launch_reverse(frame.caller(), job.mirrored, job.mirrored);
                    }
                  };
                  mirror();
                  try {
                    permute_rows(frame, columns, order.rows(),
                                 {false, order.is_scattered(), false});
                  } catch (const std::bad_alloc&) {  // No row has moved.
                    mirror();
                    throw;
                  }
                  mirror();
                });
}

bool sort_by_key_gains(const char* operation, const keyed_sort& job, bool rival_has_allocator) {
  const sort_keys& keys = job.keys;
  if (job.columns.size() > 2 ||
      job.columns[job.columns.size() - 1].element_bytes > tuning::most_carried_bytes ||
      fits_one_tile(position_list::of(keys))) {
    return true;
  }
  if (!job.may_wait) {  // Then the bits in use stay unknown.
    return false;
  }
  if (keys.size <
      (rival_has_allocator ? tuning::pooled_thrust_from_keys : tuning::plain_thrust_from_keys)) {
    return true;
  }
  if (rival_has_allocator && keys.size < tuning::sort_by_runs_from_rows.gpu) {
    return false;
  }
  if (keys.element_bytes < sizeof(std::uint32_t)) {
    return false;
  }
  const call_frame frame(operation, keys.where.stream, {}, {&keys, 1});
  frame.require_can_wait();
  key_sample sample(frame.caller(), position_list::of(keys));
  return sample.has_long_runs() && !sample.is_scattered();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
