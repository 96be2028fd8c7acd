// How the host back end shares an array among OpenMP's threads.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "support/checks.hpp"

namespace {

using ints = lanewise::device_array<int>;

/// So many rows for each thread are a long array, and a short one.
constexpr std::size_t many_rows = 100'003;
constexpr std::size_t few_rows = 4096;

struct usual_threads {
  ~usual_threads() { omp_set_num_threads(count); }

  int count = omp_get_max_threads();
};

bool visits_each_row_once(std::size_t size) {
  ints visits(size);
  visits.for_each([](int& count) { ++count; });
  return visits.to_host() == std::vector<int>(size, 1);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(host_threads, usual_threads)

BOOST_AUTO_TEST_CASE(any_number_of_threads_visits_each_row_once) {
  for (const int threads : {1, 2, 5, 67}) {
    omp_set_num_threads(threads);
    BOOST_TEST(visits_each_row_once(threads * few_rows + 1), threads << " threads");
    BOOST_TEST(visits_each_row_once(threads * many_rows), threads << " threads");
  }
}

BOOST_AUTO_TEST_CASE(a_call_may_come_from_the_users_parallel_region) {
  omp_set_num_threads(3);
  std::atomic<int> wrong = 0;
#pragma omp parallel
  wrong += visits_each_row_once(3 * few_rows) && visits_each_row_once(3 * many_rows) ? 0 : 1;
  BOOST_TEST(wrong == 0);
}

BOOST_AUTO_TEST_CASE(a_thread_has_the_same_rows_of_a_short_array_in_every_call) {
  omp_set_num_threads(4);
  ints rows(4 * few_rows);
  const auto owners = [&] {
    rows.generate([](std::size_t /*row*/) { return omp_get_thread_num(); });
    return rows.to_host();
  };
  const std::vector<int> first = owners();
  for (int thread = 0; thread < 4; ++thread) {
    BOOST_TEST(std::count(first.begin(), first.end(), thread) > 0);
  }
  for (int call = 0; call < 10; ++call) {
    BOOST_TEST((owners() == first));
  }
}

BOOST_AUTO_TEST_CASE(a_thread_that_is_held_up_in_a_long_array_gets_help) {
  omp_set_num_threads(2);
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  std::atomic<std::size_t> begun = 0;
  std::atomic<std::size_t> begun_meanwhile = 0;
  ints rows(2 * many_rows);
  rows.for_each([&](int& /*row*/) {
    if (begun++ == 0) {
      while (begun < 3 * many_rows / 2 && std::chrono::steady_clock::now() < give_up) {
        std::this_thread::yield();
      }
      begun_meanwhile = begun.load();
    }
  });
  BOOST_TEST(begun_meanwhile >= 3 * many_rows / 2);
}

BOOST_AUTO_TEST_SUITE_END()
