// `mpi::halo`, on any number of ranks. Every rank works out what all of them send.
#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "adapters/mpi/world.hpp"
#include "mpi/tuning.hpp"
#include "support/numbers.hpp"

namespace mpi = lanewise::mpi;
using lanewise::device_array;
using support::holds;
using support::holds_rows;
using support::id_list;
using support::numbered_table;
using support::throws;
using support::write_rows;

namespace {

using index_array = device_array<std::int64_t>;

struct wishes : support::world {
  static constexpr std::int64_t row_count = 50;

  struct wish {
    int source;
    std::int64_t row;
    int target;

    [[nodiscard]] std::int64_t id() const { return source * 1000 + row; }
  };
  std::vector<wish> all;  // By source, and then as that lists them.
  std::vector<wish> own_ghosts;

  void deal(std::size_t most) {
    all.clear();
    for (int source = 0; source < ranks; ++source) {
      for (std::size_t left = random() % 5 == 0 ? 0 : most - random() % (most / 2 + 1); left > 0;
           --left) {
        all.push_back({source, static_cast<std::int64_t>(random() % row_count),
                       static_cast<int>(random() % ranks)});
      }
    }
    own_ghosts.clear();
    std::copy_if(all.begin(), all.end(), std::back_inserter(own_ghosts),
                 [&](const wish& each) { return each.target == rank; });
  }

  template <class Index = std::int64_t, class... Places>
  [[nodiscard]] mpi::halo plan(const Places&... places) const {
    std::vector<Index> rows;
    std::vector<int> targets;
    for (const wish& each : all) {
      if (each.source == rank) {
        rows.push_back(static_cast<Index>(each.row));
        targets.push_back(each.target);
      }
    }
    return {device_array<Index>(rows), device_array<int>(targets), places..., comm};
  }

  [[nodiscard]] id_list own_ids() const {
    return support::counting<std::int64_t>(row_count, rank * 1000);
  }

  [[nodiscard]] id_list ghost_ids(id_list ids = {}) const {
    for (const wish& each : own_ghosts) {
      ids.push_back(each.id());
    }
    return ids;
  }

  /// The ghosts' places after the rows, in reverse.
  [[nodiscard]] device_array<int> places() const {
    return device_array<int>(
        support::reversed(support::counting<int>(own_ghosts.size(), row_count)));
  }

  template <class Table>
  void check_gathers() {
    const mpi::halo listed = plan<std::uint32_t>();
    const std::size_t count = own_ghosts.size();
    BOOST_TEST(listed.ghost_count() == count);
    Table rows;
    Table ghosts;
    write_rows(rows, own_ids());
    listed.gather(rows, ghosts);
    BOOST_TEST(holds_rows(ghosts, ghost_ids()));

    rows.resize(row_count + count);
    listed.gather(rows, rows.subspan(row_count, count), lanewise::unchecked);
    id_list expected = ghost_ids(own_ids());
    BOOST_TEST(holds_rows(rows, expected));

    plan(places()).gather(rows, rows);
    std::reverse(expected.begin() + row_count, expected.end());
    BOOST_TEST(holds_rows(rows, expected));
  }

