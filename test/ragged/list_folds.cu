// `reduce_lists_from`.
#include <climits>
#include <cuda/std/array>
#include <stdexcept>
#include <utility>

#include "support/lists.hpp"
#include "support/thread_counts.hpp"

BOOST_AUTO_TEST_SUITE(list_folds)

using namespace support;
using lanewise::device_array;
using lanewise::plus;
using lanewise::ragged;

namespace {

using vector3 = cuda::std::array<double, 3>;

struct count_and_offset {
  LANEWISE_HOST_DEVICE std::int64_t operator()(std::size_t i, int value, int& calls) const {
    calls += 1 - value;
    return value + static_cast<std::int64_t>(i);
  }
};

struct entry_itself {
  template <class T>
  LANEWISE_HOST_DEVICE T operator()(std::size_t /*list*/, const T& entry) const {
    return entry;
  }
};

/// The product must not be fused into the sum.
struct squared {
  LANEWISE_HOST_DEVICE float operator()(std::size_t /*list*/, float entry) const {
    return entry * entry;
  }
};

/// It has no default constructor, and its operator no identity.
struct extremes {
  int least;
  int greatest;

  LANEWISE_HOST_DEVICE extremes(int low, int high) : least(low), greatest(high) {}
};

struct widen {
  LANEWISE_HOST_DEVICE extremes operator()(std::size_t /*list*/, int entry) const {
    return {entry, entry};
  }
  LANEWISE_HOST_DEVICE extremes operator()(const extremes& a, const extremes& b) const {
    return {lanewise::minimum{}(a.least, b.least), lanewise::maximum{}(a.greatest, b.greatest)};
  }
};

struct towards_neighbours {
  lanewise::cell_grid<double, 3> grid;
  lanewise::device_span<const vector3> points;

  LANEWISE_HOST_DEVICE vector3 operator()(std::size_t i, int other) const {
    return grid.separation(points[other], points[i]);
  }
  LANEWISE_HOST_DEVICE vector3 operator()(const vector3& a, const vector3& b) const {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
  }
};

template <class T>
struct ask_grid {
  using point = cuda::std::array<T, 2>;
  lanewise::cell_grid<T, 2> grid;

  LANEWISE_HOST_DEVICE cuda::std::array<double, 5> operator()(const point& place) const {
    const point apart = grid.separation(place, {1, 2});
    return {static_cast<double>(grid.cell_of(place)), grid.wrap(place)[0], grid.wrap(place)[1],
            apart[0], apart[1]};
  }
};

std::vector<float> sums_of(const std::vector<int>& lengths, std::size_t blank_lists) {
  std::vector<int> all(blank_lists, 3);
  all.insert(all.end(), lengths.begin(), lengths.end());
  ragged<float> table;
  write_numbered(table, all);
  const std::size_t count = table.entry_count() - 3 * blank_lists;
  table.entries()
      .column<0>()
      .subspan(3 * blank_lists, count)
      .copy_from(device_array<float>(mixed_floats(count)));
  device_array<float> sums;
  sums.reduce_lists_from(table, 0.5F, plus{}, squared{});
  return sums.subspan(blank_lists, lengths.size()).to_host();
}

}  // namespace

BOOST_AUTO_TEST_CASE(each_entry_counts_once_for_any_mix_of_lengths) {
  ragged<int, int> table;
  device_array<std::int64_t> sums;
  for (const std::vector<int>& lengths : mixes_of_lengths()) {
    write_numbered(table, lengths);
    sums.reduce_lists_from(table, 7, plus{}, count_and_offset{});
    std::vector<std::int64_t> expected;
    for (const std::vector<int>& list : numbered_lists<int>(lengths)) {
      const auto start = static_cast<std::int64_t>(7 + expected.size() * list.size());
      expected.push_back(std::accumulate(list.begin(), list.end(), start));
    }
    BOOST_TEST((holds(sums, expected) &&
                holds(table.entries().second(), std::vector(table.entry_count(), 1))),
               lengths.size() << " lists");
  }
}

