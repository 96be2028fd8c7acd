// How the host back end shares an array among OpenMP's threads.
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cuda/std/bit>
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

bool is_on_cpu_paths(boost::unit_test::test_unit_id /*test*/) { return support::takes_cpu_paths(); }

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

// One that is held up may get help with its later rows.
BOOST_AUTO_TEST_CASE(a_thread_starts_on_the_same_rows_of_a_short_array_in_every_call,
                     *boost::unit_test::precondition(is_on_cpu_paths)) {
  omp_set_num_threads(4);
  ints rows(4 * few_rows);
  for (int call = 0; call < 10; ++call) {
    rows.generate([](std::size_t /*row*/) { return omp_get_thread_num(); });
    for (int thread = 0; thread < 4; ++thread) {
      BOOST_TEST(rows.get(thread * few_rows) == thread);
    }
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

BOOST_AUTO_TEST_CASE(slow_rows_are_shared_however_few_and_wherever_they_lie,
                     *boost::unit_test::precondition(is_on_cpu_paths)) {
  omp_set_num_threads(4);
  for (const auto& [size, slow_count] :
       {std::pair{200, 200}, std::pair{3584, 224}, std::pair{100000, 400}}) {
    ints rows(size);
    rows.subspan(0, slow_count).fill(1);
    std::atomic<unsigned> threads_seen = 0;
    std::atomic<int> calls = 0;
    const auto work = [&](int is_slow) {
      ++calls;
      if (is_slow != 0) {
        threads_seen |= 1U << omp_get_thread_num();
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      }
      return is_slow;
    };
    const auto was_shared = [&, size = size] {
      return calls.exchange(0) == size && cuda::std::popcount(threads_seen.exchange(0)) > 1;
    };
    const auto in_double = [&](int row) { return 1.0 * work(row); };
    ints results;

    rows.for_each(work);
    BOOST_TEST(was_shared());
    results.transform_from(work, rows);
    BOOST_TEST((was_shared() && results.reduce() == slow_count));
    results.generate([&, own = rows.view()](std::size_t row) { return work(own[row]); });
    BOOST_TEST((was_shared() && results.reduce() == slow_count));
    BOOST_TEST((rows.transform_reduce(0, lanewise::plus{}, work) == slow_count && was_shared()));
    BOOST_TEST(
        (rows.transform_reduce(0.0, lanewise::plus{}, in_double) == slow_count && was_shared()));
    BOOST_TEST((rows.exact_sum(in_double) == slow_count && was_shared()));
    BOOST_TEST(
        (results.indices_from(work, rows) == static_cast<std::size_t>(slow_count) && was_shared()));
  }
}

BOOST_AUTO_TEST_CASE(helpers_change_no_bit_of_a_sum_and_lose_no_add) {
  omp_set_num_threads(4);
  const lanewise::device_array<float> numbers(support::mixed_floats(20000));
  const auto slowly = [](float number) {
    for (const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(2);
         std::chrono::steady_clock::now() < end;) {
    }
    return number;
  };
  BOOST_TEST(numbers.transform_reduce(0.0F, lanewise::plus{}, slowly) == numbers.reduce());
  BOOST_TEST(numbers.exact_sum(slowly) == numbers.exact_sum());

  lanewise::fixed_point_array<float> grid(1, 1);
  numbers.for_each([&, cells = grid.view()](float /*number*/) { cells.add(0, slowly(1)); });
  lanewise::device_array<float> added;
  grid.copy_to(added);
  BOOST_TEST(added.get(0) == 20000);
}

BOOST_AUTO_TEST_CASE(a_function_may_use_a_grid_of_its_own) {
  lanewise::device_array<double> found(5000);
  found.for_each([](double& own) {
    lanewise::fixed_point_array<double> grid(1, 4);
    grid.view().add(0, 1);
    grid.zero();
    grid.view().add(0, 3);
    grid.copy_to(lanewise::device_span(&own, 1));
    grid.view().add(0, 2);  // The grid is gone before the function's turn ends.
  });
  BOOST_TEST((found.min() == 3 && found.max() == 3));
}

BOOST_AUTO_TEST_CASE(a_child_of_fork_goes_on_with_one_thread) {
  omp_set_num_threads(2);
  BOOST_TEST_REQUIRE(visits_each_row_once(many_rows));
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGALRM, SIG_DFL);
    alarm(60);
    _exit(visits_each_row_once(many_rows) ? 0 : 1);
  }
  int status = -1;
  BOOST_TEST((waitpid(child, &status, 0) == child && status == 0));
  BOOST_TEST(omp_get_max_threads() == 2);
}

BOOST_AUTO_TEST_SUITE_END()
