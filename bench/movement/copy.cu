// Copy and fill, beside Thrust, CUB and the runtime's own copy.
#include <thrust/copy.h>
#include <thrust/fill.h>

#include "support/tables.hpp"

namespace bench {
namespace {

/// With an `offset`, the two sides start that many elements in, and twice as many.
template <class T>
trial copy_trial(std::size_t offset, std::size_t size) {
  std::byte* const to = arena(1, offset * sizeof(T));
  std::byte* const from = arena(0, 2 * offset * sizeof(T));
  const auto target = span_at<T>(to, size);
  const auto source = span_at<T>(from, size);
  const checker check = turns({{from, {sizeof(T), size}}}, {{to, {sizeof(T), size}}});
  const auto with_thrust = [=] {
    thrust::copy(thrust::cuda::par_nosync, source.begin(), source.end(), target.begin());
  };
  return {2 * size * sizeof(T),
          {"lanewise", [=] { target.copy_from(source); }, check},
          {plain_copy(size * sizeof(T), 0.98),
           {"thrust", with_thrust, check, peer_goal},
           cub_transform(check, target, unchanged{}, source.data())}};
}

template <class T>
trial fill_trial(std::size_t offset, std::size_t size) {
  std::byte* const to = arena(1, offset * sizeof(T));
  const auto target = span_at<T>(to, size);
  write(to, {sizeof(T), 1});
  const T value = target.get(0);
  const checker check = turns({}, {{to, {sizeof(T), size, 0, 0}}});
  const auto with_thrust = [=] {
    thrust::fill(thrust::cuda::par_nosync, target.begin(), target.end(), value);
  };
  return {size * sizeof(T),
          {"lanewise", [=] { target.fill(value); }, check},
          {plain_copy(size * sizeof(T) / 2, 0), {"thrust", with_thrust, check, peer_goal}}};
}

template <std::size_t Bytes>
void add_size() {
  using type = element<Bytes>;
  for (const std::size_t offset : {0, 1}) {
    const std::string name = std::to_string(Bytes) + (offset == 0 ? "B/aligned" : "B/+1");
    add_sizes({"copy_from/" + name, Bytes, all_sizes_if(Bytes != 12)},
              [=](std::size_t size) { return copy_trial<type>(offset, size); });
    add_sizes({"fill/" + name, Bytes, all_sizes_if(Bytes != 16)},
              [=](std::size_t size) { return fill_trial<type>(offset, size); });
  }
}

}  // namespace

void add_copy_cases() {
  add_size<1>();
  add_size<4>();
  add_size<12>();
  add_size<16>();
}

}  // namespace bench
