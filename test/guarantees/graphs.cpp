// Graph capture. CTest gives this suite a process of its own, so its first case finds nothing warm.
#include <deque>
#include <functional>
#include <thread>

#include "guarantees/each_operation.hpp"
#include "support/graph.hpp"
#include "support/sorted.hpp"

BOOST_AUTO_TEST_SUITE(graphs)

using namespace guarantees;
using support::graph;
using support::holds;
using ints = lanewise::device_array<int>;

namespace {

void follow(const support::stream& earlier, const support::stream& later) {
  cudaEvent_t event = nullptr;
  BOOST_TEST_REQUIRE(cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess);
  BOOST_TEST_REQUIRE(cudaEventRecord(event, earlier.get()) == cudaSuccess);
  BOOST_TEST_REQUIRE(cudaStreamWaitEvent(later.get(), event) == cudaSuccess);
  cudaEventDestroy(event);
}

void wait_for_device() { BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess); }

/// Against a direct run on the same operands.
bool matches(operands& on, const operation& each) {
  operands direct(setting{several_tiles});
  each.on_containers(direct);
  return on.read() == direct.read();
}

bool is_refused(const std::function<void()>& call) {
  return support::throws<lanewise::cuda_error>(call, {"during graph capture"});
}

}  // namespace

BOOST_AUTO_TEST_CASE(captured_cold_and_replayed_on_either_stream) {
  const support::stream home;
  const support::stream elsewhere;
  std::deque<operands> all_operands;
  std::deque<graph> all_graphs;
  std::vector<operation> captured;
  for (const operation& each : catalogue()) {
    if (each.can_be_captured()) {
      captured.push_back(each);
      operands& on = all_operands.emplace_back(setting{several_tiles, home});
      all_graphs.emplace_back(home.get(), [&] { each.on_views(on); });
    }
  }

  const ints other_work(3000000, 1, home);
  ints other_sum(1, 0, home);
  for (std::size_t i = 0; i < captured.size(); ++i) {
    for (const support::stream* stream : {&home, &elsewhere, &elsewhere, &home}) {
      all_operands[i].load_targets();
      follow(home, *stream);
      for (int round = 0; round < 5; ++round) {
        other_work.reduce_into(other_sum, round);
      }
      all_graphs[i].replay(stream->get());
      follow(*stream, home);
      BOOST_TEST((matches(all_operands[i], captured[i]) && other_sum.get(0) == 3000004),
                 captured[i].name);
    }
  }
}

