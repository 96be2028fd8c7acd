// `mpi::domain`: its blocks, its halos, and lists that are the same on any number of ranks.
#include <cmath>
#include <set>
#include <stdexcept>

#include "adapters/mpi/world.hpp"
#include "support/lists.hpp"

BOOST_FIXTURE_TEST_SUITE(domains, support::world)

namespace mpi = lanewise::mpi;
using lanewise::cell_grid;
using lanewise::device_array;
using support::holds;
using support::throws;

namespace {

using point = cuda::std::array<double, 3>;
using cube = cell_grid<double, 3>;
using atoms = lanewise::soa<int, point>;

/// Each one's id is its place in `all`.
atoms rows_of(const std::vector<point>& all, std::pair<std::size_t, std::size_t> own) {
  return {device_array<int>(support::world::part(support::counting<int>(all.size()), own)),
          device_array<point>(support::world::part(all, own))};
}

/// Gives each of the table's atoms the ids of its neighbours, in their order.
support::host_lists<int> neighbour_ids(const cube& grid, atoms table, MPI_Comm comm,
                                       std::vector<int>& ids) {
  const mpi::domain domain(grid, comm);
  domain.migrate(table, table.second(), lanewise::any_order);
  table.sort_by(table.first());
  std::vector<std::size_t> cells;
  for (const point& place : table.second().to_host()) {
    cells.push_back(grid.cell_of(place));
  }
  table.sort_by(device_array<std::size_t>(cells));
  ids = table.first().to_host();

  atoms ghosts;
  domain.halo(table.second()).gather(table, ghosts);
  table.append(ghosts);
  lanewise::ragged<int> near;
  near.neighbours_from(grid, table.second(), ids.size());
  const lanewise::ragged<int> rows = near.clone();
  near.entries().column<0>().gather_from(table.first(), rows.entries().column<0>());
  return support::lists_of(near);
}

}  // namespace

BOOST_AUTO_TEST_CASE(lists_are_those_of_one_rank) {
  for (int round = 0; round < 16; ++round) {
    const point high = round < 8 ? point{5, 2, 3.5} : point{6.5, 6, 7};
    const cube grid({0, 0, 0}, high, 1, {(round & 1) != 0, (round & 2) != 0, (round & 4) != 0});
    std::vector<point> all(round == 15 ? 0 : 400);
    for (point& place : all) {
      for (double& x : place) {
        x = static_cast<double>(random() % 900) / 100 - 1;
      }
    }
    std::vector<int> all_ids;
    std::vector<int> ids;
    const auto whole = neighbour_ids(grid, rows_of(all, {0, all.size()}), MPI_COMM_SELF, all_ids);
    const auto own = neighbour_ids(grid, rows_of(all, split(all.size())), comm, ids);
    bool is_same = true;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const auto place = std::find(all_ids.begin(), all_ids.end(), ids[i]) - all_ids.begin();
      is_same = is_same && own[i] == whole[place];
    }
    const auto total =
        mpi::reduce(device_array<std::size_t>{ids.size()}, std::size_t{0}, lanewise::plus{}, comm);
    BOOST_TEST((is_same && total == all.size()), "round " << round);
  }
}

BOOST_AUTO_TEST_CASE(blocks_are_near_to_cubes_and_ghosts_are_the_cells_that_touch) {
  // Only a cut across the long axis gives cubes, of 3 cells a side.
  const cube grid({0, 0, 0}, {3, 3.0 * ranks, 3}, 1, {true, true, false});
  std::vector<point> centres;
  for (int i = 0; i < 27 * ranks; ++i) {
    const int y = i / 9;
    centres.push_back({i % 3 + 0.5, y + 0.5, i / 3 % 3 + 0.5});
  }
  atoms table = rows_of(centres, split(centres.size()));
  const mpi::domain domain(grid, comm);
  domain.migrate(table, table.second());
  table.sort_by(table.first());
  BOOST_TEST(holds(table.first(), support::counting<int>(27, 27 * rank)));
  BOOST_TEST(domain.migrate(lanewise::column_set(table), table.second()) == 27U);

  device_array<int> ghosts;
  domain.halo(table.second()).gather(table.first(), ghosts);
  std::set<int> expected;
  for (int i = 0; i < 9 && ranks > 1; ++i) {
    expected.insert({27 * previous_rank() + 18 + i, 27 * next_rank() + i});
  }
  BOOST_TEST(holds(ghosts, {expected.begin(), expected.end()}));
}

