// A `cell_grid` on the host.
#include <cmath>
#include <limits>
#include <stdexcept>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(cell_grids)

using lanewise::cell_grid;
using support::throws;
using line = cell_grid<double, 1>;

BOOST_AUTO_TEST_CASE(cells_are_numbered_with_the_first_axis_fastest) {
  const cell_grid<float, 3> grid({-2, 0, 1}, {2, 7.5, 1.5}, 1, {true, false, false});
  BOOST_TEST(grid.cell_count() == 4U * 7);
  BOOST_TEST(grid.cell_of({-2, 0, 1}) == 0U);
  BOOST_TEST(grid.cell_of({-1, 1.05F, 1}) == 1U);  // Those cells are 15/14 wide.
  BOOST_TEST(grid.cell_of({1.5, 1.1F, 1.25}) == 7U);
  BOOST_TEST(grid.cell_of({2, 7.5, 1.5}) == 24U);
  BOOST_TEST(grid.cell_of({-10.5, -1e30F, 1e30F}) == 3U);
  BOOST_TEST(grid.cell_of({NAN, NAN, INFINITY}) < grid.cell_count());
}

BOOST_AUTO_TEST_CASE(separations_go_to_the_nearest_image) {
  using point = cuda::std::array<double, 2>;
  const cell_grid<double, 2> grid({0, 0}, {8, 8}, 1, {true, false});
  BOOST_TEST((grid.separation({1, 1}, {2, 3}) == point{-1, -2}));
  BOOST_TEST((grid.separation({7.5, 7.5}, {0.25, 0.25}) == point{-0.75, 7.25}));
  BOOST_TEST((grid.separation({-79, 0}, {802, 99}) == point{-1, -99}));
  BOOST_TEST((grid.wrap({8, 8}) == point{0, 8} && grid.wrap({-17, -17}) == point{7, -17}));

  const cell_grid<float, 1> wide({0}, {1e6F}, 1, {true});
  BOOST_TEST(wide.separation({0.001F}, {999999.5F})[0] == 0.001F + 0.5F);
}

BOOST_AUTO_TEST_CASE(an_image_lies_within_the_box_and_in_the_same_cell) {
  const cell_grid<float, 1> grid({-0.1F}, {0.7F}, 0.13F, {true});
  std::vector<float> places = support::mixed_floats(3000);
  places.insert(places.end(), {std::nextafter(-0.1F, -1.0F), 0.7F, 3e38F, -3e38F});
  for (const float x : places) {
    const float image = grid.wrap({x})[0];
    BOOST_TEST((image >= -0.1F && image < 0.7F && grid.cell_of({image}) == grid.cell_of({x})), x);
  }
  BOOST_TEST(line({0}, {1}, 0.1, {true}).wrap({-1e-30})[0] == 0);
  BOOST_TEST(std::isnan(grid.wrap({NAN})[0]));
}

BOOST_AUTO_TEST_CASE(a_vast_box_tells_near_cells_apart) {
  const cell_grid<double, 3> cube({0, 0, 0}, {1e6, 1e6, 1e6}, 1);
  BOOST_TEST(cube.cell_count() == 1'000'000'000'000'000'000U);
  BOOST_TEST(cube.cell_of({1e6 - 1.5, 1e6, 1e6}) == cube.cell_count() - 2);
  const line longest({-0x1p61}, {0x1p61}, 1);
  BOOST_TEST(longest.cell_of({-0.5}) + 2 == longest.cell_of({1.5}));
  BOOST_TEST(
      (longest.cell_of({1e300}) + 1 == std::size_t{1} << 62 && longest.cell_of({-1e300}) == 0));
}

BOOST_AUTO_TEST_CASE(a_bad_box_or_reach_is_refused) {
  for (const double reach : {0.0, -1.0, 1e-200, 1e200, std::nan("")}) {
    BOOST_TEST(throws<std::invalid_argument>([&] { return line({0}, {1}, reach); }, {"the reach"}));
  }
  for (const double high : {0.0, -1.0, std::numeric_limits<double>::infinity(), std::nan("")}) {
    BOOST_TEST(throws<std::invalid_argument>([&] { return line({0}, {high}, 1); }, {"axis 0"}));
  }
  BOOST_TEST(throws<std::invalid_argument>(
      [] { return cell_grid<float, 2>({0, 0}, {1, 1.9F}, 1, {false, true}); },
      {"axis 1", "twice the reach"}));
  BOOST_TEST(throws<std::invalid_argument>(
      [] { return cell_grid<double, 2>({0, 0}, {0x1p31, 0x1p31 + 1}, 1); }, {"2^62"}));
  BOOST_TEST(line({0}, {2}, 1, {true}).cell_count() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
