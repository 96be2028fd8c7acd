// `mpi::migrate`, on any number of ranks. Every rank works out what all of them send.
#include <cstdint>
#include <stdexcept>

#include "adapters/mpi/mpi_spy.hpp"
#include "adapters/mpi/world.hpp"
#include "mpi/tuning.hpp"

namespace mpi = lanewise::mpi;
using lanewise::device_array;
using support::holds;
using support::holds_rows;
using support::id_list;
using support::numbered_table;
using support::throws;
using support::write_rows;

namespace {

struct movers : support::world {
  std::vector<std::vector<int>> targets;  // Of each rank's rows.

  /// Gives each rank up to `most_rows`, of which about `percent` go to `choose()`.
  template <class Choose>
  void deal(std::size_t most_rows, unsigned percent, Choose choose) {
    targets.assign(ranks, {});
    for (int source = 0; source < ranks; ++source) {
      targets[source].resize(random() % 4 == 0 ? 0 : most_rows - random() % (most_rows / 2 + 1));
      for (int& target : targets[source]) {
        target = random() % 100 < percent ? choose() : source;
      }
    }
  }

  void deal(std::size_t most_rows, unsigned percent) {
    deal(most_rows, percent, [&] {
      const auto target = static_cast<int>(random() % (ranks + 1));
      return target < ranks ? target : mpi::drop;
    });
  }

  [[nodiscard]] id_list ids_on(int source) const {
    return support::counting<std::int64_t>(targets[source].size(), source * 1000003);
  }

  [[nodiscard]] id_list ids_from(int source) const {
    id_list ids;
    for (const std::int64_t id : ids_on(source)) {
      if (targets[source][id - source * 1000003] == rank) {
        ids.push_back(id);
      }
    }
    return ids;
  }

  /// With `any_order`, the rows that stay from past the new end fill the holes.
  [[nodiscard]] id_list expected(bool keeps_order = true) const {
    id_list ids = ids_from(rank);
    if (!keeps_order) {
      id_list filled = ids_on(rank);
      filled.resize(ids.size());
      auto last = ids.end();
      for (std::size_t row = filled.size(); row-- > 0;) {
        filled[row] = targets[rank][row] == rank ? filled[row] : *--last;
      }
      ids = filled;
    }
    for (int source = 0; source < ranks; ++source) {
      const id_list arrivals = source != rank ? ids_from(source) : id_list();
      ids.insert(ids.end(), arrivals.begin(), arrivals.end());
    }
    return ids;
  }

  template <class Table, class... Tags>
  bool migrates(Tags... tags) {
    Table table;
    write_rows(table, ids_on(rank));
    const std::size_t kept = mpi::migrate(table, device_array<int>(targets[rank]), comm, tags...);
    return kept == ids_from(rank).size() && holds_rows(table, expected(sizeof...(Tags) == 0));
  }
};

template <std::size_t... Is>
lanewise::soa<decltype(short{Is})...> table_of(std::index_sequence<Is...>);

struct labelled {
  double value;
  std::uint32_t rank;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(migration, movers)

BOOST_AUTO_TEST_CASE(rows_arrive_by_source_and_in_order) {
  for (const std::size_t size : {0, 1, 3, 70, 3000}) {
    for (const unsigned percent : {0, 2, 50, 100}) {
      deal(size, percent);
      BOOST_TEST(migrates<numbered_table>());
      BOOST_TEST(migrates<numbered_table>(lanewise::any_order));
    }
  }
}

BOOST_AUTO_TEST_CASE(every_row_to_one_rank_or_to_none) {
  for (const int target : {0, ranks / 2, ranks - 1, mpi::drop}) {
    deal(2000, 100, [&] { return target; });
    BOOST_TEST(migrates<numbered_table>());
  }
}

BOOST_AUTO_TEST_CASE(more_than_the_window_holds_and_more_columns_than_a_record) {
  using wide = support::blob<20001>;
  for (const unsigned percent : {100, 100, 40}) {
    deal(6 * lanewise::detail::tuning::round_bytes / sizeof(wide), percent);
    BOOST_TEST((migrates<lanewise::soa<std::int64_t, wide>>()));
  }
  deal(300, 50);
  BOOST_TEST(migrates<decltype(table_of(std::make_index_sequence<40>{}))>());
}

BOOST_AUTO_TEST_CASE(the_ranks_may_be_a_column_or_a_field_of_the_rows) {
  lanewise::soa<int, int> table(device_array<int>{1, 2, 3 + rank},
                                device_array<int>{mpi::drop, rank, next_rank()});
  mpi::migrate(table, table.second(), comm);
  BOOST_TEST(
      (holds(table.first(), {2, 3 + previous_rank()}) && holds(table.second(), {rank, rank})));

  device_array<labelled> records{{0.5 + rank, static_cast<std::uint32_t>(next_rank())}};
  mpi::migrate(records, records.field(&labelled::rank), comm);
  BOOST_TEST((records.size() == 1 && records.get(0).value == 0.5 + previous_rank()));
}

BOOST_AUTO_TEST_CASE(it_follows_the_work_on_each_stream) {
  const support::stream first;
  const support::stream second;
  device_array<int> rows(1000, -1, first.get());
  device_array<int> owners(1000, rank, second.get());
  first.delay();
  rows.fill(rank);
  second.delay(40);
  owners.fill(next_rank());
  mpi::migrate(rows, owners, comm);
  BOOST_TEST(holds(rows, std::vector<int>(1000, previous_rank())));
}

BOOST_AUTO_TEST_CASE(a_bad_argument_on_one_rank_changes_no_table) {
  numbered_table table;
  write_rows(table, {4, 5, 6});
  const device_array<int> good(3, next_rank());
  for (const int bad : {ranks, -1, MPI_PROC_NULL, INT32_MIN, INT32_MAX}) {
    const device_array<int> owners{rank, is_last() ? bad : 0, is_last() ? ranks + 1 : 0};
    const std::string text = "the rank " + std::to_string(bad) + " at position 1";
    BOOST_TEST(throws<std::out_of_range>([&] { return mpi::migrate(table, owners, comm); },
                                         {"mpi::migrate", text.c_str(), "mpi::drop"}));
  }
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { return mpi::migrate(table, good.subspan(0, is_last() ? 2 : 3), comm); },
      {"the lengths 3 and 2 differ"}));
  if (ranks > 1) {
    lanewise::soa<std::int64_t, support::blob<3>, double, float> unlike(3);
    BOOST_TEST(throws<std::invalid_argument>(
        [&] {
          return is_last() ? mpi::migrate(unlike, good, comm) : mpi::migrate(table, good, comm);
        },
        {"is not making rank 0's call"}));
  }
  BOOST_TEST(holds_rows(table, {4, 5, 6}));

