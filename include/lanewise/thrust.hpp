// Drop-ins for some of Thrust's algorithms, and a policy for the rest of Thrust.
//
// The drop-ins have Thrust's signatures, results and exceptions, run on the policy's stream, and
// wait where Thrust would. They are objects, since argument-dependent lookup would find functions
// beside Thrust's and make unqualified calls ambiguous.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/backend/thrust_system.hpp>
#include <lanewise/detail/thrust/extremes.hpp>
#include <lanewise/detail/thrust/fill.hpp>
#include <lanewise/detail/thrust/reduce.hpp>
#include <lanewise/detail/thrust/reverse.hpp>
#include <lanewise/detail/thrust/reverse_copy.hpp>
#include <lanewise/detail/thrust/select.hpp>
#include <lanewise/detail/thrust/sort_by_key.hpp>
#include <lanewise/memory_resource.hpp>
#include <lanewise/stream_ref.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

/// `sort_by_key([policy,] first, last, values[, compare])`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::sort_by_key_algorithm<false>> sort_by_key{};

/// `stable_sort_by_key([policy,] first, last, values[, compare])`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::sort_by_key_algorithm<true>> stable_sort_by_key{};

/// `fill([policy,] first, last, value)`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::fill_algorithm> fill{};

/// `fill_n([policy,] first, count, value)`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::fill_n_algorithm> fill_n{};

/// `reduce([policy,] first, last[, init[, op]])`. As in Thrust, and unlike the containers' member,
/// it adds up in the elements' own type if there is no `init`.
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::reduce_algorithm> reduce{};

/// `transform_reduce([policy,] first, last, function, init, op)`, in Thrust's order of arguments.
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::transform_reduce_algorithm> transform_reduce{};

/// `min_element([policy,] first, last[, compare])`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::extreme_algorithm<false>> min_element{};

/// `max_element([policy,] first, last[, compare])`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::extreme_algorithm<true>> max_element{};

/// `copy_if([policy,] first, last[, stencil], result, predicate)`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::copy_if_algorithm> copy_if{};

/// `remove_if([policy,] first, last[, stencil], predicate)`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::remove_if_algorithm> remove_if{};

/// `reverse([policy,] first, last)`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::reverse_algorithm> reverse{};

/// `reverse_copy([policy,] first, last, result)`
LANEWISE_GLOBAL_CONSTANT detail::drop_in<detail::reverse_copy_algorithm> reverse_copy{};

namespace detail {

/// Thrust's temporaries, from a memory resource and in stream order.
struct temporary_allocator {
  using value_type = char;

  memory_resource* resource;
  stream_ref stream;

  [[nodiscard]] char* allocate(std::size_t bytes) const {
    return static_cast<char*>(allocate_temporary(*resource, bytes, stream));
  }

  void deallocate(char* pointer, std::size_t bytes) const {
    deallocate_temporary(*resource, pointer, bytes, stream);
  }
};

using pooled_policy = decltype(nosync_policy(std::declval<temporary_allocator>(), {}));

}  // namespace detail

/// A Thrust policy that runs on a stream, takes its temporaries from the default resource, and
/// waits only where Thrust returns a value. During graph capture the temporaries are the graph's.
class exec_policy : public detail::pooled_policy {
 public:
  /// Runs on `where`.
  explicit exec_policy(stream_ref where = {})
      : detail::pooled_policy(detail::nosync_policy(
            detail::temporary_allocator{default_memory_resource(), where}, where)) {}

  /// Make a new policy instead: this one's temporaries are ordered on its own stream.
  void on(stream_ref where) const = delete;
};

LANEWISE_END_NAMESPACE
