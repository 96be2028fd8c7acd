// Operands on different non-blocking streams, one of which a slow kernel holds back.
#include <functional>
#include <thread>

#include "guarantees/cuda_spy.hpp"
#include "guarantees/each_operation.hpp"

using namespace guarantees;

namespace {

struct two_streams {
  support::stream targets;
  support::stream inputs;

  [[nodiscard]] setting setting_for(const reference& plain) const {
    return plain.setting_for(several_tiles, targets, inputs);
  }

  /// The inputs get their contents late.
  [[nodiscard]] bool follows_its_inputs(const operation& each, const reference& plain) const {
    operands on(setting_for(plain));
    on.spoil_inputs();
    lanewise::stream_ref(inputs).synchronize();
    inputs.delay();
    on.load_inputs();
    each.on_views(on);
    return plain.matches(on);
  }

  /// The operation starts late, and `afterwards` does its worst to the inputs at once.
  template <class Afterwards>
  [[nodiscard]] bool precedes_later_work(const operation& each, const reference& plain,
                                         Afterwards afterwards) const {
    operands on(setting_for(plain));
    lanewise::stream_ref(inputs).synchronize();
    targets.delay();
    on.load_targets();
    each.on_containers(on);
    afterwards(on);
    return plain.matches(on);
  }
};

void overwrite(operands& on) { on.spoil_inputs(); }

bool spans_two_streams(const reference& plain) {
  return (plain.parts >> source).any() && (plain.parts << (plain.parts.size() - source)).any();
}

bool is_busy(const support::stream& stream) {
  return cudaStreamQuery(stream.get()) == cudaErrorNotReady;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(stream_order, two_streams)

BOOST_AUTO_TEST_CASE(holds_for_every_operation) {
  for_each_operation([&](const operation& each, const reference& plain) {
    BOOST_TEST(follows_its_inputs(each, plain));
    BOOST_TEST(precedes_later_work(each, plain, overwrite));
    BOOST_TEST(precedes_later_work(each, plain, [&](operands& on) {
      on.destroy_inputs();
      operands(plain.setting_for(several_tiles, inputs, inputs))
          .spoil_inputs();  // In the same memory.
    }));
  });
}

BOOST_AUTO_TEST_CASE(holds_when_a_later_launch_of_a_call_fails) {
  using wide = support::blob<9000>;  // Each such column takes a launch of its own.
  wide sevens{};
  sevens.fill(7);
  lanewise::soa_pair<wide> from(100, inputs);
  lanewise::soa_pair<wide> to(100, targets);
  to.reverse_from(from);
  from.fill(sevens, sevens);
  from.synchronize();

  targets.delay();
  spy.launches_left = 1;
  BOOST_CHECK_THROW(to.reverse_from(from), lanewise::out_of_memory);
  spy.launches_left = LONG_MAX;
  from.fill({}, {});
  BOOST_TEST(support::holds(to.first(), std::vector(100, sevens)));
}

// These tell by the clock, which a sanitizer upsets.

BOOST_AUTO_TEST_CASE(the_checks_fail_without_the_ordering, *boost::unit_test::label("timing")) {
  for_each_operation([&](const operation& each, const reference& plain) {
    // A check of indices waits for their stream, and a temporary is not the input that is spoilt.
    if (spans_two_streams(plain) && !each.has(waits | allocates)) {
      spy.drops_stream_order = true;
      BOOST_TEST(!follows_its_inputs(each, plain));
      BOOST_TEST(!precedes_later_work(each, plain, overwrite));
      spy.drops_stream_order = false;
    }
  });
}

BOOST_AUTO_TEST_CASE(no_operation_waits_for_a_stranger, *boost::unit_test::label("timing")) {
  const support::stream stranger;
  for_each_operation([&](const operation& each, const reference& plain) {
    operands on(setting_for(plain));
    operands warm_up(setting_for(plain));  // A longer array may take other kernels.
    each.on_containers(warm_up);
    BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    lanewise::trim_memory();  // So that scratch is allocated again.
    stranger.delay(100);
    each.on_containers(on);
    BOOST_TEST(is_busy(stranger));
    lanewise::stream_ref(stranger).synchronize();
  });
}

BOOST_AUTO_TEST_CASE(none_waits_for_a_thread_in_a_transfer, *boost::unit_test::label("timing")) {
  const support::stream stranger;
  lanewise::device_array<int> late(1 << 20, 5, stranger);
  std::vector<int> pageable(late.size());
  const std::function<void()> transfers[] = {
      [&] { static_cast<void>(late.get(0)); }, [&] { late.copy_to_host(pageable.data()); },
      [&] { late.copy_from_host(pageable.data(), pageable.size()); }};
  std::size_t turn = 0;
  for_each_operation([&](const operation& each, const reference& plain) {
    operands on(setting_for(plain));
    operands warm_up(setting_for(plain));
    each.on_containers(warm_up);
    BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    stranger.delay(100);
    std::thread waiter(transfers[turn++ % std::size(transfers)]);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    each.on_containers(on);
    BOOST_TEST(is_busy(stranger));
    waiter.join();
  });
}

BOOST_AUTO_TEST_CASE(a_snapshot_does_not_wait, *boost::unit_test::label("timing")) {
  const lanewise::soa_pair<float> table(1 << 20, inputs);
  lanewise::soa_pair<float> columns(targets, lanewise::pinned_memory_resource());
  lanewise::device_array<float> records(targets, lanewise::pinned_memory_resource());
  for (const int milliseconds : {0, 100}) {  // The first time allocates.
    inputs.delay(milliseconds);
    columns.copy_from(table);
    records.interleave_from(table);
  }
  lanewise::stream_ref().wait_for(targets);
  BOOST_TEST((is_busy(inputs) && is_busy(targets)));
}

BOOST_AUTO_TEST_CASE(only_those_that_say_so_wait_at_all, *boost::unit_test::label("timing")) {
  for_each_operation([&](const operation& each, const reference& plain) {
    operands on(plain.setting_for(1, targets));
    cudaEvent_t after_delay = nullptr;
    BOOST_TEST_REQUIRE(cudaEventCreate(&after_delay) == cudaSuccess);
    targets.delay(30);
    cudaEventRecord(after_delay, targets.get());
    each.on_containers(on);
    BOOST_TEST((cudaEventQuery(after_delay) == cudaSuccess) == each.has(waits));
    cudaEventDestroy(after_delay);
    lanewise::stream_ref(targets).synchronize();
  });
}

BOOST_AUTO_TEST_SUITE_END()
