// Sums of segments and of matrix rows, beside CUB's, and over its plain sum of as many bytes.
#include <thrust/equal.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

#include <cub/device/device_segmented_reduce.cuh>

#include "support/lengths.hpp"
#include "support/peers.hpp"
#include "support/sums.hpp"
#include "support/tables.hpp"

namespace bench {
namespace {

using offset_array = lanewise::device_array<int>;

/// Numbers from 0 to 1, their segments, and their exact running totals in units of 2^-24.
template <class T, class Total = T>
struct segmented {
  lanewise::device_array<T> numbers;
  lanewise::device_array<std::uint64_t> totals;
  offset_array offsets;
  lanewise::device_array<Total> sums;

  explicit segmented(length_of lengths) : numbers(lengths.size), totals(lengths.size + 1) {
    thrust::tabulate(thrust::device, numbers.begin(), numbers.end(), random_number<T>{});
    totals.subspan(0, numbers.size()).transform_from(in_units{}, numbers);
    thrust::exclusive_scan(thrust::device, totals.begin(), totals.end(), totals.begin());

    sums.resize(static_cast<std::size_t>(static_cast<double>(lengths.size) / lengths.mean));
    lanewise::device_array<std::uint64_t> starts(sums.size() + 1);
    starts.generate(lengths);
    thrust::exclusive_scan(thrust::device, starts.begin(), starts.end(), starts.begin());
    offsets.transform_from(at_most{lengths.size}, starts);
  }

  struct in_units {
    __device__ std::uint64_t operator()(T number) const { return llrint(number * 0x1p24); }
  };

  struct at_most {
    std::uint64_t end;
    __device__ int operator()(std::uint64_t start) const {
      return static_cast<int>(start < end ? start : end);
    }
  };

  struct is_wrong {
    const std::uint64_t* totals;
    __device__ int operator()(Total sum, int first, int end) const {
      const double exact = static_cast<double>(totals[end] - totals[first]) * 0x1p-24;
      return fabs(sum - exact) <= 1e-4 * exact ? 0 : 1;
    }
  };

  bool is_summed_by(const std::function<void()>& run) {
    sums.fill(-1);
    run();
    const lanewise::soa_span rows(sums.view(), offsets.subspan(0, sums.size()),
                                  offsets.subspan(1, sums.size()));
    return rows.transform_reduce(0, lanewise::maximum{}, is_wrong{totals.data()}) == 0;
  }

  [[nodiscard]] std::size_t bytes() const {
    return offsets.get(sums.size()) * sizeof(T) + sums.size() * sizeof(Total);
  }
};

template <class Data>
checker check_of(const std::shared_ptr<Data>& data) {
  return [=](const std::function<void()>& run) { return data->is_summed_by(run); };
}

contender plain_sum(std::size_t bytes, double goal) {
  const auto room = make_room<lanewise::device_array<float>>(bytes / sizeof(float));
  contender sum = yardstick(cub_contender("cub-float", room->view(), goal));
  sum.prepare = [room] {};  // Keeps it alive.
  return sum;
}

template <class Data, class Starts>
contender cub_segments(const std::shared_ptr<Data>& data, Starts starts) {
  return {"cub", with_scratch([=](void* scratch, std::size_t& bytes) {
            require(cub::DeviceSegmentedReduce::Sum(
                scratch, bytes, data->numbers.data(), data->sums.data(),
                static_cast<int>(data->sums.size()), starts, starts + 1));
          }),
          check_of(data), peer_goal};
}

template <class T, class Total = T>
trial segment_trial(spread kind, double mean) {
  const auto data =
      std::make_shared<segmented<T, Total>>(length_of{kind, mean, gibibyte / sizeof(T)});
  const std::size_t bytes = data->bytes() + data->offsets.size() * sizeof(int);
  const auto sum = [=](auto... tags) {
    return [=] { data->sums.reduce_segments_from(data->numbers, data->offsets, tags...); };
  };
  return {
      bytes,
      {"lanewise", sum(lanewise::unchecked), check_of(data)},
      {plain_sum(bytes, !std::is_same_v<T, Total> ? 0
                        : mean < 1000             ? 0.7
                                                  : 0.9),
       cub_segments(data, data->offsets.data()), yardstick({"checked", sum(), check_of(data)})}};
}

struct start_of_row {
  int width;
  __host__ __device__ int operator()(int row) const { return row * width; }
};

template <class T>
struct sum_row {
  const T* numbers;
  T* sums;
  int width;

