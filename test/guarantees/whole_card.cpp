// Arrays past 2^32 elements, a full card, and a long run. These need the card to themselves.
#include <malloc.h>
#include <unistd.h>

#include <cmath>
#include <deque>
#include <fstream>

#include "guarantees/cuda_spy.hpp"
#include "guarantees/each_operation.hpp"

using namespace guarantees;

namespace {

using floating_types = std::tuple<float, double>;

constexpr std::size_t past_32_bits = (std::size_t{1} << 32) / period + 1000;

template <std::size_t RowBytes>
struct large_card {
  large_card() {
    lanewise::trim_memory();
    BOOST_TEST_REQUIRE(support::free_device_bytes() > RowBytes * past_32_bits * period,
                       "too small a card");
  }
};

void run_past_32_bits(bool the_bulky) {
  for_each_operation([&](const operation& each, const reference& plain) {
    if (each.has(bulky) == the_bulky) {
      operands on(plain.setting_for(past_32_bits));
      each.on_containers(on);
      BOOST_TEST(plain.matches(on));
    }
  });
}

/// Takes all the memory that the driver and the pool have left.
std::vector<byte_array> fill_the_card() {
  std::vector<byte_array> blocks;
  for (auto* resource : {lanewise::cuda_malloc_resource(), lanewise::default_memory_resource()}) {
    for (std::size_t bytes = support::free_device_bytes() + (64 << 20); bytes >= 256;) {
      try {
        blocks.emplace_back(bytes, lanewise::no_init, lanewise::stream_ref(), resource);
      } catch (const lanewise::out_of_memory&) {
        bytes = bytes > (1 << 30) ? bytes - (1 << 28) : bytes / 2;
      }
    }
  }
  return blocks;
}

struct memory_use {
  long device_kib = -static_cast<long>(support::free_device_bytes() >> 10);
  long pinned_blocks = spy.pinned_blocks;
  long heap_kib = static_cast<long>(mallinfo2().uordblks >> 10);
  long resident_kib = [] {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * (sysconf(_SC_PAGESIZE) >> 10);
  }();
};

/// Runs `count` operations, on new streams for every thousand.
void mix_operations(std::size_t count, std::mt19937_64& random) {
  for (std::size_t done = 0; done < count; done += 1000) {
    const support::stream targets;
    const support::stream inputs;
    operands on(setting{2, targets, inputs});
    for (int call = 0; call < 1000; ++call) {
      catalogue()[random() % catalogue().size()].on_containers(on);
      on.get<target>().resize(on.size());
    }
  }
  BOOST_TEST_REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(huge, large_card<16>)

BOOST_AUTO_TEST_CASE(every_operation_but_the_bulky) { run_past_32_bits(false); }

BOOST_AUTO_TEST_CASE(positions_that_need_64_bits) {
  constexpr std::size_t size = past_32_bits * period;
  byte_array bytes(size, 5);
  bytes.set(size - 7, 1);
  bytes.set(size - 3, 9);
  BOOST_TEST((bytes.argmin() == size - 7 && bytes.argmax() == size - 3));

  bytes.reverse_segments_in_place(lanewise::device_array<std::uint64_t>{1, size - 5, size});
  BOOST_TEST((bytes.get(2) == 1 && bytes.get(size - 3) == 9));
  bytes.reverse_rows_in_place(size);
  BOOST_TEST((bytes.get(size - 3) == 1 && bytes.get(2) == 9));

  byte_array flags(size, 0);
  flags.set(2, 1);
  bytes.set(size - 1, 7);
  BOOST_TEST((bytes.view().remove_if(flags, lanewise::any_order) == size - 1 && bytes.get(2) == 7));
  flags.set(size - 3, 1);
  byte_array chosen;
  BOOST_TEST((chosen.select_from(bytes, flags) == 2U && support::holds(chosen, {7, 1})));

  lanewise::device_array<int> rows(size, 0);
  rows.set(size - 1, -1);  // As unsigned it would lie within the array.
  BOOST_TEST(support::throws<std::out_of_range>([&] { byte_array().gather_from(bytes, rows); },
                                                {"index -1", std::to_string(size - 1).c_str()}));
}

BOOST_AUTO_TEST_CASE(neighbours_with_over_32_bits_of_entries) {
  constexpr std::size_t size = 66000;
  lanewise::ragged<std::uint32_t> near;
  near.neighbours_from(lanewise::cell_grid<float, 1>({0}, {1}, 1), float_array(size));
  const auto rows = near.entries().column<0>();
  BOOST_TEST(near.entry_count() == size * (size - 1));
  BOOST_TEST(rows.reduce() == size * (size - 1) / 2 * (size - 1));
  BOOST_TEST(support::holds(rows.subspan((size - 1) * (size - 1), size - 1),
                            support::counting<std::uint32_t>(size - 1)));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_value_goes_to_one_cell, T, floating_types) {
  constexpr std::size_t size = (std::size_t{1} << 32) + (1 << 30);
  const T value = -std::nextafter(T{2}, T{0});  // It fills every bit of the words.
  const lanewise::device_array<T> values(size, value);
  const lanewise::device_array<int> indices(size, 1);
  lanewise::device_array<T> cells(2);
  cells.scatter_add_from(values, indices);
  BOOST_TEST(support::holds(cells, {0, values.exact_sum()}));

  lanewise::fixed_point_array<T> nodes(2, -value);
  constexpr std::size_t promised = 1'000'000'000;
  nodes.add_from(values.subspan(0, promised), indices.subspan(0, promised));
  nodes.copy_to(cells);
  BOOST_TEST(support::holds(cells, {0, values.subspan(0, promised).exact_sum()}));
  nodes.add_from(values, indices);
  nodes.copy_to(cells);
  BOOST_TEST((cells.get(0) == 0 && std::isnan(cells.get(1))));
}

BOOST_AUTO_TEST_CASE(positions_that_their_type_cannot_hold) {
  constexpr std::size_t signed_limit = std::size_t{1} << 31;
  byte_array flags(2 * signed_limit + 1, 0);
  flags.set(signed_limit - 1, 1);
  lanewise::device_array<int> narrow;
  lanewise::device_array<unsigned> wider;
  const auto is_refused = [](auto call) {
    return support::throws<std::length_error>(call, {"does not fit"});
  };
  BOOST_TEST(narrow.indices_from(flags.subspan(0, signed_limit)) == 1U);
  BOOST_TEST(is_refused([&] { narrow.indices_from(flags.subspan(0, signed_limit + 1)); }));
  BOOST_TEST(is_refused([&] { wider.indices_from(flags); }));
  BOOST_TEST(is_refused([&] { wider.argsort_from(flags); }));
  BOOST_TEST(is_refused([&] { wider.argsort_from(flags.subspan(0, signed_limit), 2, narrow); }));
  BOOST_TEST((support::holds(narrow, {INT32_MAX}) && wider.empty()));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(huge_bulky, large_card<34>)

BOOST_AUTO_TEST_CASE(sorts_and_floating_cells) { run_past_32_bits(true); }

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(full_card)

BOOST_AUTO_TEST_CASE(more_than_half_of_it_reverses_in_place) {
  const operation& each = *std::find_if(
      catalogue().begin(), catalogue().end(),
      [](const operation& one) { return std::string(one.name) == "reverse_in_place"; });
  const reference plain(each);
  lanewise::trim_memory();
  const std::size_t periods =
      support::free_device_bytes() / 10 * 9 / (3 * period);  // The wider column takes 60%.
  operands on(plain.setting_for(periods));
  each.on_containers(on);
  BOOST_TEST(plain.matches(on));
}

BOOST_AUTO_TEST_CASE(a_table_of_seven_tenths_of_it_is_compacted_rotated_and_sorted) {
  enum column : std::uint8_t { id = 6, cell = 8, dead = 9 };
  lanewise::trim_memory();
  const std::size_t size = support::free_device_bytes() / 10 * 7 / 65;
  lanewise::soa<double, double, double, double, double, double, std::int64_t, float, int,
                std::uint8_t>
      atoms(size);
  atoms.column<id>().set(size - 1, 42);
  atoms.column<cell>().set(size - 1, 1);
  atoms.column<dead>().subspan(10, 1000).fill(1);

  const std::size_t left = atoms.remove_if(atoms.column<dead>());
  BOOST_TEST((left == size - 1000 && atoms.column<id>().get(left - 1) == 42));
  atoms.rotate_in_place(-3);
  atoms.rotate_in_place(-static_cast<std::ptrdiff_t>(left / 2));
  BOOST_TEST(atoms.column<id>().get(left / 2 + 2) == 42);
  lanewise::device_array<std::size_t> starts;
  atoms.sort_by(atoms.column<cell>(), 1 << 18, starts, lanewise::low_memory);
  BOOST_TEST((atoms.column<id>().get(left - 1) == 42 && starts.get(1) == left - 1));
  atoms.sort_by(atoms.column<id>(), lanewise::low_memory);
  BOOST_TEST((atoms.column<cell>().get(left - 1) == 1 && atoms.column<id>().reduce() == 42));
}

BOOST_AUTO_TEST_CASE(trimming_gives_back_what_was_freed_just_before) {
  lanewise::trim_memory();
  const std::size_t bytes = support::free_device_bytes() / 10 * 6;
  const support::stream stream;
  stream.delay(100);
  byte_array(bytes, 1, stream).reverse_in_place();
  lanewise::trim_memory();
  BOOST_TEST(support::free_device_bytes() > bytes);
  void* memory = nullptr;
  BOOST_TEST(cudaMalloc(&memory, bytes) == cudaSuccess);
  cudaFree(memory);
}

BOOST_AUTO_TEST_CASE(running_out_changes_nothing) {
  const std::vector<reference> references(catalogue().begin(), catalogue().end());
  std::deque<operands> all_operands;
  std::vector<outcome> before;
  for (std::size_t i = 0; i < references.size(); ++i) {
    operands& on = all_operands.emplace_back(references[i].setting_for(several_tiles));
    if (catalogue()[i].has(sizes_target)) {
      on.cramp_targets();
    }
    before.push_back(on.read());
  }

  lanewise::trim_memory();  // The scratch too.
  std::vector<byte_array> ballast = fill_the_card();
  std::vector<bool> ran_out;
  for (std::size_t i = 0; i < references.size(); ++i) {
    ran_out.push_back(runs_out(all_operands[i], catalogue()[i]));
    BOOST_TEST(cudaGetLastError() == cudaSuccess);
  }
  ballast.clear();

  for (std::size_t i = 0; i < references.size(); ++i) {
    BOOST_TEST_CONTEXT(catalogue()[i].name) {
      BOOST_TEST((ran_out[i] || !catalogue()[i].has(allocates | sizes_target)));
      check_recovery(all_operands[i], catalogue()[i], references[i], ran_out[i], before[i]);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(long_run)

BOOST_AUTO_TEST_CASE(a_million_operations_leave_memory_flat) {
  std::mt19937_64 random(17);
  mix_operations(100'000, random);
  const memory_use before;
  mix_operations(1'000'000, random);
  const memory_use after;
  BOOST_TEST_MESSAGE("growth in KiB: device " << after.device_kib - before.device_kib << ", heap "
                                              << after.heap_kib - before.heap_kib << ", resident "
                                              << after.resident_kib - before.resident_kib);
  // A slot more may be in flight at some moment. Two bytes lost in each call would pass the rest.
  BOOST_TEST(after.device_kib - before.device_kib <= 2048);
  BOOST_TEST(after.pinned_blocks - before.pinned_blocks <= 2);
  BOOST_TEST(after.heap_kib - before.heap_kib <= 1024);
  BOOST_TEST(after.resident_kib - before.resident_kib <= 4096);
}

BOOST_AUTO_TEST_SUITE_END()
