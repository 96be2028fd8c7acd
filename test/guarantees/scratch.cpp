// The scratch that the library's own calls borrow.
#include "backend/scratch.hpp"

#include "backend/runtime.hpp"
#include "support/checks.hpp"

namespace detail = lanewise::detail;

BOOST_AUTO_TEST_SUITE(scratch)

BOOST_AUTO_TEST_CASE(of_any_size_with_counters_that_are_zero) {
  const support::stream stream;
  const detail::device_scope scope("test", {stream});
  for (int round = 0; round < 2; ++round) {
    detail::scratch_lease lease({"test", stream});
    for (const std::size_t bytes : {0, 1, 5000, 200000, 300000, 40000000, 7}) {
      const detail::scratch memory = lease.reserve(bytes);
      const lanewise::device_span data(reinterpret_cast<std::uint8_t*>(memory.data), bytes, stream);
      data.fill(3);
      BOOST_TEST(data.reduce() == 3 * bytes);
      const std::size_t count = detail::scratch_counter_bytes / sizeof(unsigned);
      BOOST_TEST(lanewise::device_span(memory.counters, count, stream).max() == 0U);
    }
  }
}

BOOST_AUTO_TEST_CASE(too_much_is_out_of_memory) {
  const detail::device_scope scope("test", {});
  detail::scratch_lease lease({"test", {}});
  for (const std::size_t bytes : {std::size_t{1} << 45, SIZE_MAX}) {
    BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { return lease.reserve(bytes); }));
  }
  BOOST_TEST(lease.reserve(100).data != nullptr);
}

BOOST_AUTO_TEST_SUITE_END()
