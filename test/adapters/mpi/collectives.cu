// The reductions and the reverse, on any number of ranks. Every rank makes all of the data, and
// keeps a part.
#include <cmath>
#include <cstdint>
#include <lanewise/mpi.hpp>
#include <stdexcept>

#include "adapters/mpi/world.hpp"
#include "mpi/tuning.hpp"
#include "support/checks.hpp"
#include "support/numbers.hpp"

namespace mpi = lanewise::mpi;
using lanewise::device_array;
using support::holds;
using support::same_bits;
using support::throws;
using support::world;

namespace {

struct interval {
  int low;
  int high;
};

struct hull {
  LANEWISE_HOST_DEVICE interval operator()(interval a, interval b) const {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  }
};

struct each_and_product {
  LANEWISE_HOST_DEVICE cuda::std::array<double, 3> operator()(double a, float b) const {
    return {a, b, a * b};
  }
};

struct product {
  LANEWISE_HOST_DEVICE double operator()(double a, float b) const { return a * b; }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(collectives, world)

BOOST_AUTO_TEST_CASE(init_counts_once) {
  for (const int size : {0, 1, 2, 7, 50000, 50000}) {
    const auto numbers = scatter(support::counting<int>(size, 1));
    BOOST_TEST(mpi::reduce(numbers, std::int64_t{100}, lanewise::plus{}, comm) ==
               100 + std::int64_t{size} * (size + 1) / 2);
    BOOST_TEST(mpi::reduce(numbers.view(), 3, lanewise::maximum{}, comm) == std::max(3, size));
  }
  BOOST_TEST(mpi::reduce(device_array<int>{INT32_MAX}, 0, std::plus<>{}, comm) ==
             static_cast<int>(INT32_MAX * unsigned(ranks)));
  const interval all =
      mpi::reduce(scatter<interval>({{1, 2}, {-5, 0}, {3, 9}}), interval{0, 0}, hull{}, comm);
  BOOST_TEST((all.low == -5 && all.high == 9));
  BOOST_TEST(is_everywhere(
      mpi::reduce(scatter(support::mixed_floats(9999)), 0.0F, lanewise::plus{}, comm)));
}

BOOST_AUTO_TEST_CASE(a_function_of_each_row_counts_init_once) {
  for (const int size : {0, 1, 2, 7, 50000, 50000}) {
    const auto own = split(size);
    const lanewise::soa table(device_array<double>(part(support::counting<double>(size, 1), own)),
                              device_array<float>(own.second - own.first, 2.0F));
    const double init = rank == 0 ? 100 : -1;
    BOOST_TEST(mpi::transform_reduce(table, init, lanewise::plus{}, product{}, comm) ==
               100 + size * (size + 1.0));
    BOOST_TEST(mpi::transform_reduce(table.view(), 5.0, lanewise::minimum{}, product{}, comm) ==
               (size > 0 ? 2 : 5));
  }
}

BOOST_AUTO_TEST_CASE(minmax_keeps_the_rules) {
  for (int round = 0; round < 5; ++round) {
    BOOST_TEST(
        (mpi::minmax(scatter<short>({4, -7, 9, 2}), comm) == std::pair<short, short>(-7, 9)));
    BOOST_TEST(
        same_bits(mpi::minmax(scatter<float>({0.0F, -0.0F, 0.0F}), comm), std::pair(-0.0F, 0.0F)));
    const auto [least, greatest] = mpi::minmax(scatter<double>({1, 2, NAN, 3}), comm);
    BOOST_TEST((std::isnan(least) && std::isnan(greatest)));
  }
  BOOST_TEST((mpi::minmax(device_array<float>(), comm) == std::pair(HUGE_VALF, -HUGE_VALF)));
}

BOOST_AUTO_TEST_CASE(an_exact_sum_has_the_same_bits_for_any_split) {
  auto wide = support::spread_numbers<double>(30000, -1074, 900, random);
  const auto narrow = support::spread_numbers<float>(wide.size(), -20, 20, random);
  lanewise::exact_accumulator of_wide;
  lanewise::exact_accumulator of_narrow;
  lanewise::exact_accumulator of_products;
  for (std::size_t i = 0; i < wide.size(); ++i) {
    of_wide.add(wide[i]);
    of_narrow.add(narrow[i]);
    of_products.add(wide[i] * narrow[i]);
  }

  for (int round = 0; round < 4; ++round) {
    const auto own = split(wide.size());
    const lanewise::soa<double, float> table(device_array<double>(part(wide, own)),
                                             device_array<float>(part(narrow, own)));
    BOOST_TEST(same_bits(mpi::exact_sum(table.first(), comm), of_wide.value<double>()));
    BOOST_TEST(same_bits(mpi::exact_sum(table.second(), comm), of_narrow.value<float>()));
    BOOST_TEST(same_bits(mpi::exact_sum(table, product{}, comm), of_products.value<double>()));
    const cuda::std::array<double, 3> three = mpi::exact_sum(table, each_and_product{}, comm);
    BOOST_TEST(same_bits(three, {of_wide.value(), of_narrow.value(), of_products.value()}));
    lanewise::exact_accumulator mine;
    mine.add(table.first());
    BOOST_TEST(same_bits(mpi::exact_sum(mine, comm), of_wide));
  }
  BOOST_TEST(mpi::exact_sum(scatter<double>({1e100, -1, -1e100}), comm) == -1);
  BOOST_TEST(std::isnan(mpi::exact_sum(scatter<double>({HUGE_VAL, 1, -HUGE_VAL}), comm)));
}

BOOST_AUTO_TEST_CASE(each_rank_keeps_its_length_in_a_reverse) {
  for (const std::size_t size : {0, 1, 2, 3, 10, 11, 1000, 30001, 30002}) {
    const auto own = split(size);
    const auto numbers = support::counting<double>(size);
    std::vector<support::blob<3>> bytes(size);
    for (auto& three : bytes) {
      std::generate(three.begin(), three.end(), std::ref(random));
    }
    lanewise::soa<double, support::blob<3>> table(device_array<double>(part(numbers, own)),
                                                  device_array<support::blob<3>>(part(bytes, own)));
    mpi::reverse_in_place(table, comm);
    BOOST_TEST(holds(table.first(), part(support::reversed(numbers), own)));
    BOOST_TEST(holds(table.second(), part(support::reversed(bytes), own)));
    mpi::reverse_in_place(table.first(), comm);
    BOOST_TEST(holds(table.first(), part(numbers, own)));
  }
}

BOOST_AUTO_TEST_CASE(a_reverse_of_more_than_the_window_holds) {
  constexpr std::size_t size = lanewise::detail::tuning::round_bytes + 12345;
  const std::size_t first_size = ranks == 1 ? size : size / 2 + 999;
  const auto cut = [&](std::size_t at) {
    return at == 0 ? 0 : first_size + (size - first_size) * (at - 1) / std::max(1, ranks - 1);
  };
  const auto numbers = support::counting<std::uint64_t>(size);
  device_array<std::uint64_t> own(part(numbers, {cut(rank), cut(rank + 1)}));
  mpi::reverse_in_place(own, comm);
  BOOST_TEST(holds(own, part(support::reversed(numbers), {cut(rank), cut(rank + 1)})));
}

BOOST_AUTO_TEST_CASE(a_reverse_of_elements_larger_than_a_round) {
  using page = std::array<int, lanewise::detail::tuning::round_bytes / sizeof(int) + 1>;
  constexpr std::size_t words = std::tuple_size_v<page>;
  const auto words_of = [&](int owner) { return support::counting<int>(words, 7 * owner); };
  device_array<int> own(words_of(rank));
  mpi::reverse_in_place(lanewise::device_span(reinterpret_cast<page*>(own.data()), 1), comm);
  BOOST_TEST(holds(own, words_of(ranks - 1 - rank)));
}

BOOST_AUTO_TEST_CASE(any_communicator_and_no_stolen_messages) {
  int message = 0;
  MPI_Request pending = MPI_REQUEST_NULL;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(comm, rank % 2, rank, &half);
  MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &pending);
  device_array<int> own{rank};
  mpi::reverse_in_place(own, half);
  const int last = ranks - 1 - (ranks - 1 - rank) % 2;
  BOOST_TEST(own.get(0) == last - rank + rank % 2);
  MPI_Send(&last, 1, MPI_INT, rank / 2, 0, half);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  BOOST_TEST(message == last);
  MPI_Comm_free(&half);
}

BOOST_AUTO_TEST_CASE(a_bad_argument_on_one_rank_throws_on_all) {
  const bool is_odd_one = rank == ranks - 1;
  device_array<int> a{1, 2};
  device_array<int> b{3, 4};
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { mpi::reverse_in_place(lanewise::soa_span<int, int>(a, is_odd_one ? a : b), comm); },
      {"mpi::reverse_in_place", "overlaps"}));
  BOOST_TEST(throws<std::invalid_argument>([&] { return mpi::minmax(a, MPI_COMM_NULL); },
                                           {"MPI_COMM_NULL"}));

  if (ranks > 1) {
    device_array<float> other_type{1, 2};
    const auto disagrees = [&](auto one, auto others) {
      return throws<std::invalid_argument>([&] { is_odd_one ? void(one()) : void(others()); },
                                           {"is not making rank 0's call"});
    };
    BOOST_TEST(disagrees([&] { mpi::reverse_in_place(other_type, comm); },
                         [&] { mpi::reverse_in_place(a, comm); }));
    BOOST_TEST(disagrees([&] { return mpi::exact_sum(other_type, comm); },
                         [&] { return mpi::minmax(a, comm); }));
    const lanewise::soa<double, float> table(2);
    BOOST_TEST(disagrees([&] { return mpi::exact_sum(table.second(), comm); },
                         [&] { return mpi::exact_sum(table.first(), comm); }));
    BOOST_TEST(disagrees([&] { return mpi::exact_sum(table, product{}, comm); },
                         [&] { return mpi::exact_sum(table.second(), comm); }));
    BOOST_TEST(disagrees([&] { return mpi::exact_sum(table, each_and_product{}, comm); },
                         [&] { return mpi::exact_sum(table, product{}, comm); }));
    BOOST_TEST(disagrees([&] { return mpi::exact_sum(lanewise::exact_accumulator(), comm); },
                         [&] { return mpi::exact_sum(table.first(), comm); }));
    BOOST_TEST(disagrees([&] { return mpi::reduce(a, 0, lanewise::plus{}, comm); },
                         [&] { return mpi::reduce(a, 0, lanewise::maximum{}, comm); }));
  }
  BOOST_TEST((holds(a, {1, 2}) && mpi::reduce(b, 0, lanewise::plus{}, comm) == 7 * ranks));
}

BOOST_AUTO_TEST_SUITE_END()

// CTest runs this apart, on two ranks.
BOOST_FIXTURE_TEST_SUITE(large, world)

BOOST_AUTO_TEST_CASE(a_rank_holds_more_than_2_to_the_31) {
  const std::size_t size = (std::size_t{1} << 31) + (rank == 0 ? 5 : 2);
  device_array<std::int8_t> own(size, static_cast<std::int8_t>(rank));
  own.set(1, static_cast<std::int8_t>(10 + rank));
  own.set(size - 1, static_cast<std::int8_t>(20 + rank));
  BOOST_TEST(mpi::reduce(own, std::int64_t{0}, lanewise::plus{}, comm) ==
             (std::int64_t{1} << 31) + 62);
  mpi::reverse_in_place(own, comm);
  if (rank == 0) {
    BOOST_TEST((own.get(0) == 21 && own.get(size - 5) == 11 && own.get(size - 3) == 20));
    BOOST_TEST(own.reduce() == (std::int64_t{1} << 31) + 52);
  } else {
    BOOST_TEST((own.get(size - 2) == 10 && own.reduce() == 10));
  }
}

BOOST_AUTO_TEST_SUITE_END()