  device_array<support::blob<(2 << 20) + 1>> giants(3, lanewise::no_init);
  BOOST_TEST(throws<std::length_error>([&] { return mpi::migrate(giants, good, comm); },
                                       {"a row has 2097153 bytes"}));
}

BOOST_AUTO_TEST_CASE(so_does_each_allocation_that_fails) {
  // So many leave the last rank, and arrive there, that its scratch comes from the resource.
  targets.assign(ranks, std::vector<int>(100, ranks - 1));
  targets.front().resize(80000, ranks - 1);
  targets.back().assign(70000, mpi::drop);
  targets.back()[7] = ranks - 1;
  const device_array<int> owners(targets[rank]);
  support::counting_resource memory;
  numbered_table table({}, &memory);
  write_rows(table, ids_on(rank));
  std::size_t failures = 0;
  const auto fails = [&] {
    memory.fail_from = is_last() ? memory.allocations + failures + 1 : SIZE_MAX;
    return throws<std::bad_alloc>([&] { return mpi::migrate(table, owners, comm); });
  };
  for (; fails(); ++failures) {
    BOOST_TEST(holds_rows(table, ids_on(rank)));
  }
  BOOST_TEST(failures >= (ranks > 1 ? 8U : 3U));
  BOOST_TEST(holds_rows(table, expected()));
}

BOOST_AUTO_TEST_CASE(a_table_that_fills_most_of_the_memory_takes_more_rows) {
  constexpr int size = 20000;
  support::counting_resource memory;
  lanewise::soa<int, int, int, int> rows(size, {}, &memory);
  memory.limit_bytes = memory.live_bytes * 10 / 6;
  rows.column<0>().copy_from(device_array<int>(support::counting<int>(size)));
  rows.column<3>().fill(rank);
  rows.column<3>().subspan(0, 2).fill(ranks - 1);
  rows.column<3>().set(0, is_last() ? 0 : ranks - 1);  // So the rank that grows also loses a row.
  mpi::migrate(rows, rows.column<3>(), comm);

  std::vector<int> ids = support::counting<int>(size);
  if (ranks > 1) {
    ids.erase(ids.begin(), ids.begin() + (is_last() ? 1 : 2));
    for (int source = 0; is_last() && source < ranks - 1; ++source) {
      ids.insert(ids.end(), {0, 1});
    }
    ids.resize(ids.size() + (rank == 0 ? 1 : 0), 0);
  }
  BOOST_TEST(
      (holds(rows.column<0>(), ids) && holds(rows.column<3>(), std::vector(ids.size(), rank))));
}

BOOST_AUTO_TEST_CASE(scratch_follows_the_rows_that_move) {
  constexpr std::size_t size = 400000;
  constexpr std::size_t moved = 70000;
  support::counting_resource memory;
  device_array<double> rows(size, {}, {}, &memory);
  device_array<int> owners(size, rank);
  owners.subspan(9, moved).fill(next_rank());
  mpi::migrate(rows, owners, comm);
  BOOST_TEST(memory.peak_bytes - size * sizeof(double) <= moved * (sizeof(double) + 32) + 1024);
}

BOOST_AUTO_TEST_SUITE_END()

// CTest runs this apart, on two ranks.
BOOST_FIXTURE_TEST_SUITE(large, support::world)

BOOST_AUTO_TEST_CASE(more_than_2_to_the_31_bytes_go_to_one_rank) {
  using page = std::array<std::uint64_t, 512>;
  const std::size_t size = rank == 0 ? (1 << 19) + 3 : 0;
  device_array<page> pages(size);
  const lanewise::device_span words(reinterpret_cast<std::uint64_t*>(pages.data()), size * 512);
  if (rank == 0) {
    words.fill(1);
    words.set(5, 7);
    words.set(words.size() - 1, 9);
  }
  support::take_traffic();
  mpi::migrate(pages, device_array<int>(size, 1), comm);
  const support::mpi_traffic traffic = support::take_traffic();
  BOOST_TEST(traffic.highest - traffic.lowest <= 8U << 20);

  const lanewise::device_span arrived(reinterpret_cast<std::uint64_t*>(pages.data()),
                                      pages.size() * 512);
  BOOST_TEST(pages.size() == (rank == 1 ? (1U << 19) + 3 : 0));
  if (rank == 1) {
    BOOST_TEST((arrived.get(5) == 7 && arrived.get(arrived.size() - 1) == 9));
    BOOST_TEST(arrived.reduce() == arrived.size() + 14);
  }
}

BOOST_AUTO_TEST_SUITE_END()
