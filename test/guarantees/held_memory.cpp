// What the library holds on the device besides its containers. These need the card to themselves.
#include <chrono>
#include <thread>

#include "support/checks.hpp"
#include "support/graph.hpp"

using lanewise::device_array;
using lanewise::no_init;
using bytes = device_array<std::uint8_t>;

namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t gibibyte = std::size_t{1} << 30;

struct empty_card {
  std::size_t free_at_start = [] {
    lanewise::soa_pair<int> warm(1000);  // Loaded kernels take memory too.
    warm.sort_by(warm.first());
    lanewise::trim_memory();
    return support::free_device_bytes();
  }();

  [[nodiscard]] std::size_t held_bytes() const {
    BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    return free_at_start - std::min(free_at_start, support::free_device_bytes());
  }
};

/// CUDA lets go of a graph's objects on a thread of its own.
void let_graphs_go() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }

/// A resource of the user's, which knows nothing of the pool.
struct plain_malloc final : lanewise::memory_resource {
  void* allocate(std::size_t size, std::size_t /*alignment*/,
                 lanewise::stream_ref /*stream*/) override {
    void* memory = nullptr;
    if (cudaMalloc(&memory, size) != cudaSuccess) {
      cudaGetLastError();
      throw lanewise::out_of_memory("the card is full");
    }
    return memory;
  }

  void deallocate(void* memory, std::size_t /*size*/, std::size_t /*alignment*/,
                  lanewise::stream_ref /*stream*/) override {
    cudaFree(memory);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(held_memory, empty_card)

BOOST_AUTO_TEST_CASE(a_table_that_has_grown_and_been_sorted_leaves_little_behind) {
  const bytes bystander(1000);
  {
    lanewise::soa<double, double, double, int> rows(1 << 20);
    while (rows.size() * 28 < free_at_start / 8) {
      rows.append(rows.subspan(0, rows.size() / 3));
    }
    BOOST_TEST(held_bytes() <= 2 * rows.capacity() * 28 + gibibyte + 64 * mebibyte);
    rows.sort_by(rows.column<3>());
  }
  BOOST_TEST(held_bytes() <= gibibyte);
}

BOOST_AUTO_TEST_CASE(a_steady_loop_never_goes_back_to_the_driver) {
  const std::size_t size = free_at_start / 400;
  lanewise::soa<double, int> rows(size);
  device_array<int> narrow(size);
  const std::function<void()> steps[] = {[&] { narrow.sort_by(narrow); },
                                         [&] { rows.sort_by(narrow); },
                                         [&] { rows = rows.reverse(); }};
  std::size_t most = 0;
  for (int round = 0; round < 4; ++round) {
    for (const auto& step : steps) {
      step();
      const std::size_t now = held_bytes();
      BOOST_TEST((round < 2 ? now >= most : now == most), now << " after " << most);
      most = now;
    }
  }
}

BOOST_AUTO_TEST_CASE(containers_that_die_in_a_capture_go_with_the_graph) {
  for (auto* resource : {lanewise::default_memory_resource(), lanewise::cuda_malloc_resource()}) {
    for (int turn = 0; turn < 200; ++turn) {
      const support::stream stream;
      bytes input(16 * mebibyte, no_init, stream, resource);
      const support::graph steps(stream.get(), [&] {
        input.fill(1);
        input = bytes();
      });
    }
    BOOST_TEST(held_bytes() <= 512 * mebibyte);
  }
}

// No event can be recorded on a stream that is being captured, so the library waits for the device.
BOOST_AUTO_TEST_CASE(work_from_before_that_capture_keeps_its_memory,
                     *boost::unit_test::label("timing")) {
  constexpr std::size_t size = 128 * mebibyte;
  const support::stream slow;
  const support::stream other;
  device_array<std::uint64_t> sum(1, slow);
  bytes input(size, 1, slow);
  input.reduce_into(sum, std::uint64_t{0});
  slow.delay(400);
  input.reduce_into(sum, std::uint64_t{1});
  {
    const support::graph steps(slow.get(), [&] { sum.fill(0), input = bytes(); });
  }
  let_graphs_go();
  const bytes in_its_place(size, 2, other);
  BOOST_TEST(sum.get(0) == size + 1);
  BOOST_TEST(held_bytes() < 2 * size);
}

BOOST_AUTO_TEST_CASE(the_scratch_of_graphs_that_are_gone_makes_room_for_the_next) {
  const support::stream stream;
  const std::size_t most = free_at_start / 60;
  device_array<float> cells(most, stream);
  device_array<float> values(most / 8, 1, stream);
  device_array<int> indices(values.size(), stream);
  for (std::size_t turn = 1; turn <= 30; ++turn) {
    const support::graph steps(stream.get(), [&] {
      cells.subspan(0, most / 30 * turn).scatter_add_from(values, indices, lanewise::unchecked);
    });
    steps.replay(stream.get());
    cells.synchronize();
  }
  BOOST_TEST(cells.get(0) > 29.0 * static_cast<double>(values.size()));
  let_graphs_go();
  cells = {};
  values = {};
  indices = {};
  BOOST_TEST(held_bytes() <= gibibyte);
}

BOOST_AUTO_TEST_CASE(any_allocation_frees_what_is_idle_before_it_fails) {
  const std::size_t size = free_at_start / 10 * 7;
  const support::stream stream;
  plain_malloc of_the_user;
  for (lanewise::memory_resource* resource :
       {lanewise::cuda_malloc_resource(), static_cast<lanewise::memory_resource*>(&of_the_user)}) {
    stream.delay(100);
    static_cast<void>(bytes(size, no_init, stream));
    BOOST_CHECK_NO_THROW(bytes(size, no_init, {}, resource));
  }

  static_cast<void>(bytes(size, no_init));
  BOOST_TEST(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  BOOST_CHECK_NO_THROW(bytes(size, no_init, {}, lanewise::cuda_malloc_resource()));
  BOOST_TEST(cudaGetLastError() == cudaErrorInvalidDevice);
}

BOOST_AUTO_TEST_CASE(that_leaves_a_capture_usable) {
  const std::size_t size = free_at_start / 10 * 7;
  const support::stream other;
  for (const unsigned flags : {cudaStreamNonBlocking, cudaStreamDefault}) {
    cudaStream_t captured = nullptr;
    BOOST_TEST_REQUIRE(cudaStreamCreateWithFlags(&captured, flags) == cudaSuccess);
    {
      device_array<int> numbers({1, 2}, captured);
      static_cast<void>(bytes(size, no_init, other));
      bytes large;
      const support::graph steps(captured, [&] {
        numbers.reverse_in_place();
        large = bytes(size, no_init, other, lanewise::cuda_malloc_resource());
      });
      steps.replay(captured);
      BOOST_TEST(support::holds(numbers, {2, 1}));
    }
    cudaStreamDestroy(captured);
  }
}

BOOST_AUTO_TEST_CASE(a_table_that_fills_six_tenths_of_the_card_takes_another_row) {
  const std::size_t size = free_at_start / 10 * 6 / 32;
  lanewise::soa<double, double, double, double> rows(size, no_init);
  rows.subspan(size - 1, 1).fill(1, 2, 3, 4);
  rows.append(rows.subspan(size - 1, 1));
  BOOST_TEST((rows.column<0>().get(size - 1) == 1 && rows.column<3>().get(size) == 4));
}

BOOST_AUTO_TEST_SUITE_END()
