// Reductions with their types erased, as the compiled library takes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class scratch_lease;

/// What a reduction's kernel writes.
struct reduce_memory {
  void* partials;      ///< Room for the blocks' totals.
  unsigned* counters;  ///< As in `scratch`.
  void* result;
};

struct reduce_job {
  list<const range> inputs;  ///< Of one length, never zero.
  void* result;
  scratch_lease* lease;

  /// For a launch of `block_count` blocks with `bytes_per_block` of partial totals each. A single
  /// block needs no scratch, and gets none.
  [[nodiscard]] reduce_memory memory(std::size_t block_count, std::size_t bytes_per_block) const;

  /// The job of other inputs, whose result lies `offset` bytes on.
  [[nodiscard]] reduce_job next(list<const range> others, std::size_t offset) const noexcept {
    return {others, static_cast<std::byte*>(result) + offset, lease};
  }

  /// The job of one input, where each has `part_bytes` of the result.
  [[nodiscard]] reduce_job only(std::size_t input, std::size_t part_bytes) const noexcept {
    return next({&inputs[input], 1}, input * part_bytes);
  }
};

/// The library finds the scratch and orders the streams around `launch`.
struct reduction {
  list<const range> inputs;
  void* value;  ///< The result for no rows on the way in, and the result on the way out.
  std::size_t value_bytes;
  /// If not zero, each such part of the result is written once, with one instruction.
  std::size_t part_bytes;
  callback<const call&, const reduce_job&> launch;
};

enum class wait_for : unsigned char {
  results,  ///< Earlier work has finished, but CUDA may count the stream as busy a moment longer.
  stream
};

void reduce_to_host(const char* operation, const reduction& job,
                    wait_for until = wait_for::results);
void reduce_to_device(target result, const reduction& job);

/// Where several reductions make one result, only the first counts `init`.
enum class init_use : unsigned char { counted, left_out };

/// Defined in kernels/reduce.hpp, which only a compiler of kernels can read.
template <class... Elements, class Total, class Op, class Transform>
void launch_reduce(const call& caller, const reduce_job& job, const Total& init, const Op& op,
                   const Transform& transform, init_use use);

// The kernels that are compiled into the library.

enum class scalar_kind : unsigned char {
  none,
  boolean,
  unsigned_integer,
  signed_integer,
  half,
  bfloat16,
  floating
};

struct scalar_type {
  scalar_kind kind;
  std::size_t bytes;
};

enum class operator_kind : unsigned char {
  none,
  plus,
  multiplies,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor
};

struct scalar_reduction {
  scalar_type element;
  scalar_type total;
  operator_kind op;
  const void* init;
};

void launch_integer_total(const call& caller, const reduce_job& job, const scalar_reduction& what);
void launch_floating_total(const call& caller, const reduce_job& job, const scalar_reduction& what);

/// Sums each input on its own, into 8 bytes of the result each.
void launch_column_sums(const call& caller, const reduce_job& job, list<const scalar_type> types);

/// The least and the greatest element, each in the low bytes of its number. Waits.
std::array<std::uint64_t, 2> find_extremes(const char* operation, const range& column,
                                           scalar_type type);

/// The index of the first least or greatest element. Waits.
std::size_t find_position(const char* operation, const range& column, scalar_type type,
                          bool of_greatest);

}  // namespace detail
LANEWISE_END_NAMESPACE
