// What the drop-ins for Thrust's algorithms share. Each uses lanewise's kernels where the policy
// and the iterators allow, and a fallback where they do not.
#pragma once

#include <thrust/iterator/iterator_traits.h>

#include <lanewise/detail/backend/thrust_system.hpp>
#include <lanewise/detail/thrust/iterator_columns.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

#if THRUST_MAJOR_VERSION < 3
template <class Iterator>
using value_traits = thrust::iterator_traits<Iterator>;
#else
template <class Iterator>
using value_traits = cuda::std::iterator_traits<Iterator>;
#endif

template <class Iterator>
using value_of = typename value_traits<Iterator>::value_type;

template <class Iterator>
using system_of = typename thrust::iterator_system<Iterator>::type;

/// Thrust passes a policy as a const base, and uses it as the mutable derived class.
template <class Policy>
using policy_base = thrust::detail::execution_policy_base<Policy>;

template <class Policy>
Policy& derived(const policy_base<Policy>& policy) {
  return const_cast<Policy&>(static_cast<const Policy&>(policy));
}

/// Calls `work`, and throws what Thrust would have, since that is what the program catches.
template <class Work>
void with_thrust_errors(Work work) {
  try {
    work();
  } catch (const cuda_error& error) {
    throw_as_thrust(error);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
