// Reductions with their types erased, as the compiled library takes them.
#pragma once

#include <cstddef>
#include <lanewise/detail/range.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The memory that one launch works on.
struct reduce_job {
  const void* data;
  std::size_t size;    ///< Never zero.
  void* partials;      ///< `scratch_partial_bytes` of scratch.
  unsigned* arrivals;  ///< Zero, and left so.
  void* result;
};

/// A reduction of one column. The library finds the scratch and orders the streams around `launch`.
struct reduction {
  range input;
  void* value;  ///< `init` on the way in, and the result on the way out.
  std::size_t value_bytes;
  std::size_t value_alignment;
  bool is_one_store;  ///< Whether the kernel writes the whole result with one instruction.
  const void* context;
  void (*launch)(const void* context, const call& caller, const reduce_job& job);
};

enum class wait_for : unsigned char {
  results,  ///< Earlier work has finished, but CUDA may count the stream as busy a moment longer.
  stream
};

/// Runs all the reductions, then waits once.
void reduce_to_host(const char* operation, list<const reduction> reductions,
                    wait_for until = wait_for::results);
void reduce_to_device(target result, const reduction& job);

/// Defined in reduce_kernel.hpp, which only a compiler of kernels can read.
template <class Element, class Total, class Op>
void launch_reduce(const call& caller, const reduce_job& job, const Total& init, const Op& op);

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

}  // namespace detail
LANEWISE_END_NAMESPACE
