// The drop-ins beside the Thrust calls that they replace, from one element to 1 GiB, and beside the
// containers' members.
#include <lanewise/thrust.hpp>
#include <tuple>

#include "support/sums.hpp"

namespace bench {
namespace {

constexpr double grace_seconds = 0.5e-6;

/// `call(algorithm)` is the same line with lanewise's word and with Thrust's.
template <class Call, class Ours, class Thrusts>
trial both_words(std::size_t bytes, Call call, Ours ours, Thrusts thrusts, const checker& check,
                 const std::function<void()>& member) {
  trial job{bytes,
            {"lanewise", [=] { call(ours); }, check},
            {{"thrust", [=] { call(thrusts); }, check, peer_goal, grace_seconds}}};
  if (bytes >= gibibyte && member) {
    job.others.push_back(yardstick({"member", member, check, peer_goal}));
  }
  return job;
}

/// Checks a reverse of two columns of floats, the second of which starts half-way.
checker reverses_halves(std::byte* destination, std::byte* source, std::size_t size) {
  const std::size_t offset = size * sizeof(float);
  const checker first = reverses(destination, source, {sizeof(float), size});
  const checker second = reverses(destination + offset, source + offset, {sizeof(float), size, 99});
  return [=](const std::function<void()>& run) { return first(run) && second(run); };
}

template <class Range, class Policy>
trial reverse_trial(Policy policy, Range target, Range source, bool in_place, std::size_t bytes,
                    const checker& check) {
  const auto member = [=] {
    target.reverse_from(source);
    if (std::is_same_v<const Policy, decltype(thrust::cuda::par)>) {  // As the drop-in then does.
      target.synchronize();
    }
  };
  if (in_place) {
    return both_words(
        2 * bytes, [=](auto reverse) { reverse(policy, target.begin(), target.end()); },
        lanewise::reverse, [](auto... arguments) { thrust::reverse(arguments...); }, check, member);
  }
  return both_words(
      2 * bytes, [=](auto copy) { copy(policy, source.begin(), source.end(), target.begin()); },
      lanewise::reverse_copy, [](auto... arguments) { thrust::reverse_copy(arguments...); }, check,
      member);
}

template <class T, class Policy>
trial column_trial(Policy policy, std::size_t size, bool in_place) {
  std::byte* const from = arena(in_place ? 1 : 0);
  return reverse_trial(policy, span_at<T>(arena(1), size), span_at<T>(from, size), in_place,
                       size * sizeof(T), reverses(arena(1), from, {sizeof(T), size}));
}

template <class Policy>
trial zip_trial(Policy policy, std::size_t size, bool in_place) {
  const auto halves = [=](std::byte* address) {
    return lanewise::soa_span(span_at<float>(address, size),
                              span_at<float>(address + size * sizeof(float), size));
  };
  std::byte* const from = arena(in_place ? 1 : 0);
  return reverse_trial(policy, halves(arena(1)), halves(from), in_place, 2 * size * sizeof(float),
                       reverses_halves(arena(1), from, size));
}

template <class Policy>
trial reduce_trial(Policy policy, std::size_t size) {
  const auto numbers = span_at<float>(arena(0), size);
  const auto total = std::make_shared<float>();
  return both_words(
      size * sizeof(float),
      [=](auto reduce) { *total = reduce(policy, numbers.begin(), numbers.end()); },
      lanewise::reduce, [](auto... arguments) { return thrust::reduce(arguments...); },
      sums<float>(numbers, [=] { return std::exchange(*total, -1.0F); }),
      [=] { *total = numbers.reduce(); });
}

/// Adds cases from one element up to 1 GiB.
template <class Make>
void add_lengths(const std::string& name, std::size_t element_bytes, Make make) {
  const std::size_t largest = gibibyte / element_bytes;
  for (const std::size_t size : {1, 2, 33, 1 << 10, 1 << 13, 1 << 16, 1 << 18, 1 << 19, 1 << 20,
                                 1 << 21, 1 << 22, 1 << 24, static_cast<int>(largest)}) {
    add_case("drop_in/" + name + "/" + std::to_string(size),
             size * element_bytes > (64 << 20) ? event_time : time_per_call,
             [=] { return make(size); });
  }
}

template <class Policy>
void add_reverses(const std::string& policy_name, Policy policy) {
  for (const bool in_place : {true, false}) {
    const std::string name = (in_place ? "reverse/" : "reverse_copy/") + policy_name;
    add_lengths(name + "/4B", 4,
                [=](std::size_t n) { return column_trial<float>(policy, n, in_place); });
    add_lengths(name + "/8B", 8,
                [=](std::size_t n) { return column_trial<double>(policy, n, in_place); });
    add_lengths(name + "/16B", 16,
                [=](std::size_t n) { return column_trial<float4>(policy, n, in_place); });
    add_lengths(name + "/zip", 8, [=](std::size_t n) { return zip_trial(policy, n, in_place); });
  }
}

}  // namespace

void add_drop_in_cases() {
  add_reverses("par", thrust::cuda::par);
  add_reverses("nosync", thrust::cuda::par_nosync);
  add_lengths("reduce/par", 4, [](std::size_t n) { return reduce_trial(thrust::cuda::par, n); });
  add_lengths("reduce/pool", 4,
              [](std::size_t n) { return reduce_trial(lanewise::exec_policy(), n); });
}

}  // namespace bench
