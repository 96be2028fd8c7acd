// Copies, fills, reverses, fields and users' functions on the CPU.
#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/reverse.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cstdint>

#include "host/host.hpp"

namespace bench {
namespace {

/// The peers move a number faster than a struct.
template <std::size_t Bytes>
using item =
    std::conditional_t<(Bytes > 8 || Bytes == 3), element<Bytes>, lanewise::detail::piece<Bytes>>;

template <class T>
std::size_t odd_size() {
  return array_bytes() / sizeof(T) | 1;
}

template <class T>
trial copy_trial() {
  arrays on;
  const auto from = on.input<T>(odd_size<T>(), 1);
  const auto to = on.output<T>(odd_size<T>());
  return on.race(
      2 * array_bytes(),
      {[=] { to.copy_from(from); }, [=] { std::copy_n(from.data(), from.size(), to.data()); },
       [=] { thrust::copy_n(thrust::device, from.data(), from.size(), to.data()); }});
}

template <class T>
trial fill_trial() {
  arrays on;
  const T value = on.input<T>(1)[0];
  const auto to = on.output<T>(odd_size<T>(), 1);
  return on.race(array_bytes(),
                 {[=] { to.fill(value); }, [=] { std::fill_n(to.data(), to.size(), T(value)); },
                  [=] { thrust::fill_n(thrust::device, to.data(), to.size(), value); }});
}

template <class T>
trial reverse_in_place_trial() {
  arrays on;
  const auto all = on.output<T>(odd_size<T>(), 1);
  T* const end = all.data() + all.size();
  return on.race(2 * array_bytes(),
                 {[=] { all.reverse_in_place(); }, [=] { std::reverse(all.data(), end); },
                  [=] { thrust::reverse(thrust::device, all.data(), end); }});
}

template <class T>
trial reverse_from_trial() {
  arrays on;
  const auto from = on.input<T>(odd_size<T>(), 1);
  const auto to = on.output<T>(odd_size<T>());
  T* const end = from.data() + from.size();
  return on.race(
      2 * array_bytes(),
      {[=] { to.reverse_from(from); }, [=] { std::reverse_copy(from.data(), end, to.data()); },
       [=] { thrust::reverse_copy(thrust::device, from.data(), end, to.data()); }});
}

template <class T>
trial reverse_rows_trial(std::size_t width) {
  arrays on;
  const std::size_t count = odd_size<T>() / width;
  const auto all = on.output<T>(count * width);
  return on.race(2 * array_bytes(), beside_loops([=] { all.reverse_rows_in_place(width); }, count,
                                                 [=, first = all.data()](std::size_t i) {
                                                   std::reverse(first + i * width,
                                                                first + (i + 1) * width);
                                                 }));
}

template <class T>
trial reverse_segments_trial(std::size_t mean) {
  arrays on;
  const auto all = on.output<T>(odd_size<T>());
  const auto offsets = random_offsets(on, all.size(), mean);
  return on.race(2 * array_bytes(),
                 beside_loops([=] { all.reverse_segments_in_place(offsets, lanewise::unchecked); },
                              offsets.size() - 1,
                              [first = all.data(), starts = offsets.data()](std::size_t i) {
                                std::reverse(first + starts[i], first + starts[i + 1]);
                              }));
}

trial field_trial(bool writes) {
  struct point {
    std::uint32_t x, y, z, w;
  };
  arrays on;
  const auto points = on.output<point>(odd_size<point>());
  const auto column = on.output<std::uint32_t>(points.size());
  const auto field = points.field(&point::y);
  return on.race(2 * column.size() * sizeof(std::uint32_t),
                 writes ? beside_loops([=] { field.copy_from(column); }, points.size(),
                                       [=](std::size_t i) { points[i].y = column[i]; })
                        : beside_loops([=] { field.copy_to(column); }, points.size(),
                                       [=](std::size_t i) { column[i] = points[i].y; }));
}

trial gather_trial(bool is_random) {
  arrays on;
  const auto from = on.input<std::uint64_t>(array_bytes() / 8);
  const auto to = on.output<std::uint64_t>(from.size());
  const auto order =
      is_random ? random_order(on, from.size()) : on.input_of<int>(from.size(), [](std::size_t i) {
        return i ^ (random_bits(i / 64) % 64);
      });
  int* const end = order.data() + order.size();
  return on.race(
      2 * array_bytes(),
      {[=] { to.gather_from(from, order, lanewise::unchecked); },
       plain_loop(to.size(), [=](std::size_t i) { to[i] = from[order[i]]; }),
       [=] { thrust::gather(thrust::device, order.data(), end, from.data(), to.data()); }});
}

trial transform_trial() {
  arrays on;
  const auto a = on.input_of<float>(odd_size<float>(), small_number);
  const auto b = on.input_of<float>(a.size(), [](std::size_t i) { return random_bits(i) >> 50; });
  const auto sums = on.output<float>(a.size());
  float* const end = a.data() + a.size();
  return on.race(3 * array_bytes(),
                 {[=] { sums.transform_from(std::plus<>{}, a, b); },
                  [=] { std::transform(a.data(), end, b.data(), sums.data(), std::plus<>{}); },
                  [=] {
                    thrust::transform(thrust::device, a.data(), end, b.data(), sums.data(),
                                      std::plus<>{});
                  }});
}

trial for_each_trial() {
  arrays on;
  const auto all = on.output<std::uint32_t>(odd_size<std::uint32_t>());
  const auto step = [](std::uint32_t& number) { number += number >> 3; };
  return on.race(
      2 * array_bytes(),
      {[=] { all.for_each(step); }, [=] { std::for_each_n(all.data(), all.size(), step); },
       [=] { thrust::for_each_n(thrust::device, all.data(), all.size(), step); }});
}

trial generate_trial() {
  arrays on;
  const auto all = on.output<std::uint32_t>(odd_size<std::uint32_t>());
  const auto triple = [](std::size_t i) { return static_cast<std::uint32_t>(3 * i); };
  return on.race(
      array_bytes(),
      {[=] { all.generate(triple); },
       plain_loop(all.size(), [=](std::size_t i) { all[i] = triple(i); }),
       [=] { thrust::tabulate(thrust::device, all.data(), all.data() + all.size(), triple); }});
}

template <std::size_t... Bytes>
void add_for_sizes() {
  const auto add = [](const std::string& size, auto one) {
    using type = decltype(one);
    add_host_case("fill/" + size, fill_trial<type>);
    add_host_case("reverse_in_place/" + size, reverse_in_place_trial<type>);
    add_host_case("reverse_from/" + size, reverse_from_trial<type>);
  };
  (add(std::to_string(Bytes) + "B", item<Bytes>{}), ...);
}

}  // namespace

void add_host_movement_cases() {
  add_host_case("copy_from/4B", copy_trial<item<4>>);
  add_for_sizes<1, 2, 3, 4, 8, 12, 16, 64>();
  for (const std::size_t length : {4, 32, 1000}) {
    const std::string name = std::to_string(length);
    add_host_case("rows/4B/" + name, [=] { return reverse_rows_trial<item<4>>(length); });
    add_host_case("segments/4B/" + name, [=] { return reverse_segments_trial<item<4>>(length); });
  }
  add_host_case("segments/1B/32", [] { return reverse_segments_trial<item<1>>(32); });
  add_host_case("field/write", [] { return field_trial(true); });
  add_host_case("field/read", [] { return field_trial(false); });
  add_host_case("gather/within_64", [] { return gather_trial(false); });
  add_host_case("gather/random", [] { return gather_trial(true); });
  add_host_case("functions/transform", transform_trial);
  add_host_case("functions/for_each", for_each_trial);
  add_host_case("functions/generate", generate_trial);
}

}  // namespace bench
