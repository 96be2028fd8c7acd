// `argsort_from` and `sort_by`. The keys are copied, with their rows' numbers, and sorted in
// scratch. So nothing has changed when a bad one is found, and they may be among what is then
// reordered.
#include <algorithm>
#include <array>
#include <cuda/std/bit>
#include <lanewise/detail/abi/rows.hpp>
#include <lanewise/detail/types/float_format.hpp>
#include <lanewise/detail/types/type_list.hpp>
#include <optional>
#include <stdexcept>
#include <vector>

#include "backend/fail.hpp"
#include "backend/radix_sort.hpp"
#include "core/call_frame.hpp"
#include "core/host_result.hpp"
#include "core/position_checks.hpp"
#include "rows/borrow.hpp"
#include "rows/permute.hpp"
#include "rows/sort_kernels.hpp"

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

/// Sorts one key or more on the call's stream, and holds the result.
class sorted_pairs {
 public:
  /// If `surveys`, it waits to learn whether the order is scattered, and throws for a key outside
  /// the bins.
  sorted_pairs(const call_frame& frame, const target& on_behalf_of, const sort_keys& keys,
               const sort_bins* bins, bool surveys)
      : job_{keys.size, bits_in_use(keys, bins), keys.size > UINT32_MAX} {
    const call& caller = frame.caller();
    const std::size_t key_room = round_up(keys.size * key_bytes(), least_alignment);
    for (std::size_t side = 0; side < memory_.size(); ++side) {
      const buffer& room = memory_[side].emplace(
          borrow(frame, on_behalf_of, {key_room + keys.size * row_bytes(), 1}));
      job_.sides[side] = {room.elements().data, room.elements().data + key_room};
    }

    pair_writer write{{job_.sides[0].keys, job_.has_wide_keys()},
                      {job_.sides[0].values, job_.has_wide_values}};
    if (bins == nullptr && keys.kind >= scalar_kind::signed_integer) {
      write.sign = std::uint64_t{1} << (8 * keys.element_bytes - 1);
      write.infinity = infinity_of(keys);
    }
    if (surveys) {
      sort_and_survey(caller, keys, bins, write);
    } else {
      launch_pairing(caller, keys, write);
      side_ = job_.launch(caller);
    }
    memory_[1 - side_].reset();
  }

  [[nodiscard]] position_list keys() const {
    return {job_.sides[side_].keys, job_.size, job_.has_wide_keys()};
  }
  [[nodiscard]] position_list order() const {
    return {job_.sides[side_].values, job_.size, job_.has_wide_values};
  }
  [[nodiscard]] bool is_scattered() const { return is_scattered_; }

 private:
  [[nodiscard]] std::size_t key_bytes() const { return job_.has_wide_keys() ? 8 : 4; }
  [[nodiscard]] std::size_t row_bytes() const { return job_.has_wide_values ? 8 : 4; }

  static void launch_pairing(const call& caller, const sort_keys& keys, const pair_writer& write) {
    with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
        keys.element_bytes, [&](auto bits) {
          launch_map(caller, keys.size, key_reader<decltype(bits)>{keys.elements()}, write);
        });
  }

  void sort_and_survey(const call& caller, const sort_keys& unsorted, const sort_bins* bins,
                       pair_writer write) {
    host_result result(caller, sizeof(key_survey));
    if (bins != nullptr) {  // The other side is free until the sort starts.
      write.bin_count = limit_for(as_integers(unsorted), bins->count);
      write.fault = launch_zero<std::uint64_t>(caller, job_.sides[1].keys, sizeof *write.fault);
    }
    launch_pairing(caller, unsorted, write);
    launch(caller, survey_kernel{keys(), write.fault, reinterpret_cast<key_survey*>(result.data())},
           1);
    side_ = job_.launch(caller);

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

  radix_sort job_;
  std::array<std::optional<buffer>, 2> memory_;
  int side_ = 0;
  bool is_scattered_ = false;
};

/// The frame of a sort. It gives `targets` the keys' length, calls `use(frame, written, pairs)`
/// unless that is zero, and writes the bins' offsets.
template <class Use>
void run_sort(const char* operation, list<target> targets, const sort_keys& keys,
              const sort_bins* bins, bool surveys, Use use) {
  const profiler_range named(operation);
  const list<const range> inputs(&keys, 1);
  std::vector<target> all(targets.begin(), targets.end());
  if (bins != nullptr) {
    require_representable(operation, bins->count, bins->offsets.element_bytes);
    require_can_count(operation, bins->offsets, keys.size + 1);
    all.push_back(bins->offsets);
  }
  const list<target> rows(all.data(), targets.size());
  const list<target> offsets(rows.end(), all.size() - rows.size());
  require_disjoint(operation, all, {}, overlap::none);
  require_disjoint(operation, offsets, inputs, overlap::none);

  const call_frame frame(operation, targets[0].where.stream, all, inputs);
  require_no_capture(frame.caller(), "borrow memory for its keys");
  if (surveys) {
    frame.require_can_wait();
  }
  target_sizing row_sizing(operation, rows, keys.size);
  target_sizing offset_sizing(operation, offsets, bins != nullptr ? bins->count + 1 : 0);
  frame.run([&] {
    std::optional<sorted_pairs> pairs;
    if (keys.size > 0) {
      use(frame, rows, pairs.emplace(frame, rows[0], keys, bins, surveys));
    }
    for (const target& starts : offsets) {
      launch_map<1>(frame.caller(), starts.size,
                    bin_search{pairs ? pairs->keys() : position_list{}},
                    position_writer::of(starts));
    }
  });
  row_sizing.commit();
  offset_sizing.commit();
}

}  // namespace

void argsort(position_target order, const sort_keys& keys, const sort_bins* bins, bool is_checked) {
  constexpr const char* operation = "argsort_from";
  require_can_count(operation, order, keys.size);
  require_disjoint(operation, {&order, 1}, {&keys, 1}, overlap::none);
  run_sort(operation, {&order, 1}, keys, bins, is_checked,
           [](const call_frame& frame, list<target> written, const sorted_pairs& pairs) {
             launch_map(frame.caller(), written[0].size, pairs.order(),
                        position_writer::of(written[0]));
           });
}

void sort_rows(list<target> columns, const sort_keys& keys, const sort_bins* bins,
               const order_options& options) {
  constexpr const char* operation = "sort_by";
  require_equal_sizes(operation, std::array<range, 2>{columns[0], keys});
  run_sort(operation, columns, keys, bins, options.is_checked,
           [&](const call_frame& frame, list<target> written, const sorted_pairs& pairs) {
             order_options found = options;
             found.is_scattered = options.is_scattered || pairs.is_scattered();
             permute_rows(frame, written, pairs.order(), found);
           });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
