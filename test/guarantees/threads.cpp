// Eight host threads at once.
#include <mutex>
#include <thread>

#include "guarantees/each_operation.hpp"

BOOST_AUTO_TEST_SUITE(threads)

using namespace guarantees;

namespace {

/// Runs every operation on each thread, and returns what went wrong.
std::string run_on_threads(const support::stream* common_stream) {
  const std::vector<reference> references(catalogue().begin(), catalogue().end());
  const support::stream reader;
  const lanewise::device_array<double> shared(support::counting<double>(5000), reader);
  std::mutex mutex;
  std::string wrong;
  const auto note = [&](const char* fault) {
    const std::scoped_lock lock(mutex);
    wrong += std::string(fault) + "; ";
  };

  const auto work = [&](std::size_t start) {
    const support::stream own;
    const support::stream inputs;
    for (std::size_t turn = 0; turn < references.size(); ++turn) {
      const std::size_t which = (start + turn) % references.size();
      const operation& each = catalogue()[which];
      setting chosen =
          references[which].setting_for(12, common_stream != nullptr ? *common_stream : own);
      chosen.periods = 12;  // Longer ones would take ThreadSanitizer minutes.
      chosen.input_stream = turn % 2 == 0 ? chosen.target_stream : inputs;
      operands on(chosen);
      each.on_containers(on);
      if (shared.reduce() != 12497500 || shared.exact_sum() != 12497500 ||
          shared.argmax() != 4999 || !references[which].matches(on)) {
        note(each.name);
      }
      if (turn == start) {
        lanewise::trim_memory();
      }
    }
  };

  std::vector<std::thread> threads;
  const std::size_t thread_count = std::clamp(2 * std::thread::hardware_concurrency(), 4U, 8U);
  threads.reserve(thread_count);
  for (std::size_t thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      try {
        work(3 * thread);
      } catch (const std::exception& error) {
        note(error.what());
      }
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  return wrong;
}

}  // namespace

BOOST_AUTO_TEST_CASE(on_their_own_streams) { BOOST_TEST(run_on_threads(nullptr) == ""); }

BOOST_AUTO_TEST_CASE(on_one_stream) {
  const support::stream common;
  BOOST_TEST(run_on_threads(&common) == "");
}

BOOST_AUTO_TEST_SUITE_END()
