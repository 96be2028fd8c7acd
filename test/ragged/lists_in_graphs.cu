// A graph that works on a ragged table, replayed after the table has got new lists.
#include "support/graph.hpp"
#include "support/lists.hpp"

BOOST_AUTO_TEST_SUITE(lists_in_graphs)

using namespace support;

namespace {

struct become_own_number {
  __device__ void operator()(std::size_t i, int& entry) const { entry = static_cast<int>(i) + 1; }
};

struct as_it_is {
  __device__ int operator()(std::size_t /*list*/, int entry) const { return entry; }
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_replay_follows_as_many_lists_that_fit_the_same_memory) {
  const stream own;
  lanewise::ragged<int> table(own);
  lanewise::device_array<int> sums(3, own);
  table.reserve(3, 9000);
  write_numbered(table, {300, 2, 900});
  const graph steps(own.get(), [&] {
    table.for_each(become_own_number{});
    sums.reduce_lists_from(table, 0, lanewise::plus{}, as_it_is{});
  });
  for (const std::vector<int>& lengths : host_lists<int>{{1, 5000, 3999}, {0, 0, 0}, {7, 0, 1}}) {
    write_numbered(table, lengths);
    steps.replay(own.get());
    BOOST_TEST(holds(sums, {lengths[0], 2 * lengths[1], 3 * lengths[2]}));
  }
}

BOOST_AUTO_TEST_SUITE_END()
