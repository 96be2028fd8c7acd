// `neighbours_from`, against all pairs. Coordinates are multiples of a power of two, so that the
// reference is exact, and many lie on faces or exactly the reach apart.
#include <cmath>
#include <map>
#include <stdexcept>

#include "support/lists.hpp"
#include "support/thread_counts.hpp"

BOOST_AUTO_TEST_SUITE(neighbour_lists)

using namespace support;
using lanewise::cell_grid;
using lanewise::device_array;
using lanewise::ragged;

namespace {

/// Its reach is 1.
template <class T, std::size_t Dimensions>
struct scene {
  using point = cuda::std::array<T, Dimensions>;

  point low{};
  point high{};
  cuda::std::array<bool, Dimensions> periodic{};
  std::vector<point> points = {};

  [[nodiscard]] cell_grid<T, Dimensions> grid() const { return {low, high, 1, periodic}; }

  /// Adds points from `first` to `last` on every axis.
  void scatter(std::size_t count, double first, double last, std::mt19937_64& random) {
    const auto steps = static_cast<std::uint64_t>((last - first) * 8) + 1;
    for (std::size_t i = 0; i < count; ++i) {
      for (T& x : points.emplace_back()) {
        x = static_cast<T>(first + static_cast<double>(random() % steps) / 8);
      }
    }
  }

  [[nodiscard]] bool are_near(const point& a, const point& b) const {
    double squared = 0;
    for (std::size_t i = 0; i < Dimensions && squared < 1; ++i) {
      const double plain = double{a[i]} - b[i];
      const double apart = periodic[i] ? std::remainder(plain, double{high[i]} - low[i]) : plain;
      squared += apart * apart;
    }
    return squared < 1;
  }

  /// Of the cell `other` round the cell `own`: from below to above, with the first axis fastest.
  [[nodiscard]] int turn_of(std::size_t own, std::size_t other) const {
    int turn = 0;
    for (std::size_t i = 0, weight = 1; i < Dimensions; ++i, weight *= 3) {
      const auto side =
          std::max<std::size_t>(static_cast<std::size_t>(double{high[i]} - low[i]), 1);
      const auto step = static_cast<std::int64_t>(other % side - own % side);
      turn += static_cast<int>(weight) * (step == 0 ? 0 : step == 1 || step < -1 ? 1 : -1);
      own /= side;
      other /= side;
    }
    return turn;
  }

  [[nodiscard]] host_lists<int> all_pairs(std::size_t count) const {
    const auto cells = grid();
    host_lists<int> lists(count);
    for (std::size_t i = 0; i < count; ++i) {
      std::multimap<int, int> by_turn;
      for (std::size_t j = 0; j < points.size(); ++j) {
        if (j != i && are_near(points[i], points[j])) {
          by_turn.emplace(turn_of(cells.cell_of(points[i]), cells.cell_of(points[j])), j);
        }
      }
      for (const auto& [turn, row] : by_turn) {
        lists[i].push_back(row);
      }
    }
    return lists;
  }

  [[nodiscard]] bool is_listed_rightly(std::size_t ghosts = 0) const {
    ragged<int> near;
    near.neighbours_from(grid(), device_array<point>(points), points.size() - ghosts);
    return lists_of(near) == all_pairs(points.size() - ghosts);
  }
};

template <class T, std::size_t Dimensions>
void check_small_boxes(std::mt19937_64& random) {
  constexpr std::array lengths{0.5, 1.0, 2.0, 2.875, 3.0, 4.5, 9.0};
  for (int round = 0; round < 48; ++round) {
    scene<T, Dimensions> box;
    for (std::size_t i = 0; i < Dimensions; ++i) {
      box.periodic[i] = (round >> i & 1) != 0;
      box.low[i] = static_cast<T>(random() % 24) / 8 - 2;
      const std::size_t first = box.periodic[i] ? 2 : 0;
      box.high[i] =
          box.low[i] + static_cast<T>(lengths[first + random() % (lengths.size() - first)]);
    }
    const std::array<double, 2> spreads[] = {{-2, 6}, {-12, 14}, {1, 2.5}};
    box.scatter(random() % 160, spreads[round % 3][0], spreads[round % 3][1], random);
    const std::size_t ghosts = round % 5 == 0 ? box.points.size() / 3 : 0;
    if (takes_next_case()) {
      BOOST_TEST(box.is_listed_rightly(ghosts), Dimensions << " dimensions, round " << round);
    }
  }
}

struct vector_of_two {
  float x;
  float y;
};

struct history {
  int age = 3;
};

}  // namespace

BOOST_AUTO_TEST_CASE(small_boxes_with_any_mix_of_periodic_axes) {
  std::mt19937_64 random(1);
  check_small_boxes<float, 1>(random);
  check_small_boxes<double, 1>(random);
  check_small_boxes<float, 2>(random);
  check_small_boxes<double, 2>(random);
  check_small_boxes<float, 3>(random);
  check_small_boxes<double, 3>(random);
}

BOOST_AUTO_TEST_CASE(no_points_only_ghosts_one_place_and_clusters) {
  std::mt19937_64 random(2);
  scene<double, 3> box{{0, 0, 0}, {40, 40, 40}, {true, true, true}};
  BOOST_TEST(box.is_listed_rightly());
  box.scatter(300, 7, 7, random);
  BOOST_TEST((box.is_listed_rightly() && box.is_listed_rightly(300)));
  box.scatter(400, -1, 1, random);
  box.scatter(500, 0, 40, random);
  std::shuffle(box.points.begin(), box.points.end(), random);
  const host_lists<int> expected = box.all_pairs(box.points.size());
  with_each_thread_count([&] {
    ragged<int> near;
    near.neighbours_from(box.grid(), device_array<cuda::std::array<double, 3>>(box.points));
    BOOST_TEST((lists_of(near) == expected));
  });
}