BOOST_AUTO_TEST_CASE(a_vast_line_of_floats) {
  const mpi::domain domain(cell_grid<float, 1>({0}, {0x1p60F}, 1, {true}), comm);
  device_array<float> points(rank == 0 ? std::vector{0.5F, -0x1p40F} : std::vector<float>());
  domain.migrate(points, points);
  BOOST_TEST(points.size() == (rank == 0 ? 1U : 0U) + (is_last() ? 1 : 0));
  BOOST_TEST(domain.halo(points).ghost_count() == (is_last() && ranks > 1 ? 1U : 0U));
}

BOOST_AUTO_TEST_CASE(every_rank_hears_of_a_bad_grid_or_point) {
  using line = cell_grid<double, 1>;
  const mpi::domain domain(line({0}, {1.0 * ranks}, 1), comm);
  device_array<double> points{0.5, is_last() ? std::nan("") : 0.5};
  const std::uint64_t before = support::digest_of(points.to_host());
  BOOST_TEST(throws<std::invalid_argument>([&] { domain.migrate(points, points); },
                                           {"(nan) at position 1 is not finite"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { return domain.halo(points); }));
  BOOST_TEST(throws<std::invalid_argument>([&] { domain.migrate(points, points.subspan(0, 1)); },
                                           {"lengths"}));
  BOOST_TEST(support::digest_of(points.to_host()) == before);
  if (ranks > 1) {
    BOOST_TEST(throws<std::invalid_argument>([&] { return domain.halo(points.subspan(0, 1)); },
                                             {"(0.5) at position 0", "another rank's block"}));
    BOOST_TEST(throws<std::invalid_argument>(
        [&] { return mpi::domain(line({0}, {ranks - 1.0}, 1), comm); }, {"cannot be cut"}));
    BOOST_TEST(throws<std::invalid_argument>(
        [&] { return mpi::domain(line({0}, {9}, 1, {is_last()}), comm); }, {"the same grid"}));
  }
}

BOOST_AUTO_TEST_CASE(a_population_migrates_as_a_table_does_but_does_not_grow) {
  const cube grid({0, 0, 0}, {32, 32, 32}, 1);
  std::vector<point> all(300);
  for (point& place : all) {
    std::generate(place.begin(), place.end(), [&] { return static_cast<double>(random() % 32); });
  }
  atoms table = rows_of(all, split(all.size()));
  lanewise::population<int, point> crowd(all.size());
  crowd.append(table);
  const mpi::domain domain(grid, comm);
  BOOST_TEST(domain.migrate(crowd, crowd.rows().second()) == domain.migrate(table, table.second()));
  BOOST_TEST(holds(crowd.rows().first(), table.first().to_host()));

  lanewise::population<int> few(2);
  few.append(device_array<int>{rank, rank});
  mpi::migrate(few, device_array<int>{next_rank(), mpi::drop}, comm, lanewise::any_order);
  few.append(device_array<int>{7});
  if (ranks > 1) {
    BOOST_TEST(throws<std::length_error>([&] { mpi::migrate(few, device_array<int>{0, 0}, comm); },
                                         {"capacity of", "has 2"}));
  }
  BOOST_TEST(holds(few.rows().column<0>(), {previous_rank(), 7}));

  if (is_last()) {
    few.append(device_array<int>{8});
  }
  BOOST_TEST(throws<std::length_error>([&] { mpi::migrate(few, device_array<int>(2, rank), comm); },
                                       {"capacity of 3"}));
}

BOOST_AUTO_TEST_SUITE_END()
