#include <array>
#include <climits>
#include <cstdint>
#include <lanewise/detail/kernels/reductions/reduce.hpp>
#include <lanewise/detail/types/type_list.hpp>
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

/// A `Fold` to the least row whose position is `limit` or more as an unsigned number. Of two
/// columns, that is the second one's, which must not be less than the first either.
struct first_fault {
  using total = std::uint64_t;
  static constexpr bool is_light = true;
  static constexpr bool is_order_free = true;
  static constexpr std::size_t max_blocks = tuning::search_max_blocks;

  std::uint64_t limit;

  [[nodiscard]] LANEWISE_DEVICE_INLINE int map(int place, std::uint64_t position) const {
    return position >= limit ? place : INT_MAX;
  }

  [[nodiscard]] LANEWISE_DEVICE_INLINE int map(int place, std::uint64_t earlier,
                                               std::uint64_t later) const {
    return later < earlier ? place : map(place, later);
  }

  [[nodiscard]] static LANEWISE_DEVICE_INLINE total widen(int place, std::size_t first) {
    return place == INT_MAX ? nowhere : first + place;
  }

  template <class T>
  LANEWISE_DEVICE_INLINE T operator()(T a, T b) const {
    return lesser(a, b);
  }

  static LANEWISE_DEVICE_INLINE void store(void* result, total first) {
    *static_cast<total*>(result) = first;
  }
};

/// The first wrong row of one or two columns of `Position`s. Waits.
template <class... Positions>
std::uint64_t find_fault(const char* operation, list<const range> columns, std::uint64_t limit) {
  const auto launch = [&](const call& caller, const reduce_job& job) {
    launch_fold<Positions...>(caller, job, first_fault{limit});
  };
  std::uint64_t bad = nowhere;
  reduce_to_host(operation, {columns, &bad, sizeof bad, sizeof bad, launch});
  return bad;
}

void require_can_wait(const char* operation, list<const target> targets, list<const range> inputs) {
  call_frame(operation, targets[0].where.stream, targets, inputs).require_can_wait();
}

}  // namespace

std::uint64_t limit_for(const positions& list, std::uint64_t limit) {
  return list.is_signed ? lesser(limit, std::uint64_t{1} << (8 * list.element_bytes - 1)) : limit;
}

std::uint64_t bits_at(const char* operation, const range& list, std::size_t position) {
  std::uint64_t bits = 0;
  const device_scope scope(operation, list.where);
  transfer({operation, list.where.stream}, &bits, list.part(position, 1).data, list.element_bytes);
  return bits;
}

std::string value_at(const char* operation, const positions& list, std::size_t position) {
  const std::uint64_t bits = bits_at(operation, list, position);
  const std::uint64_t sign = std::uint64_t{1} << (8 * list.element_bytes - 1);
  return list.is_signed ? std::to_string(static_cast<std::int64_t>((bits ^ sign) - sign))
                        : std::to_string(bits);
}

void require_can_count(const char* operation, const position_target& column, std::size_t end) {
  const std::uint64_t greatest =
      UINT64_MAX >> (64 - 8 * column.element_bytes + (column.is_signed ? 1 : 0));
  if (end > 0 && end - 1 > greatest) {
    fail<std::length_error>(operation, "the position ", end - 1, " does not fit the target's ",
                            column.is_signed ? "signed" : "unsigned", " integers of ",
                            8 * column.element_bytes, " bits");
  }
}

std::uint64_t first_outside(const char* operation, const positions& list, std::size_t size) {
  std::uint64_t bad = nowhere;
  with_type_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
      list.element_bytes, [&](auto position) {
        bad = find_fault<decltype(position)>(operation, {&list, 1}, limit_for(list, size));
      });
  return bad;
}

void require_indices(const char* operation, list<const target> targets, list<const range> inputs,
                     const positions& indices, std::size_t size) {
  if (!indices.is_checked) {
    return;
  }
  require_can_wait(operation, targets, inputs);
  const std::uint64_t bad = first_outside(operation, indices, size);
  if (bad != nowhere) {
    fail<std::out_of_range>(operation, "the index ", value_at(operation, indices, bad),
                            " at position ", bad, " does not lie within ", size, " elements");
  }
}

void require_offsets(const char* operation, list<const target> targets, list<const range> inputs,
                     const positions& offsets, std::size_t size) {
  if (!offsets.is_checked) {
    return;
  }
  require_can_wait(operation, targets, inputs);
  const std::uint64_t limit = limit_for(offsets, size + 1);
  const std::size_t later = offsets.size > 1 ? 1 : 0;  // One offset alone is its own neighbour.
  const std::array neighbours{offsets.part(0, offsets.size - later),
                              offsets.part(later, offsets.size - later)};
  const std::uint64_t before =
      offsets.element_bytes == sizeof(std::uint64_t)
          ? find_fault<std::uint64_t, std::uint64_t>(operation, neighbours, limit)
          : find_fault<std::uint32_t, std::uint32_t>(operation, neighbours, limit);
  if (before == nowhere) {
    return;
  }
  for (const std::uint64_t position : {before, before + later}) {
    if (bits_at(operation, offsets, position) >= limit) {
      fail<std::invalid_argument>(operation, "the offset ", value_at(operation, offsets, position),
                                  " at position ", position, " is not from 0 to the size, ", size);
    }
  }
  fail<std::invalid_argument>(operation, "the offset ", value_at(operation, offsets, before + 1),
                              " at position ", before + 1, " is less than the one before, ",
                              value_at(operation, offsets, before));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
