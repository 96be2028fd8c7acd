// Sharing the CUDA runtime with the rest of a program: its errors, and its memory.
#include "guarantees/cuda_spy.hpp"
#include "guarantees/each_operation.hpp"

BOOST_AUTO_TEST_SUITE(neighbours)

using namespace guarantees;

namespace {

/// Memory that a program got from CUDA by itself.
class own_memory final : public lanewise::memory_resource {
 public:
  using allocator = cudaError_t (*)(void** memory, std::size_t bytes, cudaStream_t stream);
  using deallocator = cudaError_t (*)(void* memory, cudaStream_t stream);

  own_memory(allocator obtain, deallocator release) : obtain_(obtain), release_(release) {}

  void* allocate(std::size_t bytes, std::size_t /*alignment*/,
                 lanewise::stream_ref stream) override {
    void* memory = nullptr;
    BOOST_TEST_REQUIRE(obtain_(&memory, bytes, stream) == cudaSuccess);
    return memory;
  }

  void deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/,
                  lanewise::stream_ref stream) override {
    stream.synchronize();
    BOOST_TEST(release_(memory, stream) == cudaSuccess);
  }

 private:
  allocator obtain_;
  deallocator release_;
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_pending_error_stays_the_users) {
  const support::stream targets;
  const support::stream inputs;
  for_each_operation([&](const operation& each, const reference& plain) {
    for (const auto run : {each.on_containers, each.on_views}) {
      operands on(plain.setting_for(several_tiles, targets, inputs));
      BOOST_TEST_REQUIRE(cudaSetDevice(-5) == cudaErrorInvalidDevice);
      lanewise::trim_memory();
      run(on);
      on.destroy_inputs();
      BOOST_TEST(cudaGetLastError() == cudaErrorInvalidDevice);
      BOOST_TEST(plain.matches(on));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_launch_that_is_refused_changes_nothing) {
  for_each_operation([](const operation& each, const reference& plain) {
    operands on(plain.setting_for(2));
    const outcome before = on.read();
    spy.launches_left = 0;
    const bool ran_out = runs_out(on, each);
    spy.launches_left = LONG_MAX;
    BOOST_TEST((ran_out || each.has(waits | launches_nothing)));  // Nor do transfers.
    check_recovery(on, each, plain, ran_out, before);
  });

  lanewise::device_array<int> numbers{1, 2, 3};
  numbers.reserve(10);
  spy.launches_left = 0;
  BOOST_CHECK_THROW(numbers.resize(10), lanewise::out_of_memory);
  spy.launches_left = LONG_MAX;
  BOOST_TEST(support::holds(numbers, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(an_update_that_is_cut_short_stops_its_population) {
  const auto is_update = [](const operation& each) {
    return std::string(each.name) == "population_update";
  };
  const operation& update = *std::find_if(catalogue().begin(), catalogue().end(), is_update);
  const reference plain(update);
  for (const long launches : {4, 5}) {  // Three fill the population.
    operands on(plain.setting_for(2));
    spy.launches_left = launches;
    BOOST_TEST(runs_out(on, update));
    spy.launches_left = LONG_MAX;
    BOOST_TEST(support::throws<std::runtime_error>([&] { return on.get<people>().size(); },
                                                   {"refused a launch"}));
    update.on_containers(on);
    BOOST_TEST(plain.matches(on));
  }
}

BOOST_AUTO_TEST_CASE(no_rows_leave_no_error) {
  for (const operation& each : catalogue()) {
    if (!each.has(needs_a_row)) {
      operands on(setting{0});
      each.on_containers(on);
      BOOST_TEST(cudaGetLastError() == cudaSuccess, each.name);
    }
  }
}

BOOST_AUTO_TEST_CASE(views_of_every_kind_of_memory) {
  const auto plain_free = [](void* memory, cudaStream_t /*stream*/) { return cudaFree(memory); };
  own_memory kinds[] = {
      {[](void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
         return cudaMalloc(memory, bytes);
       },
       plain_free},
      {cudaMallocAsync, cudaFreeAsync},
      {[](void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
         return cudaHostAlloc(memory, bytes, 0);
       },
       [](void* memory, cudaStream_t /*stream*/) { return cudaFreeHost(memory); }},
      {[](void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
         return cudaMallocManaged(memory, bytes);
       },
       plain_free}};

  const support::stream stream;
  for_each_operation([&](const operation& each, const reference& plain) {
    for (own_memory& kind : kinds) {
      operands on(plain.setting_for(several_tiles, stream, stream, &kind));
      each.on_views(on);
      BOOST_TEST(plain.matches(on), "memory of kind " << &kind - kinds);
    }
  });
}

BOOST_AUTO_TEST_CASE(no_hidden_allocation_after_the_first_call) {
  for_each_operation([](const operation& each, const reference& plain) {
    operands on(plain.setting_for(several_tiles));
    each.on_containers(on);
    const long calls = spy.allocator_calls;
    for (int call = 0; call < 100; ++call) {
      on.get<target>().resize(plain.parts[target] ? on.size() : 0);
      each.on_containers(on);
    }
    BOOST_TEST(spy.allocator_calls == calls);
  });
  BOOST_TEST(spy.allocator_calls > 0);
}

BOOST_AUTO_TEST_CASE(scratch_is_found_in_few_steps_among_many_busy_streams,
                     *boost::unit_test::label("timing")) {
  const lanewise::device_array<int> ones(100000, 1);
  lanewise::device_array<int> sums(200);
  ones.reduce_into(sums.subspan(0, 1), 0);
  const std::vector<support::stream> streams(sums.size());
  streams[0].delay(0);
  lanewise::trim_memory();
  streams[0].delay(300);
  lanewise::device_array<int> gate(1, streams[0]);
  const long before = spy.event_queries;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    gate.set_stream(streams[i]);  // Which so waits behind the delay too.
    lanewise::device_span(ones.data(), ones.size(), streams[i])
        .reduce_into(lanewise::device_span(sums.data() + i, 1, streams[i]), 0);
  }
  BOOST_TEST(spy.event_queries - before <= 2 * static_cast<long>(streams.size()));
  BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  BOOST_TEST(support::holds(sums, std::vector(sums.size(), 100000)));
}

BOOST_AUTO_TEST_SUITE_END()
