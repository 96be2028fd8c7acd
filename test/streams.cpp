// Operands on different streams. Only on a GPU can a delay show a missing order.
#include <thread>

#include "support/checks.hpp"

using support::counting;
using support::holds;
using ints = lanewise::device_array<int>;

namespace {

/// Two streams, with the kernels loaded: loading one would wait for the device and hide a race.
struct two_streams {
  support::stream slow;
  support::stream fast;

  two_streams() {
    ints warm(4, 1, slow);
    ints result(1, 0, fast);
    warm.reverse().clone().reduce_into(result, 0);
    result.synchronize();
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(streams, two_streams)

BOOST_AUTO_TEST_CASE(an_operation_follows_its_inputs_work) {
  ints source(4, 0, slow);
  ints target(4, 0, fast);
  ints result(1, 0, fast);
  slow.delay();
  source.fill(7);
  target.reverse_from(source);
  BOOST_TEST(holds(target, {7, 7, 7, 7}));

  slow.delay();
  source.fill(2);
  source.reduce_into(result, 0);
  BOOST_TEST(result.get(0) == 8);
}

BOOST_AUTO_TEST_CASE(later_work_on_an_input_follows_the_operation) {
  ints source(counting<int>(4), fast);
  ints target(4, 0, slow);
  slow.delay();
  target.copy_from(source);
  source.fill(9);
  BOOST_TEST(holds(target, {0, 1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(an_input_may_be_destroyed_straight_after) {
  ints target(4, 0, slow);
  slow.delay();
  target.copy_from(ints(4, 3, fast));
  const ints reuses_the_memory(4, 8, fast);
  BOOST_TEST(holds(target, {3, 3, 3, 3}));
}

BOOST_AUTO_TEST_CASE(a_change_of_stream_keeps_the_order) {
  ints array(4, 0, slow);
  slow.delay();
  array.fill(5);
  array.set_stream(fast);
  BOOST_TEST(array.stream().get() == fast.get());
  BOOST_TEST(holds(array, {5, 5, 5, 5}));

  ints second(4, 0, slow);
  slow.delay();
  second.fill(6);
  const lanewise::soa_pair<int> pair(std::move(array), std::move(second));
  BOOST_TEST(holds(pair.second(), {6, 6, 6, 6}));
}

BOOST_AUTO_TEST_CASE(host_values_are_free_on_return) {
  ints array(2, 0, slow);
  int value = 5;
  slow.delay();
  array.fill(value);
  value = 4;
  array.set(0, value);
  value = 6;
  BOOST_TEST(holds(array, {value - 2, value - 1}));
}

BOOST_AUTO_TEST_CASE(threads_reduce_at_once) {
  const ints shared(100000, 1);
  std::array<int, 4> wrong{};
  std::vector<std::thread> threads;
  threads.reserve(wrong.size());
  for (int& count : wrong) {
    threads.emplace_back([&] {
      const support::stream stream;
      const ints own(50000, 2, stream);
      ints result(1, 0, stream);
      for (int round = 0; round < 20; ++round) {
        own.reduce_into(result, round);
        count += shared.reduce() != 100000 || result.get(0) != 100000 + round ? 1 : 0;
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  BOOST_TEST(wrong == (std::array<int, 4>{}));
}

BOOST_AUTO_TEST_SUITE_END()