  /// Row 0 goes to the next rank, and row 2 to this one.
  [[nodiscard]] mpi::halo small_plan() const {
    return {index_array{0, 2}, device_array<int>{next_rank(), rank}, comm};
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(halos, wishes)

BOOST_AUTO_TEST_CASE(ghosts_come_by_source_and_as_listed) {
  for (const std::size_t most : {0, 1, 2, 9, 100, 4000}) {
    deal(most);
    check_gathers<numbered_table>();
    check_gathers<lanewise::soa<float>>();
  }
}

BOOST_AUTO_TEST_CASE(a_plan_may_be_assigned_later) {
  mpi::halo later;
  const device_array<int> rows{5, 5, 5};
  device_array<int> ghosts;
  BOOST_TEST(later.ghost_count() == 0U);
  BOOST_TEST(throws<std::invalid_argument>([&] { later.gather(rows, ghosts); }, {"MPI_COMM_NULL"}));
  later = small_plan();
  later.gather(rows, ghosts);
  BOOST_TEST(holds(ghosts, {5, 5}));
}

BOOST_AUTO_TEST_CASE(more_than_the_window_holds) {
  using wide = support::blob<20001>;
  for (int round = 0; round < 2; ++round) {
    deal(6 * lanewise::detail::tuning::round_bytes / sizeof(wide));
    check_gathers<lanewise::soa<wide>>();
  }
}

BOOST_AUTO_TEST_CASE(each_ghost_is_added_to_its_row) {
  // The last takes several rounds.
  for (const std::size_t most : {0, 1, 9, 4000, ranks == 2 ? 500000 : 100}) {
    deal(most);
    id_list expected = own_ids();
    for (const wish& each : all) {
      expected[each.row] += each.source == rank ? each.id() + each.target : 0;
    }
    id_list ghosts = ghost_ids();
    for (std::int64_t& each : ghosts) {
      each += rank;
    }

    using numbers = lanewise::soa<std::int8_t, double, std::uint16_t, std::int64_t, std::uint32_t>;
    numbers rows;
    numbers added;
    write_rows(rows, own_ids());
    write_rows(added, ghosts);
    plan().add_back(added, rows);
    BOOST_TEST(holds_rows(rows, expected));

    write_rows(rows, own_ids());
    rows.append(added.reversed());
    plan(places()).add_back(rows, rows, lanewise::unchecked);
    rows.resize(row_count);
    BOOST_TEST(holds_rows(rows, expected));
  }
}

BOOST_AUTO_TEST_CASE(floats_add_up_in_the_documented_order) {
  deal(3000);
  const auto values = support::spread_numbers<float>(all.size(), -12, 12, random);
  std::vector<float> expected(row_count, 1);
  for (int distance = 0; distance < ranks; ++distance) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].source == rank && (all[i].target + distance) % ranks == rank) {
        expected[all[i].row] += values[i];
      }
    }
  }
  std::vector<float> ghosts;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].target == rank) {
      ghosts.push_back(values[i]);
    }
  }
  device_array<float> rows(row_count, 1.0F);
  plan().add_back(device_array<float>(ghosts), rows);
  BOOST_TEST(holds(rows, expected));
}

using floating_types = std::tuple<float, double>;