BOOST_AUTO_TEST_CASE(every_capture_of_a_call_has_the_same_nodes) {
  const support::stream stream;
  for_each_operation([&](const operation& each, const reference& plain) {
    if (!each.can_be_captured()) {
      return;
    }
    lanewise::trim_memory();
    operands first(plain.setting_for(several_tiles, stream));
    const graph steps(stream.get(), [&] { each.on_views(first); });
    for (const std::size_t periods : {several_tiles, std::size_t{1}, 3 * several_tiles}) {
      operands on(plain.setting_for(periods, stream));
      each.on_views(on);  // Leaves warm scratch for the next capture.
      on.load_targets();
      wait_for_device();
      BOOST_TEST(steps.update(stream.get(), [&] { each.on_views(on); }));
      lanewise::trim_memory();  // The instance must have taken the new graph's scratch along.
      steps.replay(stream.get());
      BOOST_TEST(plain.matches(on));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_view_of_memory_that_the_graph_allocates) {
  constexpr std::size_t size = 100000;
  const support::stream stream;
  ints sum(1, 0, stream);
  std::vector<int> pageable(size);
  int reaches_pageable = 0;
  cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess, 0);

  BOOST_TEST_REQUIRE(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal) ==
                     cudaSuccess);
  void* memory = nullptr;
  BOOST_TEST_REQUIRE(cudaMallocAsync(&memory, (size + 1) * sizeof(int), stream.get()) ==
                     cudaSuccess);
  const lanewise::device_span numbers(static_cast<int*>(memory) + 1, size, stream);
  numbers.fill(2);
  numbers.reduce_into(sum, 1);
  BOOST_TEST((reaches_pageable != 0 || support::throws<std::invalid_argument>([&] {
                return lanewise::device_span(pageable, stream);
              })));
  cudaFreeAsync(memory, stream.get());
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t instance = nullptr;
  BOOST_TEST_REQUIRE(cudaStreamEndCapture(stream.get(), &captured) == cudaSuccess);
  BOOST_TEST_REQUIRE(cudaGraphInstantiate(&instance, captured) == cudaSuccess);
  for (int replay = 0; replay < 2; ++replay) {
    sum.fill(0);
    BOOST_TEST((cudaGraphLaunch(instance, stream.get()) == cudaSuccess && sum.get(0) == 200001));
  }
  cudaGraphExecDestroy(instance);
  cudaGraphDestroy(captured);
}

BOOST_AUTO_TEST_CASE(many_captured_reductions_hold_little, *boost::unit_test::label("timing")) {
  constexpr std::size_t count = 11000;
  const support::stream stream;
  const ints ones(100000, 1, stream);
  ints sums(count, stream);
  BOOST_TEST(ones.reduce() == 100000);
  const std::size_t before = support::free_device_bytes();
  const graph steps(stream.get(), [&] {
    for (std::size_t i = 0; i < count; ++i) {
      ones.reduce_into(sums.subspan(i, 1), 0);
    }
  });
  steps.replay(stream.get());
  BOOST_TEST(holds(sums, std::vector(count, 100000)));
  BOOST_TEST(before - support::free_device_bytes() < count * 16384);  // With CUDA's own share.
}

BOOST_AUTO_TEST_CASE(a_call_that_must_wait_allocate_or_resize_leaves_the_capture_usable) {
  const support::stream stream;
  for_each_operation([&](const operation& each, const reference& plain) {
    if (each.can_be_captured() && !each.has(sizes_target)) {
      return;
    }
    operands on(plain.setting_for(1, stream));
    if (each.can_be_captured()) {
      on.cramp_targets();
    }
    const outcome before = on.read();
    ints array({1, 2, 3}, stream);
    const graph steps(stream.get(), [&] {
      BOOST_TEST(is_refused([&] { each.on_containers(on); }));
      array.reverse_in_place();
    });
    steps.replay(stream.get());
    BOOST_TEST((holds(array, {3, 2, 1}) && on.read() == before));
  });
}

BOOST_AUTO_TEST_CASE(no_size_changes_by_some_rows_in_a_graph) {
  const support::stream stream;
  ints log({1, 2}, stream);
  ints on_default_stream{3, 4};
  log.reserve(9);
  on_default_stream.reserve(9);
  const lanewise::column_set both(on_default_stream, log);
  const lanewise::soa_span<int, int> row(log.subspan(0, 1), log.subspan(1, 1));
  const std::function<void()> changes[] = {[&] { log.append(row.first()); },
                                           [&] { log.append(log.subspan(0, 0)); },
                                           [&] { log.erase(0, 1); },
                                           [&] { log.erase(1, 1); },
                                           [&] { log.resize(3); },
                                           [&] { log.resize(1, lanewise::no_init); },
                                           [&] { both.append(row); },
                                           [&] { both.erase(0, 1); },
                                           [&] { both.resize(1, lanewise::no_init); }};
  const graph steps(stream.get(), [&] {
    for (const auto& change : changes) {
      BOOST_TEST(is_refused(change));
    }
    log.resize(2);
    log.reverse_in_place();
  });
  steps.replay(stream.get());
  BOOST_TEST((holds(log, {2, 1}) && holds(on_default_stream, {3, 4})));
}

BOOST_AUTO_TEST_CASE(a_graph_goes_on_working_on_rows_that_are_sorted_between_replays) {
  const support::stream stream;
  for (const std::size_t size : {1000, 2'100'000}) {
    lanewise::soa<int, int, double> rows(size, stream);
    const ints ones(size, 1, stream);
    const ints order(support::counting<int>(size), stream);
    const graph ageing(
        stream.get(), [&] { rows.column<0>().scatter_add_from(ones, order, lanewise::unchecked); });
    for (int step = 0; step < 10; ++step) {
      ageing.replay(stream.get());
      if (step == 4) {
        rows.sort_by(rows.column<1>());
      }
    }
    BOOST_TEST((rows.column<0>().minmax() == std::pair(10, 10)));
  }
}

BOOST_AUTO_TEST_CASE(a_captured_sort_is_right_for_any_keys) {
  constexpr std::size_t bin_count = 5000;
  const support::stream stream;
  std::mt19937_64 random(1);
  for (const std::size_t size : {1000, 700'000}) {
    ints keys(size, 0, stream);
    const lanewise::device_array<std::size_t> numbers(support::counting<std::size_t>(size), stream);
    lanewise::soa<std::size_t, std::size_t, std::size_t> orders(size, stream);
    lanewise::device_array<std::size_t> offsets(bin_count + 1, 0, stream);
    const graph sorts(stream.get(), [&] {
      orders.column<0>().argsort_from(keys, bin_count, offsets, lanewise::unchecked);
      orders.column<1>().sort_from(numbers, keys, lanewise::unchecked, lanewise::random_order);
      orders.column<2>().copy_from(numbers);
      orders.column<2>().sort_by(keys, bin_count, offsets, lanewise::unchecked);
    });
    for (const std::size_t bins_in_use : {bin_count, std::size_t{1}, std::size_t{70}}) {
      const std::vector<int> now = support::random_keys(size, bins_in_use, random);
      keys.copy_from_host(now.data(), size);
      sorts.replay(stream.get());
      const support::row_list order = support::order_of(now);
      BOOST_TEST((holds(orders.column<0>(), order) && holds(orders.column<1>(), order) &&
                  holds(orders.column<2>(), order) &&
                  holds(offsets, support::starts_of(now, bin_count))));
    }
  }
}

BOOST_AUTO_TEST_CASE(captured_calls_on_one_stream_share_their_large_scratch,
                     *boost::unit_test::label("timing")) {
  constexpr std::size_t size = std::size_t{1} << 24;
  const support::stream stream;
  ints numbers(support::counting<int>(size), stream);
  const ints backwards = numbers.reverse();
  numbers.synchronize();
  lanewise::trim_memory();
  const std::size_t before = support::free_device_bytes();
  const graph steps(stream.get(), [&] {
    for (int step = 0; step < 21; ++step) {
      numbers.permute(backwards, lanewise::unchecked);
    }
  });
  steps.replay(stream.get());
  BOOST_TEST(holds(numbers, backwards.to_host()));
  BOOST_TEST(before < support::free_device_bytes() + 3 * size * sizeof(int));
}

BOOST_AUTO_TEST_CASE(captured_calls_on_two_streams_do_not) {
  constexpr std::size_t size = std::size_t{1} << 22;
  const support::stream first;
  const support::stream second;
  const std::vector<int> forwards = support::counting<int>(size);
  const ints backwards(support::reversed(forwards), first);
  const lanewise::device_span on_second(backwards.data(), size, second);
  ints ones(size, 1, first);
  ints numbers(forwards, second);
  wait_for_device();
  const graph steps(first.get(), [&] {
    follow(first, second);
    for (int step = 0; step < 10; ++step) {
      ones.permute(backwards, lanewise::unchecked);
      numbers.permute(on_second, lanewise::unchecked);
    }
    follow(second, first);
  });
  steps.replay(first.get());
  wait_for_device();
  BOOST_TEST((holds(numbers, forwards) && ones.minmax() == std::pair(1, 1)));
}

BOOST_AUTO_TEST_CASE(a_call_outside_the_capture_cannot_read_what_the_graph_is_yet_to_write) {
  const support::stream stream;
  ints inside({1, 2}, stream);
  ints outside{3, 4};
  const graph steps(stream.get(), [&] {
    inside.reverse_in_place();
    BOOST_TEST(is_refused([&] { outside.copy_from(inside); }));
  });
  steps.replay(stream.get());
  BOOST_TEST((holds(inside, {2, 1}) && holds(outside, {3, 4})));
}

BOOST_AUTO_TEST_CASE(a_pinned_container_gives_its_address_to_a_capture) {
  cudaStream_t blocking = nullptr;
  BOOST_TEST_REQUIRE(cudaStreamCreate(&blocking) == cudaSuccess);
  {
    const ints from({1, 2}, blocking, lanewise::pinned_memory_resource());
    ints to(2, 0, {}, lanewise::pinned_memory_resource());
    const graph steps(blocking, [&] {
      cudaMemcpyAsync(to.data(), from.data(), 2 * sizeof(int), cudaMemcpyDefault, blocking);
    });
    steps.replay(blocking);
    BOOST_TEST(to.data()[1] == 2);
  }
  cudaStreamDestroy(blocking);
}

BOOST_AUTO_TEST_CASE(inputs_on_a_stream_inside_or_outside_the_capture) {
  const support::stream home;
  const support::stream inputs;
  for_each_operation([&](const operation& each, const reference& plain) {
    if (!each.can_be_captured()) {
      return;
    }
    for (const bool is_inside : {false, true}) {
      operands on(plain.setting_for(several_tiles, home, inputs));
      if (is_inside) {
        on.spoil_inputs();
      }
      wait_for_device();
      if (!is_inside && each.has(runs_with_inputs)) {
        const graph steps(home.get(),
                          [&] { BOOST_TEST(is_refused([&] { each.on_containers(on); })); });
        continue;
      }
      const graph steps(
          home.get(),
          [&] {
            if (is_inside && (plain.parts >> source).any()) {
              follow(home, inputs);
              on.load_inputs();
            }
            each.on_containers(on);  // The capture can end only if this leaves the streams joined.
          },
          is_inside ? support::edges::any : support::edges::plain);  // Thrust loads the inputs.
      steps.replay(home.get());
      BOOST_TEST(plain.matches(on));
    }
  });
}

BOOST_AUTO_TEST_CASE(other_work_goes_on_during_a_global_capture) {
  const support::stream captured;
  ints array({1, 2, 3}, captured);
  const std::vector<reference> references(catalogue().begin(), catalogue().end());
  lanewise::trim_memory();
  const support::stream other;
  std::deque<operands> all_operands;
  for (const reference& plain : references) {
    all_operands.emplace_back(plain.setting_for(1, other));
  }
  const graph steps(captured.get(), [&] {
    array.reverse_in_place();
    for (std::size_t i = 0; i < references.size(); ++i) {
      catalogue()[i].on_containers(all_operands[i]);
    }
  });
  steps.replay(captured.get());
  BOOST_TEST(holds(array, {3, 2, 1}));
  for (std::size_t i = 0; i < references.size(); ++i) {
    BOOST_TEST(references[i].matches(all_operands[i]), catalogue()[i].name);
  }
}

BOOST_AUTO_TEST_CASE(a_result_outside_the_capture_is_written_by_the_graph) {
  const support::stream stream;
  const ints ones(100000, 1, stream);
  ints sum({0});
  const graph steps(stream.get(), [&] { ones.reduce_into(sum, 0); });
  BOOST_TEST(sum.get(0) == 0);
  steps.replay(stream.get());
  ones.synchronize();
  BOOST_TEST(sum.get(0) == 100000);
}

BOOST_AUTO_TEST_CASE(an_input_that_is_destroyed_in_a_capture_lasts_as_long_as_the_graph) {
  constexpr std::size_t size = std::size_t{64} << 20;
  cudaStream_t blocking = nullptr;
  BOOST_TEST_REQUIRE(cudaStreamCreate(&blocking) == cudaSuccess);
  for (auto* resource : {lanewise::default_memory_resource(), lanewise::cuda_malloc_resource()}) {
    ints sum(1, 0, blocking);
    std::size_t free_while_held = 0;
    {
      ints input(size, 2, blocking, resource);
      ints bystander(1000);  // On the legacy stream, which any use would pull into the capture.
      const graph steps(blocking, [&] {
        input.reduce_into(sum, 0);
        input = ints();
        bystander = ints();
      });
      lanewise::trim_memory();
      ints(size, 9, blocking, resource).synchronize();
      steps.replay(blocking);
      BOOST_TEST(sum.get(0) == 2 * static_cast<int>(size));
      wait_for_device();
      lanewise::trim_memory();
      free_while_held = support::free_device_bytes();
    }
    // CUDA lets go of a graph's objects on a thread of its own.
    for (int patience = 200; patience > 0 && support::free_device_bytes() < free_while_held + size;
         --patience) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      lanewise::trim_memory();
    }
    BOOST_TEST(support::free_device_bytes() >= free_while_held + size);
  }
  cudaStreamDestroy(blocking);
}

BOOST_AUTO_TEST_SUITE_END()
