// Matrix rows and segments reversed in place, beside a Thrust loop and a plain copy.
#include <thrust/binary_search.h>
#include <thrust/tabulate.h>

#include <cmath>
#include <random>

#include "support/tables.hpp"

namespace bench {
namespace {

struct mirror_in_row {
  std::uint32_t width;

  __device__ std::uint32_t operator()(std::uint32_t i) const {
    return i - 2 * (i % width) + width - 1;
  }
};

struct mirror_in_segment {
  lanewise::device_span<const std::uint32_t> offsets;

  __device__ std::uint32_t operator()(std::uint32_t i) const {
    const std::uint32_t* const end =
        thrust::upper_bound(thrust::seq, offsets.data(), offsets.data() + offsets.size(), i);
    return end[-1] + end[0] - 1 - i;
  }
};

template <class T, class Mirror>
struct swap_with_mirror {
  T* elements;
  Mirror mirror;

  __device__ void operator()(std::uint32_t i) const {
    if (const std::uint32_t other = mirror(i); i < other) {
      cuda::std::swap(elements[i], elements[other]);
    }
  }
};

template <class T, class Mirror, class Run>
trial mirror_trial(std::size_t size, Mirror mirror, double copy_goal, Run run) {
  const auto elements = span_at<T>(arena(2), size);
  const auto origins = make_room<lanewise::device_array<std::uint32_t>>(size);
  thrust::tabulate(thrust::device, origins->begin(), origins->end(), mirror);
  const checker check = turns({{arena(2), {sizeof(T), size}}},
                              {{arena(2), {sizeof(T), size, 0, 1, sizeof(T), origins->data()}}});
  return {2 * size * sizeof(T),
          {"lanewise", [=, keep = origins] { run(elements); }, check},
          {plain_copy(size * sizeof(T), copy_goal),
           thrust_loop(size, swap_with_mirror<T, Mirror>{elements.data(), mirror}, check)}};
}

template <class T>
family family_of(const std::string& operation, const std::string& lengths, bool is_swept) {
  return {operation + "/" + std::to_string(sizeof(T)) + "B/" + lengths, sizeof(T),
          all_sizes_if(is_swept), false, INT32_MAX};
}

template <class T>
void add_width(std::uint32_t width) {
  const bool is_swept = width == 33 || width == 1000;
  add_sizes(family_of<T>("rows", std::to_string(width), is_swept), [=](std::size_t size) {
    return mirror_trial<T>(size / width * width, mirror_in_row{width}, 0.93,
                           [=](auto elements) { elements.reverse_rows_in_place(width); });
  });
}

/// A segment's length, from a uniform number between 0 and 1.
using length_law = double (*)(double uniform, double mean);

double uniform(double uniform, double mean) { return uniform * (2 * mean + 1); }

/// Pareto's, with an exponent of 1.2: most are tiny, and a few hold millions.
double heavy_tailed(double uniform, double mean) {
  return mean / 6 * std::pow(1 - uniform, -1 / 1.2) + 0.5;
}

double mostly_empty(double uniform, double mean) { return uniform < 0.99 ? 0 : 100 * mean; }

template <class T>
trial segments_trial(length_law law, int mean, std::size_t size) {
  std::mt19937_64 random(1);
  std::vector<std::uint32_t> ends{0};
  while (ends.back() < size) {
    const double length = law(std::uniform_real_distribution<>()(random), mean);
    ends.push_back(static_cast<std::uint32_t>(std::min<double>(ends.back() + length, size)));
  }
  const auto offsets = std::make_shared<lanewise::device_array<std::uint32_t>>(ends);
  return mirror_trial<T>(size, mirror_in_segment{*offsets}, 0.80, [=](auto elements) {
    elements.reverse_segments_in_place(*offsets, lanewise::unchecked);
  });
}

template <class T>
void add_mean(int mean) {
  for (const auto& [name, law] : {std::pair{"uniform", &uniform}, std::pair{"heavy", &heavy_tailed},
                                  std::pair{"mostly_empty", &mostly_empty}}) {
    const bool is_swept = law == &uniform && mean <= 1000 && sizeof(T) != 2 && sizeof(T) != 3;
    add_sizes(family_of<T>("segments", name + ("/" + std::to_string(mean)), is_swept),
              [mean, law = law](std::size_t size) { return segments_trial<T>(law, mean, size); });
  }
}

}  // namespace

void add_segment_cases() {
  for (const std::uint32_t width : {2, 3, 8, 33, 257, 1000, 3000, 4096, 10'001, 1'000'000}) {
    add_width<float>(width);
  }
  for (const std::uint32_t width : {2, 33, 1920, 1'000'000}) {
    add_width<std::uint8_t>(width);
    add_width<uchar3>(width);
    add_width<double>(width);
  }
  for (const int mean : {32, 1000, 100'000}) {
    add_mean<float>(mean);
  }
  add_mean<double>(32);
  add_mean<uchar3>(32);
  add_mean<std::uint16_t>(32);
  add_mean<std::uint8_t>(32);
  add_mean<std::uint8_t>(1000);
}

}  // namespace bench