// Row 0 has one ghost more than a chain takes, row 1 as many, and row 2 far more.
BOOST_AUTO_TEST_CASE_TEMPLATE(a_crowded_row_adds_its_ghosts_up_as_a_segment, T, floating_types) {
  id_list named(129, 0);
  named.resize(129 + 128, 1);
  named.resize(30000, 2);
  std::shuffle(named.begin(), named.end(), random);
  const mpi::halo crowds(index_array(named), device_array<int>(named.size(), next_rank()), comm);
  const auto values = support::spread_numbers<T>(named.size(), -12, 3, random);
  std::vector<T> of_row[3];
  for (std::size_t i = 0; i < named.size(); ++i) {
    of_row[named[i]].push_back(values[i]);
  }
  const auto as_segment = [](const std::vector<T>& own) {
    device_array<T> sum;
    sum.reduce_rows_from(device_array<T>(own), own.size());
    return 1 + sum.get(0);
  };
  device_array<T> rows(3, T{1});
  crowds.add_back(device_array<T>(values), rows);
  BOOST_TEST(
      holds(rows, {as_segment(of_row[0]), std::accumulate(of_row[1].begin(), of_row[1].end(), T{1}),
                   as_segment(of_row[2])}));

  lanewise::fixed_point_array<T> ghosts(named.size(), 16);
  lanewise::fixed_point_array<T> added(3, 16);
  lanewise::fixed_point_array<T> direct(3, 16);
  ghosts.add_from(device_array<T>(values),
                  index_array(support::counting<std::int64_t>(named.size())));
  direct.add_from(device_array<T>(values), index_array(named));
  crowds.add_back(ghosts, added);
  device_array<T> expected;
  direct.copy_to(expected);
  added.copy_to(rows);
  BOOST_TEST(holds(rows, expected.to_host()));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(grids_add_exactly, T, floating_types) {
  // Cells 0 to 2 of every rank are ghosts of rank 0's cells 3 to 5.
  id_list rows;
  std::vector<int> targets;
  for (int i = 0; rank == 0 && i < 3 * ranks; ++i) {
    rows.push_back(3 + i % 3);
    targets.push_back(i / 3);
  }
  const mpi::halo edges(index_array(rows), device_array<int>(targets), index_array{0, 1, 2}, comm);

  const auto hard = support::spread_numbers<T>(300, -20, 3, random);
  const auto own = part(hard, split(hard.size()));
  lanewise::fixed_point_array<T> whole(1, 16);
  lanewise::fixed_point_array<T> grid(6, 16);
  whole.add_from(device_array<T>(hard), index_array(hard.size()));
  grid.add_from(device_array<T>(own), index_array(own.size()));
  grid.add_from(device_array<T>{17, 17, is_last() ? T{17} : 1}, index_array{1, 4, 2});
  edges.add_back(grid, grid.view());

  device_array<T> found;
  device_array<T> expected;
  grid.copy_to(found);
  whole.copy_to(expected);
  if (rank == 0) {
    BOOST_TEST(support::same_bits(found.get(3), expected.get(0)));
    BOOST_TEST((std::isnan(found.get(4)) && std::isnan(found.get(5))));
  }

  lanewise::fixed_point_array<T> other(6, is_last() ? 64 : 16);
  BOOST_TEST(throws<std::invalid_argument>([&] { edges.add_back(other, grid); }, {"quantum is"}));
  if (ranks > 1) {
    BOOST_TEST(
        throws<std::invalid_argument>([&] { edges.add_back(other, other); }, {"same", "quantum"}));
  }
}

BOOST_AUTO_TEST_CASE(a_use_allocates_nothing) {
  deal(100000);
  const mpi::halo listed = plan();
  const device_array<double> rows(row_count);
  device_array<double> ghosts(listed.ghost_count());
  device_array<double> sums(row_count);
  support::counting_resource memory;
  lanewise::memory_resource* const usual = lanewise::set_default_memory_resource(&memory);
  listed.gather(rows, ghosts);
  listed.add_back(ghosts, sums);
  lanewise::set_default_memory_resource(usual);
  BOOST_TEST(memory.allocations == 0U);
}

BOOST_AUTO_TEST_CASE(it_follows_the_work_on_each_stream) {
  const support::stream first;
  const support::stream second;
  index_array indices(1, 9, first.get());
  device_array<int> targets(1, -5, second.get());
  first.delay();
  indices.fill(1);
  second.delay(40);
  targets.fill(next_rank());
  const mpi::halo listed(indices, targets, comm);

  device_array<int> rows(2, -1, first.get());
  device_array<int> ghosts(second.get());
  first.delay();
  rows.fill(rank);
  listed.gather(rows, ghosts);
  BOOST_TEST(holds(ghosts, {previous_rank()}));
  second.delay();
  ghosts.fill(10);
  listed.add_back(ghosts, rows);
  BOOST_TEST(holds(rows, {rank, rank + 10}));
}

BOOST_AUTO_TEST_CASE(an_entry_for_no_rank_is_skipped) {
  const int right = is_last() ? mpi::drop : rank + 1;  // The ranks form an open line.
  const mpi::halo line(index_array{-1, 1, 99}, device_array<int>{mpi::drop, right, mpi::drop},
                       comm);
  device_array<int> rows{7, rank + 1};
  device_array<int> ghosts;
  line.gather(rows, ghosts);
  BOOST_TEST(holds(ghosts, std::vector<int>(rank == 0 ? 0 : 1, rank)));
  line.add_back(ghosts, rows);
  BOOST_TEST(holds(rows, {7, (is_last() ? 1 : 2) * (rank + 1)}));
}

BOOST_AUTO_TEST_CASE(a_row_that_is_named_and_a_place_needs_two_ranges) {
  const mpi::halo shift(index_array{0, 1}, device_array<int>(2, next_rank()),
                        index_array{is_last() ? 1 : 3, 2}, comm);
  device_array<int> rows{1, 2, 3, 4};
  BOOST_TEST(throws<std::invalid_argument>([&] { shift.gather(rows, rows); }, {"row 1 is both"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { shift.add_back(rows, rows); }, {"row 1 is both"}));
  device_array<int> ghosts(4);
  shift.gather(rows, ghosts);
  BOOST_TEST((holds(rows, {1, 2, 3, 4}) && ghosts.get(2) == 2));
}

BOOST_AUTO_TEST_CASE(a_plan_outlives_the_stream_of_its_lists) {
  struct stream_watch final : lanewise::memory_resource {
    lanewise::memory_resource* upstream = lanewise::default_memory_resource();
    int frees_on_the_default_stream = 0;
    int other_frees = 0;

    void* allocate(std::size_t bytes, std::size_t alignment, lanewise::stream_ref stream) override {
      return upstream->allocate(bytes, alignment, stream);
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment,
                    lanewise::stream_ref stream) override {
      ++(stream == lanewise::stream_ref() ? frees_on_the_default_stream : other_frees);
      upstream->deallocate(memory, bytes, alignment, stream);
    }
  } memory;
  lanewise::set_default_memory_resource(&memory);
  mpi::halo kept;
  {
    const support::stream stream;
    kept = mpi::halo(index_array(500, stream), device_array<int>(500, next_rank(), stream), comm);
  }
  lanewise::set_default_memory_resource(nullptr);
  device_array<int> row{0};
  kept.add_back(device_array<int>(500, 1), row);
  memory.other_frees = 0;
  kept = {};
  BOOST_TEST(
      (holds(row, {500}) && memory.frees_on_the_default_stream > 0 && memory.other_frees == 0));
}

BOOST_AUTO_TEST_CASE(a_bad_plan_on_one_rank_throws_on_all) {
  const index_array rows{0, 1};
  const device_array<int> here(2, rank);
  const int flaw = is_last() ? 1 : 0;
  BOOST_TEST(
      throws<std::out_of_range>([&] { return mpi::halo(index_array{0, -3 * flaw}, here, comm); },
                                {"mpi::halo", "the index -3 at position 1"}));
  BOOST_TEST(
      throws<std::out_of_range>([&] { return mpi::halo(rows, device_array<int>{0, -flaw}, comm); },
                                {"the rank -1 at position 1"}));
  BOOST_TEST(throws<std::out_of_range>(
      [&] { return mpi::halo(rows, device_array<int>{0, MPI_PROC_NULL * flaw}, comm); },
      {"mpi::drop"}));
  for (const int place : {5, 1 << 30}) {
    BOOST_TEST(throws<std::invalid_argument>(
        [&] { return mpi::halo(rows, here, device_array<int>{place, place + 1 - flaw}, comm); },
        {std::to_string(place).c_str(), "is the place of two ghosts"}));
  }
  BOOST_TEST(throws<std::out_of_range>(
      [&] { return mpi::halo(rows, here, device_array<int>{-flaw, 1}, comm); },
      {"the place -1 at position 0"}));
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { return mpi::halo(rows.subspan(0, 2 - flaw), here, comm); }, {"lengths 1 and 2"}));
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { return mpi::halo(rows, here, rows.subspan(0, 2 - flaw), comm); },
      {"2 ghosts, but 1 places"}));
}

