// The MPI calls on a `column_set`.
#include <stdexcept>

#include "adapters/mpi/world.hpp"

namespace mpi = lanewise::mpi;
using lanewise::column_set;
using support::holds;
using support::throws;
using ints = lanewise::device_array<int>;
using doubles = lanewise::device_array<double>;

namespace {

struct separate_arrays : support::world {
  support::stream own_stream;
  ints ids{10 * rank, 10 * rank + 1};
  doubles masses{{0.5 + rank, 0.25}, own_stream};
  column_set set{ids, masses};
  ints to_next = ints(2, next_rank());
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sets, separate_arrays)

BOOST_AUTO_TEST_CASE(rows_migrate_and_the_members_grow) {
  mpi::migrate(set, ints{ranks - 1, mpi::drop}, comm);
  std::vector<int> expected_ids;
  std::vector<double> expected_masses;
  for (int i = 0; is_last() && i < ranks; ++i) {
    const int source = (i + ranks - 1) % ranks;  // Its own row comes first.
    expected_ids.push_back(10 * source);
    expected_masses.push_back(0.5 + source);
  }
  BOOST_TEST((holds(ids, expected_ids) && holds(masses, expected_masses)));
}

BOOST_AUTO_TEST_CASE(another_rank_may_have_a_soa) {
  lanewise::soa<int, double> table(ids.clone(), masses.clone());
  is_last() ? mpi::reverse_in_place(table, comm) : mpi::reverse_in_place(set, comm);
  const int mirror = 10 * (ranks - 1 - rank);
  BOOST_TEST(holds(is_last() ? table.first() : ids.view(), {mirror + 1, mirror}));
}

BOOST_AUTO_TEST_CASE(ghosts_are_gathered_and_added_back) {
  const mpi::halo plan(ints{0, 0}, to_next, comm);
  ints ghost_ids;
  doubles ghost_masses;
  const column_set ghosts(ghost_ids, ghost_masses);
  plan.gather(set, ghosts);
  BOOST_TEST(holds(ghost_ids, std::vector(2, 10 * previous_rank())));
  BOOST_TEST(holds(ghost_masses, std::vector(2, 0.5 + previous_rank())));
  plan.add_back(ghosts, set);
  BOOST_TEST((holds(ids, {30 * rank, 10 * rank + 1}) && holds(masses, {1.5 + 3 * rank, 0.25})));
}

BOOST_AUTO_TEST_CASE(a_bad_set_on_one_rank_throws_on_all) {
  const mpi::halo plan(ints{0, 1}, to_next, comm);
  lanewise::soa<int, double> ghosts(2);
  const auto all_refuse = [&](const column_set& bad, const char* text) {
    const column_set& own = is_last() ? bad : set;
    BOOST_TEST(throws<std::invalid_argument>([&] { mpi::migrate(own, to_next, comm); }, {text}));
    BOOST_TEST(throws<std::invalid_argument>([&] { mpi::reverse_in_place(own, comm); }, {text}));
    BOOST_TEST(throws<std::invalid_argument>([&] { plan.gather(ghosts, own); }, {text}));
    BOOST_TEST(throws<std::invalid_argument>([&] { plan.add_back(ghosts, own); }, {text}));
  };
  doubles longer(3);
  all_refuse(column_set(ids, longer), "the lengths 2 and 3 differ");
  all_refuse(column_set(ids, std::as_const(masses)), "a const member");

  const column_set with_view(ids, masses.view());
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { mpi::migrate(is_last() ? with_view : set, to_next, comm); }, {"holds a view"}));
  lanewise::soa<float, double> of_floats(2);
  BOOST_TEST(throws<std::invalid_argument>([&] { plan.add_back(of_floats, set); }, {"column 0"}));
  lanewise::soa_pair<bool> flags(2);
  BOOST_TEST(throws<std::invalid_argument>(
      [&] { plan.add_back(flags.first(), column_set(flags.second())); }, {"column 0"}));
  BOOST_TEST((holds(ids, {10 * rank, 10 * rank + 1}) && holds(masses, {0.5 + rank, 0.25})));
}

BOOST_AUTO_TEST_SUITE_END()
