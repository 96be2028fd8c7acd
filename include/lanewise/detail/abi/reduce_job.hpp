// A reduction with its types erased, and the frame that brings its result to the host.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class reduce_scratch;

/// What a reduction's kernel writes.
struct reduce_memory {
  void* partials;      ///< Room for the blocks' totals.
  unsigned* counters;  ///< They are zero, and each launch must leave them so.
  void* result;
};

struct reduce_job {
  list<const range> inputs;  ///< Of one length, never zero.
  void* result;
  reduce_scratch* scratch;

  /// For a launch of `block_count` blocks with `bytes_per_block` of partial totals each. A single
  /// block needs no scratch, and gets none.
  [[nodiscard]] reduce_memory memory(std::size_t block_count, std::size_t bytes_per_block) const;

  /// The job of one input, where each has `part_bytes` of the result.
  [[nodiscard]] reduce_job only(std::size_t input, std::size_t part_bytes) const noexcept {
    return {{&inputs[input], 1}, static_cast<std::byte*>(result) + input * part_bytes, scratch};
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

/// Where several reductions make one result, only the first counts `init`.
enum class init_use : unsigned char { counted, left_out };

}  // namespace detail
LANEWISE_END_NAMESPACE
