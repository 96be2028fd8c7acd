// `neighbours_from`. Neither Thrust nor CUB has its like, so these cases give times.
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

#include <memory>

#include "support/gas.hpp"

namespace bench {
namespace {

/// Cubes of 2,000 points at random places, which fill a hundredth of the box.
struct clustered_point {
  double length;
  double cluster_length;

  __device__ position3 operator()(std::size_t i) const {
    const position3 corner = even_point{length - cluster_length}(UINT32_MAX + i / 2000);
    const position3 within = even_point{cluster_length}(i);
    return {corner[0] + within[0], corner[1] + within[1], corner[2] + within[2]};
  }
};

/// Whether a point is listed for one of the sample just if it is near.
struct is_misjudged {
  static constexpr std::size_t sample_size = 16;

  periodic_cube box;
  lanewise::device_span<const position3> points;
  lanewise::device_span<const std::int64_t> offsets;
  lanewise::device_span<const std::uint32_t> rows;

  __device__ bool operator()(std::size_t pair) const {
    const std::size_t own = pair / points.size() * (points.size() - 1) / (sample_size - 1);
    const std::size_t other = pair % points.size();
    const position3 apart = box.separation(points[own], points[other]);
    const bool is_near =
        other != own && apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2] < 1;
    int listed = 0;
    for (std::int64_t entry = offsets[own]; entry < offsets[own + 1]; ++entry) {
      listed += rows[entry] == other ? 1 : 0;
    }
    return listed != (is_near ? 1 : 0);
  }
};

trial search_trial(gas&& made) {
  const auto given = std::make_shared<gas>(std::move(made));
  const auto near = std::make_shared<neighbour_table>();
  const auto search = [=] { near->neighbours_from(given->box, given->points); };
  const checker check = [=](const std::function<void()>& run) {
    near->entries().fill(0);
    run();
    const thrust::counting_iterator<std::size_t> pairs(0);
    return thrust::count_if(thrust::device, pairs, pairs + is_misjudged::sample_size * near->size(),
                            is_misjudged{given->box, given->points, near->offsets(),
                                         near->entries().column<0>()}) == 0;
  };
  search();
  return {near->size() * (sizeof(position3) + sizeof(std::int64_t)) +
              near->entry_count() * sizeof(std::uint32_t),
          {"lanewise", search, check},
          {}};
}

}  // namespace

void add_neighbour_cases() {
  for (const std::size_t size : {2'048'000, 20'480'000}) {
    const auto add = [&](const char* name, double length, auto place, bool is_sorted = true) {
      add_case(std::string("neighbours/") + name + "/" + std::to_string(size), event_time,
               [=] { return search_trial({length, size, place, is_sorted}); });
    };
    const double dense = length_for(size, 75);
    const double thin = length_for(size, 10);
    const double wide = dense * std::cbrt(100);
    add("75", dense, even_point{dense});
    add("10", thin, even_point{thin});
    add("random_order", dense, even_point{dense}, false);
    add("clustered", wide, clustered_point{wide, length_for(2000, 75)});
    add("corner", 1e6, even_point{dense});
  }
}

}  // namespace bench
