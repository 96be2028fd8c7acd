// Changing streams, and host values on a busy one. Only on a GPU can a delay show a missing order.
#include "support/checks.hpp"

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

BOOST_AUTO_TEST_CASE(a_stream_waits_for_another) {
  ints array(4, 0, slow);
  const lanewise::device_span unseen(array.data(), 4, fast);
  slow.delay();
  array.fill(5);
  unseen.stream().wait_for(array.stream());
  BOOST_TEST(holds(unseen, {5, 5, 5, 5}));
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

BOOST_AUTO_TEST_CASE(an_owned_stream_is_ordered_with_the_default_one) {
  std::array<lanewise::stream, 2> owned;
  const lanewise::stream_ref first = owned[0];
  BOOST_TEST((first != lanewise::stream_ref() && first != lanewise::stream_ref(owned[1])));
  owned[1] = std::move(owned[0]);
  BOOST_TEST((lanewise::stream_ref(owned[0]) == lanewise::stream_ref() &&
              lanewise::stream_ref(owned[1]) == first));

  lanewise::device_array<int> numbers(3, 1, owned[1]);
  lanewise::fixed_point_array<float> grid(3, 1, owned[1]);
  slow.delay();
  owned[1].wait_for(slow);
  numbers.fill(2);
  BOOST_TEST(lanewise::device_span(numbers.data(), 3).reduce() == 6);
  owned[1].synchronize();
  grid.synchronize();
}

BOOST_AUTO_TEST_SUITE_END()
