// Assertions and data that many tests use.
#pragma once

#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <lanewise/lanewise.hpp>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "support/platform.hpp"

namespace support {

/// An element of any size, at any address.
template <std::size_t Bytes>
using blob = std::array<unsigned char, Bytes>;

/// `first`, `first + 1` and so on.
template <class T>
std::vector<T> counting(std::size_t size, T first = 0) {
  std::vector<T> numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

template <class T>
std::vector<T> reversed(std::vector<T> elements) {
  std::reverse(elements.begin(), elements.end());
  return elements;
}

/// Floats of mixed sign and size, whose sum changes with the order of adding.
inline std::vector<float> mixed_floats(std::size_t size) {
  std::mt19937 random(7);
  std::vector<float> numbers(size);
  for (float& number : numbers) {
    const auto mantissa = static_cast<int>(random() % 2000001) - 1000000;
    number = static_cast<float>(mantissa) / static_cast<float>(1U << random() % 30);
  }
  return numbers;
}

/// Whether a property test should run its next case. LANEWISE_TEST_EVERY=n picks every n-th, for
/// tools that take milliseconds a launch.
inline bool takes_next_case() {
  static const char* const setting = std::getenv("LANEWISE_TEST_EVERY");
  static const unsigned long every = setting != nullptr ? std::stoul(setting) : 1;
  static unsigned long count = 0;
  return count++ % every == 0;
}

template <class T>
bool same_bits(const T& a, const T& b) {
  return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof(T)) == 0;
}

template <class Array>
bool holds(const Array& array, const std::vector<typename Array::value_type>& expected) {
  return array.to_host() == expected;
}

/// Whether `action` throws an `Exception` whose text has each of `words`.
template <class Exception, class Action>
boost::test_tools::predicate_result throws(Action action,
                                           std::initializer_list<const char*> words = {}) {
  boost::test_tools::predicate_result result(false);
  try {
    static_cast<void>(action());
    result.message() << "nothing was thrown";
  } catch (const Exception& error) {
    const std::string text = error.what();
    result = std::all_of(words.begin(), words.end(),
                         [&](const char* word) { return text.find(word) != std::string::npos; });
    result.message() << "the text is: " << text;
  }
  return result;
}

/// Counts what passes through to another resource, and can refuse allocations.
class counting_resource final : public lanewise::memory_resource {
 public:
  lanewise::memory_resource* upstream = lanewise::default_memory_resource();
  std::size_t allocations = 0;
  std::size_t live_bytes = 0;
  std::size_t peak_bytes = 0;
  std::size_t fail_at = 0;           ///< The number of the allocation to refuse, from 1.
  std::size_t fail_from = SIZE_MAX;  ///< This one and all later ones are refused too.
  std::size_t limit_bytes = SIZE_MAX;

  void* allocate(std::size_t bytes, std::size_t alignment, lanewise::stream_ref stream) override {
    ++allocations;
    if (allocations == fail_at || allocations >= fail_from || bytes > limit_bytes - live_bytes) {
      throw lanewise::out_of_memory("refused by the test");
    }
    void* const pointer = upstream->allocate(bytes, alignment, stream);
    live_bytes += bytes;
    peak_bytes = std::max(peak_bytes, live_bytes);
    return pointer;
  }

  void deallocate(void* pointer, std::size_t bytes, std::size_t alignment,
                  lanewise::stream_ref stream) override {
    live_bytes -= bytes;
    upstream->deallocate(pointer, bytes, alignment, stream);
  }
};

}  // namespace support
