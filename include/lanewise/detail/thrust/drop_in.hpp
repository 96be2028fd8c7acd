// The choice between lanewise's kernels and Thrust, which is the same for every drop-in.
//
// An `Algorithm` derives from `algorithm`, and has these static members:
//
//   auto by_thrust([policy,] arguments...)   Thrust's own call
//   bool takes<Arguments...>()               whether our kernels can take those types, in this file
//   auto run(policy, arguments...)           the call on our kernels
//   auto gains(policy, arguments...)         optional: whether that beats Thrust on a GPU. Where it
//                                            returns `always`, Thrust's kernels are not compiled.
#pragma once

#include <thrust/iterator/iterator_traits.h>

#include <cstddef>
#include <functional>
#include <lanewise/detail/backend/thrust_system.hpp>
#include <lanewise/detail/thrust/iterator_columns.hpp>
#include <type_traits>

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
using value_of = std::remove_cv_t<typename value_traits<Iterator>::value_type>;

template <class Iterator>
using system_of = typename thrust::iterator_system<Iterator>::type;

/// Thrust passes a policy as a const base, and uses it as the mutable derived class.
template <class Policy>
using policy_base = thrust::detail::execution_policy_base<Policy>;

template <class Policy>
std::true_type derives_from_policy(const policy_base<Policy>*);
std::false_type derives_from_policy(...);

template <class Argument>
constexpr bool is_policy = decltype(derives_from_policy(std::declval<Argument*>()))::value;

/// Whether an argument leaves a call with no policy to the device: any but an iterator of another
/// system does.
template <class Argument, class = void>
inline constexpr bool suits_device = true;
template <class Iterator>
inline constexpr bool suits_device<
    Iterator, std::void_t<typename std::iterator_traits<Iterator>::iterator_category>> =
    is_device_policy<system_of<Iterator>> ||
    std::is_same_v<system_of<Iterator>, thrust::any_system_tag>;

template <class Policy, class = void>
inline constexpr bool has_allocator = false;
template <class Policy>
inline constexpr bool
    has_allocator<Policy, std::void_t<decltype(std::declval<Policy&>().get_allocator())>> = true;

/// Our kernels know these by their types. Thrust's would have to call them, and cannot.
template <class Argument>
inline constexpr bool is_host_only = false;
template <class T>
inline constexpr bool is_host_only<std::less<T>> = true;
template <class T>
inline constexpr bool is_host_only<std::greater<T>> = true;
template <class T>
inline constexpr bool is_host_only<std::logical_not<T>> = true;

using always = std::true_type;

struct algorithm {
  /// Otherwise only the first range says where a call with no policy runs.
  static constexpr bool has_several_ranges = false;

  template <class... Arguments>
  static always gains(const Arguments&... /*all*/) {
    return {};
  }
};

template <class Algorithm, class... Arguments>
constexpr bool can_take = Algorithm::template takes<Arguments...>();

template <class Algorithm>
struct drop_in {
  LANEWISE_CALLS_EITHER_SIDE
  template <class Policy, class... Arguments>
  LANEWISE_HOST_DEVICE auto operator()(const policy_base<Policy>& policy,
                                       Arguments... arguments) const {
    // NOLINTNEXTLINE(bugprone-branch-clone): only a call on the device has its types checked.
    if constexpr (!is_device_policy<Policy>) {
      return Algorithm::by_thrust(policy, arguments...);
    } else if constexpr (!can_take<Algorithm, Arguments...>) {
      return Algorithm::by_thrust(policy, arguments...);
    } else {
      if constexpr (may_be_in_kernel<Policy>) {
        if (in_kernel) {
          return Algorithm::by_thrust(thrust::seq, arguments...);
        }
      }
      return from_host(const_cast<Policy&>(static_cast<const Policy&>(policy)), arguments...);
    }
  }

  template <class First, class... Rest, std::enable_if_t<!is_policy<First>, int> = 0>
  auto operator()(First first, Rest... rest) const {
    if constexpr (suits_device<First> &&
                  (!Algorithm::has_several_ranges || (suits_device<Rest> && ...))) {
      return (*this)(thrust::device_system_tag(), first, rest...);
    } else {
      return Algorithm::by_thrust(first, rest...);
    }
  }

 private:
  /// It throws what Thrust would have, since that is what the program catches.
  template <class Policy, class... Arguments>
  static auto from_host(Policy& policy, Arguments&... arguments) {
    constexpr bool has_choice =
        has_thrusts_kernels<Policy> && !(is_host_only<Arguments> || ...) &&
        !std::is_same_v<decltype(Algorithm::gains(policy, arguments...)), always>;
    try {
      if constexpr (has_choice) {
        if (!Algorithm::gains(policy, arguments...)) {
          return Algorithm::by_thrust(policy, arguments...);
        }
      }
      return Algorithm::run(policy, arguments...);
    } catch (const cuda_error& error) {
      throw_as_thrust(error);
    }
  }
};

/// The columns beneath `size` elements of a plain iterator, on the policy's stream.
template <class Policy, class Iterator>
auto columns_of(Policy& policy, const Iterator& first, std::size_t size) {
  return iterator_columns<Iterator>::ranges(first, size, stream_of(policy));
}

/// Stands for a range that a kernel reads through its iterator.
template <class Policy>
range indices_below(Policy& policy, std::size_t size) {
  return {nullptr, size, 0, {stream_of(policy)}};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
