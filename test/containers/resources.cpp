// Pinned memory, and the adaptor of other libraries' resources. The package tests use the real
// ones.
#include <cstdint>
#include <functional>
#include <stdexcept>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(resources)

using lanewise::device_array;
using lanewise::pinned_memory_resource;
using support::holds;

namespace {

struct sample {
  double value;
  std::int64_t id;
};

struct alignas(8192) page {
  char first;
};

/// In the manner of `cuda::mr`. It can be neither copied nor moved, as a pool cannot.
struct foreign_pool {
  support::counting_resource counted;
  lanewise::stream_ref last_stream;
  bool is_broken = false;

  foreign_pool() = default;
  foreign_pool(const foreign_pool&) = delete;
  foreign_pool& operator=(const foreign_pool&) = delete;

  void* allocate(lanewise::stream_ref stream, std::size_t bytes, std::size_t alignment) {
    if (bytes > 1000) {
      is_broken ? throw std::logic_error("broken") : throw std::bad_alloc();
    }
    last_stream = stream;
    return counted.allocate(bytes, alignment, stream);
  }

  void deallocate(lanewise::stream_ref stream, void* pointer, std::size_t bytes,
                  std::size_t alignment) noexcept {
    counted.deallocate(pointer, bytes, alignment, stream);
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(the_host_reads_a_snapshot_after_synchronize) {
  const support::stream busy;
  const support::stream own;
  lanewise::soa<double, std::int64_t> table(1001, busy);
  lanewise::soa<double, std::int64_t> columns(1001, own, pinned_memory_resource());
  device_array<sample> records(own, pinned_memory_resource());
  records.interleave_from(table);
  BOOST_TEST(!support::is_on_the_device(records.data()));

  busy.delay();
  table.fill(0.5, 7);
  records.interleave_from(table);
  columns.copy_from(table);
  table.fill(0, 0);
  records.synchronize();
  BOOST_TEST(std::all_of(records.data(), records.data() + 1001,
                         [](const sample& each) { return each.value == 0.5 && each.id == 7; }));
  BOOST_TEST(std::count(columns.first().data(), columns.first().data() + 1001, 0.5) == 1001);
  BOOST_TEST(std::count(columns.second().data(), columns.second().data() + 1001, 7) == 1001);
}

BOOST_AUTO_TEST_CASE(a_pinned_container_is_like_any_other) {
  device_array<int> numbers({3, 1, 2}, {}, pinned_memory_resource());
  numbers.append(numbers);
  numbers.copy_from(numbers);
  numbers.sort_by(numbers);
  numbers.remove_if(device_array<int>{1, 0, 0, 0, 0, 0});
  numbers.copy_from(numbers.reversed());
  BOOST_TEST((holds(numbers, {3, 3, 2, 2, 1}) && numbers.reduce() == 11));
  BOOST_TEST(support::throws<lanewise::out_of_memory>(
      [&] { return pinned_memory_resource()->allocate(SIZE_MAX / 2 + 1, 256, {}); }, {"no room"}));

  const device_array<page> pages(3, lanewise::no_init, {}, pinned_memory_resource());
  BOOST_TEST(reinterpret_cast<std::uintptr_t>(pages.data()) % alignof(page) == 0U);
}

BOOST_AUTO_TEST_CASE(a_set_with_some_pinned_columns_takes_a_copy) {
  device_array<int> ids{1, 2, 3};
  device_array<double> masses{4, 5, 6};
  device_array<int> on_device(3);
  device_array<double> pinned(3, lanewise::no_init, {}, pinned_memory_resource());
  lanewise::column_set(on_device, pinned).copy_from(lanewise::column_set(ids, masses));
  BOOST_TEST((holds(on_device, {1, 2, 3}) && holds(pinned, {4, 5, 6})));
}

BOOST_AUTO_TEST_CASE(the_hosts_writes_to_a_pinned_container_stand) {
  constexpr std::size_t size = 1000;
  const support::stream stream;
  support::counting_resource of_the_user;
  of_the_user.upstream = pinned_memory_resource();
  for (lanewise::memory_resource* resource :
       {pinned_memory_resource(), static_cast<lanewise::memory_resource*>(&of_the_user)}) {
    stream.delay();
    device_array<int> pinned(size, stream, resource);
    pinned.data()[size - 1] = 1;

    device_array<int> uploaded(size);
    for (const int turn : {1, 2}) {  // In the first, loading the kernel waits.
      stream.delay();
      uploaded.copy_from(pinned);
      pinned.data()[size - 1] = turn + 1;
      BOOST_TEST(uploaded.get(size - 1) == turn);
    }

    lanewise::soa<int, sample> rows(size, stream, resource);
    const std::function<int&()> ways[] = {
        [&]() -> int& { return std::get<0>(rows.data())[9]; },
        [&]() -> int& { return rows.first().subspan(9, 1).data()[0]; },
        [&]() -> int& { return rows.first()[9]; },
        [&]() -> int& { return rows.first().reversed()[size - 10]; },
        [&]() -> int& { return cuda::std::span<int>(rows.first())[9]; }};
    for (const auto& element : ways) {
      stream.delay();
      rows.fill(3, {});
      element() += 4;
      BOOST_TEST(rows.first().get(9) == 7);
    }
    stream.delay();
    rows.fill(0, {0, 5});
    BOOST_TEST(rows.second().field(&sample::id)[9] == 5);
  }
}

BOOST_AUTO_TEST_CASE(an_adaptor_passes_calls_on) {
  const support::stream stream;
  foreign_pool pool;
  lanewise::resource_adaptor adaptor(pool);
  {
    device_array<int> numbers({1, 2, 3}, stream, &adaptor);
    BOOST_TEST((pool.counted.live_bytes == 12 && pool.last_stream == stream.get()));
    BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { numbers.resize(1000); }, {"resize"}));
    pool.is_broken = true;
    BOOST_TEST(support::throws<std::logic_error>([&] { numbers.resize(1000); }, {"broken"}));
    BOOST_TEST(holds(numbers, {1, 2, 3}));
  }
  BOOST_TEST(pool.counted.live_bytes == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
