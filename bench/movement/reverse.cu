// Reverse, in place and out of place, beside Thrust, CUB and a plain copy.
#include <thrust/execution_policy.h>
#include <thrust/reverse.h>

#include <utility>

#include "support/peers.hpp"
#include "support/sweep.hpp"

namespace bench {
namespace {

constexpr bool is_swept(std::size_t bytes) {
  return bytes == 1 || bytes == 3 || bytes == 4 || bytes == 8 || bytes == 16 || bytes == 24;
}

struct placement {
  std::string name;
  std::size_t target_offset;  // In bytes.
  std::size_t source_offset;
  bool odd_length;
  double copy_goal;
  sizes reach;
};

template <class T>
trial reverse_trial(const placement& where, bool in_place, std::size_t most) {
  const std::size_t size = where.odd_length ? (most - 1) | 1 : most;
  std::byte* const to = arena(1, where.target_offset);
  std::byte* const from = in_place ? to : arena(0, where.source_offset);
  const auto target = span_at<T>(to, size);
  const auto source = span_at<T>(from, size);
  const checker check = reverses(to, from, {sizeof(T), size});
  const auto peer = [=] {
    if (in_place) {
      thrust::reverse(thrust::cuda::par_nosync, target.begin(), target.end());
    } else {
      thrust::reverse_copy(thrust::cuda::par_nosync, source.begin(), source.end(), target.begin());
    }
  };
  trial job{2 * size * sizeof(T),
            {"lanewise", [=] { target.reverse_from(source); }, check},
            {plain_copy(size * sizeof(T), where.copy_goal), {"thrust", peer, check, peer_goal}}};
  if constexpr (is_swept(sizeof(T))) {
    if (!in_place) {
      job.others.push_back(cub_transform(check, target, unchanged{},
                                         thrust::make_reverse_iterator(source.data() + size)));
    }
  }
  return job;
}

template <class T>
void add_both(const placement& where) {
  for (const bool in_place : {true, false}) {
    const std::string operation = in_place ? "reverse_in_place/" : "reverse_from/";
    add_sizes({operation + std::to_string(sizeof(T)) + "B/" + where.name, sizeof(T), where.reach},
              [=](std::size_t size) { return reverse_trial<T>(where, in_place, size); });
  }
}

/// An odd length, with the target `target` elements in and the source `source`.
template <std::size_t Bytes>
void add_odd(std::size_t target = 1, std::size_t source = 2) {
  add_both<element<Bytes>>({"odd+" + std::to_string(target) + "+" + std::to_string(source),
                            target * Bytes, source * Bytes, true, 0.95,
                            all_sizes_if(is_swept(Bytes) && target == 1)});
}

template <std::size_t... Sizes>
void add_odd_sizes(std::index_sequence<Sizes...> /*from zero*/) {
  (add_odd<Sizes + 1>(), ...);
}

template <std::size_t Bytes>
void add_power_of_two() {
  add_both<element<Bytes>>({"aligned", 0, 0, false, 0.98, all_sizes_if(is_swept(Bytes))});
  add_odd<Bytes>(0, 0);
  add_odd<Bytes>(7, 29);
  if constexpr (Bytes > 1) {  // A struct of bytes, off its size's alignment.
    add_both<element<Bytes, 1>>({"unaligned", 1, 6, true, 0.95, sizes::one});
  }
}

}  // namespace

void add_reverse_cases() {
  add_power_of_two<1>();
  add_power_of_two<2>();
  add_power_of_two<4>();
  add_power_of_two<8>();
  add_power_of_two<16>();
  add_odd_sizes(std::make_index_sequence<64>{});
  add_odd<100>();
  add_odd<171>();
  add_odd<200>();
  add_odd<259>();
  add_odd<333>();
  add_odd<1000>();
}

}  // namespace bench