BOOST_AUTO_TEST_CASE(boxes_of_a_quintillion_cells) {
  std::mt19937_64 random(3);
  const auto check = [&](auto box, double far) {
    box.scatter(150, 0, 3, random);
    BOOST_TEST(box.is_listed_rightly());
    box.scatter(150, -3, 0, random);
    box.scatter(100, far, far + 3, random);
    BOOST_TEST(box.is_listed_rightly());
  };
  check(scene<float, 3>{{0, 0, 0}, {1e6, 1e6, 1e6}, {true, false, true}}, 1e6 - 3);
  check(scene<double, 3>{{0, 0, 0}, {1e6, 1e6, 1e6}, {true, true, true}}, 5e5);
  check(scene<double, 2>{{-5e8, -5e8}, {5e8, 5e8}, {false, true}}, 5e8 - 1);
  check(scene<double, 1>{{-5e17}, {5e17}, {false}}, 1e12);
}

BOOST_AUTO_TEST_CASE(both_back_ends_agree_where_rounding_decides) {
  const auto digest_for = [](auto tenth) {
    using number = decltype(tenth);
    std::vector<cuda::std::array<number, 3>> points;
    for (int i = 0; i < 1000; ++i) {
      const auto along = [&](int place) { return static_cast<number>(place) * tenth; };
      points.push_back({along(i * 7 % 17), along(i * 5 % 13), along(i % 11)});
    }
    const cell_grid<number, 3> grid({0, 0, 0}, {17 * tenth, 13 * tenth, 2}, 3 * tenth,
                                    {true, true, false});
    ragged<std::uint32_t> near;
    near.neighbours_from(grid, device_array<cuda::std::array<number, 3>>(points));
    return digest_of(near.offsets().to_host()) + digest_of(near.entries().column<0>().to_host());
  };
  BOOST_TEST(digest_for(0.1F) == 12333258265037721072U);
  BOOST_TEST(digest_for(0.1) == 8045222307089528U);
}

BOOST_AUTO_TEST_CASE(points_in_every_form_and_columns_for_a_history) {
  struct grain {
    int id;
    vector_of_two place;
  };
  const cell_grid<float, 2> grid({0, 0}, {4, 4}, 1, {true, false});
  const host_lists<std::int64_t> expected{{2}, {}, {0}};
  ragged<std::int64_t, double, history> near;
  const auto finds_them = [&](const auto& points) {
    near.entries().fill(9, 9, {9});
    near.neighbours_from(grid, points);
    return lists_of(near) == expected && holds(near.entries().column<1>(), {0, 0}) &&
           near.entries().column<2>().get(1).age == 3;
  };
  const device_array<grain> grains{{1, {0.25, 1}}, {2, {0.25, 3}}, {3, {3.5, 1}}};
  const lanewise::soa<float, float> columns({0.25, 0.25, 3.5}, {1, 3, 1});
  BOOST_TEST(finds_them(device_array<std::array<float, 2>>{{0.25, 1}, {0.25, 3}, {3.5, 1}}));
  BOOST_TEST(finds_them(grains.field(&grain::place)));
  BOOST_TEST((finds_them(columns) && finds_them(columns.reversed())));

  ragged<std::int64_t, double, history> copy;
  copy.gather_from(near, device_array<int>{2, 2});
  BOOST_TEST((lists_of(copy) == host_lists<std::int64_t>{{0}, {0}}));
}

BOOST_AUTO_TEST_CASE(bad_points_or_too_many_pairs_change_nothing) {
  counting_resource resource;
  const cell_grid<float, 1> grid({0}, {9}, 1);
  ragged<int, float> near({}, &resource);
  near.neighbours_from(grid, device_array<float>{1, 1.5});
  device_array<float> points(3000, 1);
  const auto search = [&] { near.neighbours_from(grid, points, 2000); };

  resource.limit_bytes = 1 << 20;
  BOOST_TEST(throws<lanewise::out_of_memory>(search));
  for (const float bad : {NAN, INFINITY}) {
    points.set(2999, bad);
    points.set(2500, -bad);
    BOOST_TEST(throws<std::invalid_argument>(search, {"at position 2500 is not finite"}));
  }
  points.resize(5);
  BOOST_TEST(throws<std::invalid_argument>(search, {"count 2000"}));
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { near.neighbours_from(grid, near.entries().second()); }, {"overlap"}));
  BOOST_TEST((lists_of(near) == host_lists<int>{{1}, {0}}));
}

BOOST_AUTO_TEST_CASE(a_search_borrows_under_64_bytes_a_point, *boost::unit_test::label("long")) {
  std::mt19937_64 random(4);
  scene<double, 3> gas{{0, 0, 0}, {1e6, 1e6, 1e6}};
  gas.scatter(140000, 0, 1e6, random);
  counting_resource resource;
  ragged<int> near({}, &resource);
  near.neighbours_from(gas.grid(), device_array<cuda::std::array<double, 3>>(gas.points));
  const std::size_t borrowed = (resource.peak_bytes - resource.live_bytes) / near.size();
  BOOST_TEST((near.entry_count() == 0U && borrowed > 32 && borrowed < 64), borrowed << " bytes");
}

BOOST_AUTO_TEST_SUITE_END()