BOOST_AUTO_TEST_CASE(a_struct_with_its_own_operator) {
  const std::vector lengths{0, 1, 2, 17, 600, 5000};
  ragged<int> table;
  write_numbered(table, lengths);
  device_array<extremes> found(lengths.size(), lanewise::no_init);
  found.view().reduce_lists_from(table.clone(), extremes{INT_MAX, 5}, widen{}, widen{});
  device_array<int> ends;
  ends.copy_from(found.field(&extremes::least));
  BOOST_TEST(holds(ends, {INT_MAX, 100003, 200006, 300009, 400012, 500015}));
  ends.copy_from(found.field(&extremes::greatest));
  BOOST_TEST(holds(ends, {5, 100003, 200007, 300025, 400611, 505014}));
}

BOOST_AUTO_TEST_CASE(the_bits_depend_on_a_list_alone) {
  std::vector<int> lengths = counting<int>(70);
  lengths.insert(lengths.end(), {96, 97, 192, 193, 384, 385, 1024, 1025, 2048, 3000, 35000});
  const std::vector<float> sums = sums_of(lengths, 0);
  BOOST_TEST(digest_of(sums) == 4894204428051346840U);
  with_each_thread_count([&] {  // Short lists before these give a warp more at a time.
    for (const std::size_t blank_lists : {1, 700, 5000}) {
      BOOST_TEST(sums_of(lengths, blank_lists) == sums);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_bad_target_or_init_is_refused) {
  ragged<int> table;
  write_numbered(table, {1, 1});
  device_array<int> three{1, 2, 3};
  const auto fold_into = [&](auto target, auto init) {
    return throws<std::invalid_argument>(
        [&] { target.reduce_lists_from(table, init, lanewise::minimum{}, entry_itself{}); });
  };
  BOOST_TEST(fold_into(three.view(), 0));
  BOOST_TEST(fold_into(table.entries().column<0>(), 0));
  BOOST_TEST(fold_into(three.subspan(0, 2), INT64_MAX));
  BOOST_TEST((holds(three, {1, 2, 3}) && lists_of(table) == numbered_lists<int>({1, 1})));
}

BOOST_AUTO_TEST_CASE(a_sum_over_neighbours_across_a_face) {
  const lanewise::cell_grid<double, 3> grid({0, 0, 0}, {8, 8, 8}, 1, {true, true, false});
  const device_array<vector3> points{{0.25, 4, 4}, {7.75, 4, 4}, {0.25, 4, 4.5}, {4, 4, 4}};
  ragged<int> near;
  near.neighbours_from(grid, points);
  const towards_neighbours pull{grid, points};
  device_array<vector3> sums;
  sums.reduce_lists_from(std::as_const(near), vector3{}, pull, pull);
  BOOST_TEST(holds(sums, {{-0.5, 0, 0.5}, {1, 0, 0.5}, {-0.5, 0, -1}, {0, 0, 0}}));
}

BOOST_AUTO_TEST_CASE(a_grid_gives_a_kernel_what_it_gives_the_host) {
  const auto check = [](auto zero) {
    using ask = ask_grid<decltype(zero)>;
    const ask question{{{-0.3F, 0.1F}, {7.1F, 9.9F}, 0.7F, {true, false}}};
    const std::vector<float> numbers = mixed_floats(2000);
    std::vector<typename ask::point> points;
    std::vector<cuda::std::array<double, 5>> expected;
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
      expected.push_back(
          question(points.emplace_back(typename ask::point{numbers[i], numbers[i + 1]})));
    }
    device_array<cuda::std::array<double, 5>> found;
    found.transform_from(question, device_array<typename ask::point>(points));
    BOOST_TEST(holds(found, expected));
  };
  check(0.0F);
  check(0.0);
}

BOOST_AUTO_TEST_SUITE_END()
