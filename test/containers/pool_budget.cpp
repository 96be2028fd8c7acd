// How much the device's pool keeps. guarantees/held_memory.cpp checks the same on a card.
#include "backend/pool_budget.hpp"

#include "support/checks.hpp"

using lanewise::detail::memory_use;

namespace {

constexpr std::size_t gibibyte = std::size_t{1} << 30;

struct budget : lanewise::detail::pool_budget {
  void make(std::size_t gibibytes) { note_allocation(memory_use::container, gibibytes * gibibyte); }
  void destroy(std::size_t gibibytes) { note_release(memory_use::container, gibibytes * gibibyte); }

  void borrow(std::size_t gibibytes) {
    note_allocation(memory_use::scratch, gibibytes * gibibyte);
    note_release(memory_use::scratch, gibibytes * gibibyte);
  }

  /// Rounded up.
  [[nodiscard]] std::size_t kept() const { return (bytes() + gibibyte - 1) / gibibyte; }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(pool_budget, budget)

BOOST_AUTO_TEST_CASE(with_no_container_it_is_under_a_gibibyte) {
  borrow(9);
  BOOST_TEST(kept() == 1U);
  make(42);
  borrow(42);
  destroy(42);
  BOOST_TEST(kept() == 1U);
  make(2);
  BOOST_TEST(kept() == 3U);
}

BOOST_AUTO_TEST_CASE(a_steps_scratch_and_temporaries_stay) {
  make(2);
  borrow(32);  // The sort of single bytes.
  BOOST_TEST(kept() > 34U);
  for (int step = 0; step < 3; ++step) {
    make(4);
    destroy(4);
    borrow(1);
    BOOST_TEST(kept() > 38U);
  }
}

BOOST_AUTO_TEST_CASE(they_go_with_the_container_that_needed_them) {
  make(1);
  make(40);
  borrow(40);
  destroy(40);
  BOOST_TEST(kept() <= 6U);
}

BOOST_AUTO_TEST_SUITE_END()
