// What the host back end's default resource keeps.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "support/checks.hpp"

namespace {

using byte_array = lanewise::device_array<std::uint8_t>;
constexpr std::size_t mebibyte = 1 << 20;

byte_array of_mebibytes(std::size_t count, lanewise::memory_resource* resource = nullptr) {
  return {count * mebibyte, lanewise::no_init, {}, resource};
}

std::uintptr_t address_of(const byte_array& array) {
  return reinterpret_cast<std::uintptr_t>(array.data());
}

struct heap_watch {
  /// The whole MiB that the heap has given out since the test began.
  [[nodiscard]] std::size_t taken() const {
    return (support::heap_bytes() + mebibyte / 2 - start) / mebibyte;
  }

  std::size_t start = support::heap_bytes();
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host_pool, heap_watch)

BOOST_AUTO_TEST_CASE(a_freed_block_serves_a_near_size_until_it_is_trimmed) {
  const byte_array in_use = of_mebibytes(8);
  const std::uintptr_t freed = address_of(of_mebibytes(16));
  BOOST_TEST(taken() == 24U);
  BOOST_TEST(address_of(byte_array(16 * mebibyte - 1000, 7)) == freed);
  BOOST_TEST(taken() == 24U);
  lanewise::trim_memory();
  BOOST_TEST(taken() == 8U);
}

BOOST_AUTO_TEST_CASE(it_keeps_blocks_from_128_kib) {
  const byte_array in_use = of_mebibytes(8);
  const auto make_and_free = [](std::size_t count, std::size_t kibibytes) {
    std::vector<byte_array> many(count);
    std::generate(many.begin(), many.end(), [=] { return byte_array(kibibytes << 10); });
  };
  make_and_free(32, 127);
  BOOST_TEST(taken() == 8U);
  make_and_free(32, 128);
  BOOST_TEST(taken() == 12U);
}

BOOST_AUTO_TEST_CASE(it_keeps_at_most_twice_what_is_in_use) {
  std::optional<byte_array> in_use = of_mebibytes(8);
  for (const std::size_t count : {4, 5, 6, 7}) {
    BOOST_TEST(of_mebibytes(count).size() == count * mebibyte);
  }
  BOOST_TEST(taken() == 8U + 6 + 7);
  in_use.reset();
  BOOST_TEST(taken() == 0U);
}

BOOST_AUTO_TEST_CASE(it_keeps_only_so_many_blocks) {
  const byte_array in_use = of_mebibytes(256);
  std::vector<byte_array> many(70);
  std::generate(many.begin(), many.end(), [] { return of_mebibytes(4); });
  many.clear();
  BOOST_TEST((taken() > 256U && taken() < 256U + 4 * 70));
}

BOOST_AUTO_TEST_CASE(a_kept_block_must_have_the_alignment) {
  constexpr std::size_t bytes = 4 * mebibyte;
  const byte_array in_use = of_mebibytes(8);
  const std::uintptr_t freed = address_of(of_mebibytes(4));
  const std::size_t alignment = 2 * (freed & -freed);
  lanewise::memory_resource& pool = *lanewise::default_memory_resource();
  void* const block = pool.allocate(bytes, alignment, {});
  BOOST_TEST(reinterpret_cast<std::uintptr_t>(block) % alignment == 0U);
  pool.deallocate(block, bytes, alignment, {});
}

BOOST_AUTO_TEST_CASE(running_out_frees_what_is_kept) {
  const byte_array in_use = of_mebibytes(8);
  BOOST_TEST(!of_mebibytes(4).empty());
  BOOST_TEST(taken() == 12U);
  // All of the address space, since a system may promise anything less.
  BOOST_TEST(support::throws<lanewise::out_of_memory>([] { return of_mebibytes(1 << 27); }));
  BOOST_TEST(taken() == 8U);
}

BOOST_AUTO_TEST_CASE(the_plain_resource_keeps_nothing) {
  const byte_array in_use = of_mebibytes(8);
  BOOST_TEST(!of_mebibytes(4, lanewise::cuda_malloc_resource()).empty());
  BOOST_TEST(taken() == 8U);
}

BOOST_AUTO_TEST_SUITE_END()