  __device__ void operator()(std::size_t row) const {
    T sum = 0;
    for (int i = 0; i < width; ++i) {
      sum += numbers[row * width + i];
    }
    sums[row] = sum;
  }
};

template <class T>
trial row_trial(int width) {
  const std::size_t size = gibibyte / sizeof(T) / width * width;
  const auto data = std::make_shared<segmented<T>>(length_of{spread::equal, 1.0 * width, size});
  trial job{
      data->bytes(),
      {"lanewise", [=] { data->sums.reduce_rows_from(data->numbers, width); }, check_of(data)},
      {plain_sum(data->bytes(), 0.85),
       cub_segments(data, thrust::make_transform_iterator(thrust::counting_iterator(0),
                                                          start_of_row{width}))}};
  if (width <= 32) {  // CUB's loop, with a thread for each row.
    job.others.push_back(thrust_loop(size / width,
                                     sum_row<T>{data->numbers.data(), data->sums.data(), width},
                                     check_of(data), "loop"));
  }
  return job;
}

template <class T>
void add_for(const std::string& type) {
  for (const auto& [name, kind] : {std::pair{"uniform", spread::uniform},
                                   {"heavy_tailed", spread::heavy_tailed},
                                   {"mostly_empty", spread::mostly_empty},
                                   {"one_huge", spread::one_huge}}) {
    for (const int mean : {4, 10, 32, 150, 1000, 1000000}) {
      add_case("segment_sums/" + type + "/" + name + "/" + std::to_string(mean) + "/1GiB",
               time_with_waits, [mean, kind = kind] { return segment_trial<T>(kind, mean); });
    }
  }
  for (const int width : {2, 3, 4, 8, 9, 17, 32, 65, 129, 256, 1000, 2049, 1000000}) {
    add_case("row_sums/" + type + "/" + std::to_string(width) + "/1GiB", time_with_waits,
             [=] { return row_trial<T>(width); });
  }
}

/// A maximum stands for all that have no kernel of their own. Its check is CUB's result.
trial any_kernel_trial(double mean) {
  const auto data = std::make_shared<segmented<float>>(
      length_of{spread::uniform, mean, gibibyte / sizeof(float)});
  const auto by_cub = with_scratch([=](void* scratch, std::size_t& bytes) {
    const int* const starts = data->offsets.data();
    require(cub::DeviceSegmentedReduce::Reduce(
        scratch, bytes, data->numbers.data(), data->sums.data(),
        static_cast<int>(data->sums.size()), starts, starts + 1, cuda::maximum<>{}, 0.0F));
  });
  by_cub();
  const auto expected = std::make_shared<lanewise::device_array<float>>(data->sums.clone());
  const checker check = [=](const std::function<void()>& run) {
    data->sums.fill(-1);
    run();
    return thrust::equal(thrust::device, expected->begin(), expected->end(), data->sums.begin());
  };
  const auto ours = [=] {
    data->sums.reduce_segments_from(data->numbers, data->offsets, 0, lanewise::maximum{},
                                    lanewise::unchecked);
  };
  const std::size_t bytes = data->bytes() + data->offsets.size() * sizeof(int);
  return {
      bytes, {"lanewise", ours, check}, {plain_sum(bytes, 0), {"cub", by_cub, check, peer_goal}}};
}

}  // namespace

void add_segment_sum_cases() {
  add_for<float>("float");
  add_for<double>("double");
  for (const int mean : {4, 32, 1000}) {
    add_case("segment_sums/any_kernel/" + std::to_string(mean) + "/1GiB", time_with_waits,
             [=] { return any_kernel_trial(mean); });
    add_case("segment_sums/float_in_double/" + std::to_string(mean) + "/1GiB", time_with_waits,
             [=] { return segment_trial<float, double>(spread::uniform, mean); });
  }
}

}  // namespace bench
