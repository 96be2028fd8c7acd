#include <array>
#include <climits>
#include <cstdint>
#include <lanewise/detail/kernels/reductions/reduce.hpp>
#include <stdexcept>
#include <string>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "core/position_checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// What a search gives if it finds nothing.
constexpr std::uint64_t nowhere = UINT64_MAX;

/// A `Fold` to the least row that is wrong: of one column, whose position is `limit` or more as an
/// unsigned number; of two, where the second is less than the first.
struct first_fault {
  using total = std::uint64_t;
  static constexpr bool is_light = true;
  static constexpr bool is_order_free = true;
  static constexpr std::size_t max_blocks = tuning::search_max_blocks;

  std::uint64_t limit;

  [[nodiscard]] LANEWISE_DEVICE int map(int place, std::uint64_t position) const {
    return position >= limit ? place : INT_MAX;
  }

  [[nodiscard]] static LANEWISE_DEVICE int map(int place, std::uint64_t earlier,
                                               std::uint64_t later) {
    return later < earlier ? place : INT_MAX;
  }

  [[nodiscard]] static LANEWISE_DEVICE total widen(int place, std::size_t first) {
    return place == INT_MAX ? nowhere : first + place;
  }

  template <class T>
  LANEWISE_DEVICE T operator()(T a, T b) const {
    return lesser(a, b);
  }

  static LANEWISE_DEVICE void store(void* result, total first) {
    *static_cast<total*>(result) = first;
  }
};

template <class Position>
void launch_search_of(const call& caller, const reduce_job& job, std::uint64_t limit) {
  if (job.inputs.size() == 1) {
    launch_fold<Position>(caller, job, first_fault{limit});
  } else {
    launch_fold<Position, Position>(caller, job, first_fault{limit});
  }
}

void launch_search(const call& caller, const reduce_job& job, std::uint64_t limit = 0) {
  const bool is_wide = job.inputs[0].element_bytes == sizeof(std::uint64_t);
  (is_wide ? launch_search_of<std::uint64_t> : launch_search_of<std::uint32_t>)(caller, job, limit);
}

void require_can_wait(const char* operation, list<const target> targets, list<const range> inputs) {
  call_frame(operation, targets[0].where.stream, targets, inputs).require_can_wait();
}

}  // namespace

std::uint64_t limit_for(const positions& list, std::uint64_t limit) {
  return list.is_signed ? lesser(limit, std::uint64_t{1} << (8 * list.element_bytes - 1)) : limit;
}

std::string value_at(const char* operation, const positions& list, std::size_t position) {
  std::uint64_t bits = 0;
  const device_scope scope(operation, list.where);
  transfer({operation, list.where.stream}, &bits, list.part(position, 1).data, list.element_bytes);
  const std::uint64_t sign = std::uint64_t{1} << (8 * list.element_bytes - 1);
  return list.is_signed ? std::to_string(static_cast<std::int64_t>((bits ^ sign) - sign))
                        : std::to_string(bits);
}

void require_indices(const char* operation, list<const target> targets, list<const range> inputs,
                     const positions& indices, std::size_t size) {
  if (!indices.is_checked) {
    return;
  }
  require_can_wait(operation, targets, inputs);
  std::uint64_t bad = nowhere;
  const auto launch = [&](const call& caller, const reduce_job& job) {
    launch_search(caller, job, limit_for(indices, size));
  };
  reduce_to_host(operation, {{&indices, 1}, &bad, sizeof bad, sizeof bad, launch});
  if (bad != nowhere) {
    fail<std::out_of_range>(operation, "the index ", value_at(operation, indices, bad),
                            " at position ", bad, " does not lie within ", size, " elements");
  }
}

void require_offsets(const char* operation, list<const target> targets, const positions& offsets) {
  if (!offsets.is_checked) {
    return;
  }
  require_can_wait(operation, targets, {&offsets, 1});
  const std::size_t size = targets[0].size;
  const std::size_t segment_count = offsets.size > 0 ? offsets.size - 1 : 0;
  std::array<std::uint64_t, 2> found{nowhere, nowhere};
  const auto launch = [&](const call& caller, const reduce_job& job) {
    launch_search(caller, job, limit_for(offsets, size + 1));
    if (segment_count > 0) {
      const std::array neighbours{offsets.part(0, segment_count), offsets.part(1, segment_count)};
      launch_search(caller, job.next(neighbours, sizeof found[0]));
    }
  };
  reduce_to_host(operation, {{&offsets, 1},
                             found.data(),
                             sizeof found[0] * (segment_count > 0 ? 2 : 1),
                             sizeof found[0],
                             launch});

  const auto [beyond, before_fall] = found;
  if (before_fall != nowhere && before_fall + 1 < beyond) {
    fail<std::invalid_argument>(operation, "the offset ",
                                value_at(operation, offsets, before_fall + 1), " at position ",
                                before_fall + 1, " is less than the one before, ",
                                value_at(operation, offsets, before_fall));
  }
  if (beyond != nowhere) {
    fail<std::invalid_argument>(operation, "the offset ", value_at(operation, offsets, beyond),
                                " at position ", beyond, " is not from 0 to the size, ", size);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