BOOST_AUTO_TEST_CASE(so_does_a_bad_use_and_it_changes_nothing) {
  mpi::halo listed = small_plan();
  const std::size_t flaw = is_last() ? 1 : 0;
  device_array<int> rows{1, 2, 3, 4, 5};
  device_array<int> ghosts{7, 8};
  BOOST_TEST(
      throws<std::out_of_range>([&] { listed.gather(rows.subspan(0, 3 - flaw), ghosts); },
                                {"halo::gather", "the index 2 at position 1", "2 elements"}));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { listed.gather(rows, ghosts.subspan(0, 2 - flaw)); }));
  BOOST_TEST(throws<std::invalid_argument>([&] { listed.gather(rows, rows.subspan(3 - flaw, 2)); },
                                           {"overlaps"}));
  BOOST_TEST(
      throws<std::invalid_argument>([&] { listed.add_back(ghosts.subspan(flaw, 2 - flaw), rows); },
                                    {"halo::add_back", "2 ghosts, but 1 rows"}));
  BOOST_TEST(
      throws<std::out_of_range>([&] { listed.add_back(ghosts, rows.subspan(0, 3 - flaw)); }));

  const mpi::halo placed(index_array{0}, device_array<int>{rank}, index_array{1}, comm);
  BOOST_TEST(throws<std::out_of_range>([&] { placed.gather(rows, ghosts.subspan(0, 2 - flaw)); },
                                       {"the place 1 at position 0"}));
  if (ranks > 1) {
    device_array<float> unlike(5);
    BOOST_TEST(throws<std::invalid_argument>(
        [&] {
          is_last() ? listed.gather(unlike, unlike.subspan(3, 2)) : listed.gather(rows, ghosts);
        },
        {"is not making"}));
    BOOST_TEST(throws<std::invalid_argument>(
        [&] { (is_last() ? placed : listed).gather(rows, ghosts); }, {"with the same halo"}));
  }

  support::counting_resource memory;
  memory.fail_from = is_last() ? 1 : SIZE_MAX;
  device_array<int> empty({}, &memory);
  BOOST_TEST(throws<std::bad_alloc>([&] { listed.gather(rows, empty); }));
  BOOST_TEST((empty.empty() && holds(rows, {1, 2, 3, 4, 5}) && holds(ghosts, {7, 8})));

  if (is_last()) {
    BOOST_TEST(
        throws<std::out_of_range>([&] { listed.gather(empty, ghosts, lanewise::unchecked); }));
  }
  const mpi::halo moved = std::move(listed);
  // NOLINTNEXTLINE(bugprone-use-after-move): that is the mistake.
  BOOST_TEST(throws<std::invalid_argument>([&] { listed.gather(rows, ghosts); }, {"moved from"}));
  BOOST_TEST(moved.ghost_count() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
