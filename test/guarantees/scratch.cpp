// The scratch that calls borrow from their frames.
#include <functional>

#include "core/call_frame.hpp"
#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(scratch)

namespace detail = lanewise::detail;
using support::counting_resource;
using ints = lanewise::device_array<int>;

namespace {

/// Operands that are long enough for every call's scratch to be large.
struct long_operands {
  static constexpr std::size_t size = (std::size_t{1} << 21) + 256;

  ints order{support::counting<int>(size)};
  ints zeros = ints(size);
  lanewise::device_array<float> ones = lanewise::device_array<float>(size, 1);
  counting_resource usual;
  counting_resource own;

  long_operands() { lanewise::set_default_memory_resource(&usual); }
  long_operands(const long_operands&) = delete;
  long_operands& operator=(const long_operands&) = delete;
  ~long_operands() { lanewise::set_default_memory_resource(nullptr); }
};

}  // namespace

BOOST_AUTO_TEST_CASE(of_any_size_and_with_counters_that_are_zero_if_small) {
  const support::stream stream;
  const detail::call_frame frame("test", stream, {}, {});
  constexpr std::size_t most = detail::largest_kept_bytes;
  for (int round = 0; round < 2; ++round) {
    for (const std::size_t bytes :
         std::array<std::size_t, 7>{0, 1, 5000, most, most + 1, 40000000, 7}) {
      const std::array loans{frame.borrow(bytes), frame.borrow(bytes)};
      const lanewise::device_span first(loans[0].data<std::uint8_t>(), bytes, stream);
      first.fill(3);
      lanewise::device_span(loans[1].data<std::uint8_t>(), bytes, stream).fill(5);
      BOOST_TEST(first.reduce() == 3 * bytes);
      BOOST_TEST(detail::bytes_past(loans[0].data(), detail::least_alignment) == 0);
      if (bytes <= most) {
        const std::size_t count = detail::scratch_counter_bytes / sizeof(unsigned);
        BOOST_TEST(lanewise::device_span(loans[0].counters(), count, stream).max() == 0U);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(too_much_is_refused) {
  constexpr std::size_t too_much = std::size_t{1} << 47;  // A system may promise anything less.
  const detail::call_frame frame("test", {}, {}, {});
  BOOST_TEST(support::throws<lanewise::out_of_memory>([&] { return frame.borrow(too_much); }));
  BOOST_TEST(support::throws<std::length_error>([&] { return frame.borrow(SIZE_MAX); }));
  BOOST_TEST(!frame.try_borrow({too_much, 1}));
  BOOST_TEST(frame.borrow(100).data() != nullptr);
}

BOOST_AUTO_TEST_CASE(a_small_sort_asks_no_resource) {
  counting_resource resource;
  ints keys({3, 1, 2}, {}, &resource);
  const std::size_t before = resource.allocations;
  keys.sort_by(keys);
  BOOST_TEST((support::holds(keys, {1, 2, 3}) && resource.allocations == before));
}

BOOST_FIXTURE_TEST_CASE(a_container_lends_from_its_own_resource, long_operands,
                        *boost::unit_test::label("long")) {
  lanewise::device_array<float> numbers(size, 0, {}, &own);
  const std::function<void()> calls[] = {
      [&] { numbers.remove_if(zeros); },
      [&] { numbers.select_from(numbers, zeros), numbers.resize(size); },
      [&] { numbers.rotate_in_place(size / 4); },
      [&] { numbers.scatter_from(ones, order); },
      [&] { numbers.scatter_add_from(ones, order); },
      [&] { numbers.permute(order); },
      [&] { numbers.sort_by(zeros); }};
  for (const std::function<void()>& call : calls) {
    const std::size_t before = own.allocations;
    call();
    BOOST_TEST(own.allocations > before, "call " << &call - calls);
    BOOST_TEST((usual.allocations == 0U && own.live_bytes == size * sizeof(float)));
  }
}

BOOST_FIXTURE_TEST_CASE(the_default_resource_lends_for_a_view_and_for_cuda_malloc, long_operands) {
  lanewise::device_array<float> numbers(size, 0, {}, lanewise::cuda_malloc_resource());
  numbers.permute(order);
  BOOST_TEST(usual.allocations == 1U);
  ones.view().permute(order);
  BOOST_TEST((usual.allocations == 2U && usual.live_bytes == 0U));
}

BOOST_AUTO_TEST_SUITE_END()
