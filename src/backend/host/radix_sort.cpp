// A radix sort from the least digit up. In each pass a block counts the digits of one run of the
// pairs, and then moves that run to where the counts say.
#include "backend/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <cuda/cmath>
#include <lanewise/detail/backend/block.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// A run's places for so many digits stay in the L1 cache.
constexpr int most_digit_bits = 9;

/// Enough runs to share among the threads, each long enough to repay its counts.
constexpr std::size_t most_runs = 256;
constexpr std::size_t least_run_pairs = 4096;

template <class Body>
struct run_kernel {
  static constexpr int lanes = warp_lanes;
  struct shared_storage {};

  Body body;

  void operator()(block<lanes> own, shared_storage& /*unused*/) const { body(own.index()); }
};

template <class Body>
void for_each_run(const call& caller, std::size_t run_count, Body body) {
  launch(caller, run_kernel<Body>{body}, run_count);
}

/// Writes each pair to the place of its digit, which keeps two lines open for each.
template <class Key, class Value>
struct direct_writer {
  Key* keys;
  Value* values;
  std::size_t* places;

  void add(unsigned digit, Key key, Value value) const {
    const std::size_t to = places[digit]++;
    // The digits' places are more streams than a CPU follows by itself.
    block<warp_lanes>::expect_ahead(keys + to, cpu_line_bytes);
    block<warp_lanes>::expect_ahead(values + to, cpu_line_bytes);
    keys[to] = key;
    values[to] = value;
  }

  /// Whether many of those lines would evict each other. Sorted or evenly spread keys put the
  /// places a power of two apart, and a cache has room for only a few such lines.
  [[nodiscard]] bool is_crowded(unsigned digit_count) const {
    constexpr std::size_t cache_sets = 64;
    constexpr int most_in_a_set = 32;  // Four times what random places give.
    std::array<int, cache_sets> lines{};
    for (unsigned digit = 0; digit + 1 < digit_count; ++digit) {
      lines[places[digit] * sizeof(Key) / cpu_line_bytes % cache_sets] +=
          places[digit + 1] != places[digit] ? 1 : 0;
    }
    return *std::max_element(lines.begin(), lines.end()) > most_in_a_set;
  }
};

/// Collects a line of each digit's pairs before it writes them, which takes up to a third longer.
template <class Key, class Value>
class batched_writer {
 public:
  explicit batched_writer(const direct_writer<Key, Value>& target) : target_(target) {}

  void add(unsigned digit, Key key, Value value) {
    const unsigned count = counts_[digit];
    batches_[digit].keys[count] = key;
    batches_[digit].values[count] = value;
    counts_[digit] = (count + 1) % batch_pairs;
    if (count + 1 == batch_pairs) {
      write(digit, batch_pairs);
    }
  }

  void finish(unsigned digit_count) {
    for (unsigned digit = 0; digit < digit_count; ++digit) {
      write(digit, counts_[digit]);
    }
  }

 private:
  static constexpr unsigned batch_pairs = cpu_line_bytes / std::max(sizeof(Key), sizeof(Value));

  struct alignas(cpu_line_bytes) batch {
    Key keys[batch_pairs];
    Value values[batch_pairs];
  };

  LANEWISE_DEVICE void write(unsigned digit, unsigned count) {
    const std::size_t to = std::exchange(target_.places[digit], target_.places[digit] + count);
    std::memcpy(target_.keys + to, batches_[digit].keys, count * sizeof(Key));
    std::memcpy(target_.values + to, batches_[digit].values, count * sizeof(Value));
  }

  batch batches_[1 << most_digit_bits];
  std::uint16_t counts_[1 << most_digit_bits] = {};
  direct_writer<Key, Value> target_;
};

/// How a sort is cut into passes, and each pass into runs.
struct pass_plan {
  int passes;
  int digit_bits;
  std::size_t digits;
  std::size_t run_pairs;
  std::size_t run_count;

  explicit pass_plan(const radix_sort& job)
      : passes(cuda::ceil_div(job.key_bits, most_digit_bits)),
        digit_bits(cuda::ceil_div(job.key_bits, std::max(passes, 1))),
        digits(std::size_t{1} << digit_bits),
        run_pairs(std::max(least_run_pairs, cuda::ceil_div(job.size, most_runs))),
        run_count(cuda::ceil_div(job.size, run_pairs)) {}
};

/// `places` has room for each digit of each run.
template <class Key, class Value>
int sort_as(const call& caller, const radix_sort& job, std::size_t* places) {
  const pass_plan plan(job);
  const std::size_t digits = plan.digits;
  const std::size_t run_pairs = plan.run_pairs;
  const std::size_t run_count = plan.run_count;

  for (int pass = 0; pass < plan.passes; ++pass) {
    const auto* const keys = static_cast<const Key*>(job.sides[pass % 2].keys);
    const auto* const values = static_cast<const Value*>(job.sides[pass % 2].values);
    const int shift = pass * plan.digit_bits;
    const auto mask = static_cast<unsigned>(digits - 1);
    const auto end_of = [=, all = job.size](std::size_t run) {
      return std::min(all, (run + 1) * run_pairs);
    };

    std::fill_n(places, run_count * digits, 0);
    for_each_run(caller, run_count, [=](std::size_t run) {
      std::size_t* const counts = places + run * digits;
      for (std::size_t i = run * run_pairs, end = end_of(run); i < end; ++i) {
        ++counts[keys[i] >> shift & mask];
      }
    });
    std::size_t before = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      for (std::size_t run = 0; run < run_count; ++run) {
        before += std::exchange(places[run * digits + digit], before);
      }
    }
    for_each_run(caller, run_count, [=, target = job.sides[1 - pass % 2]](std::size_t run) {
      const auto move_with = [=](auto& writer) {
        for (std::size_t i = run * run_pairs, end = end_of(run); i < end; ++i) {
          writer.add(keys[i] >> shift & mask, keys[i], values[i]);
        }
      };
      const direct_writer<Key, Value> direct{static_cast<Key*>(target.keys),
                                             static_cast<Value*>(target.values),
                                             places + run * digits};
      if (direct.is_crowded(mask + 1)) {
        batched_writer<Key, Value> batched(direct);
        move_with(batched);
        batched.finish(mask + 1);
      } else {
        move_with(direct);
      }
    });
  }
  return plan.passes % 2;
}

}  // namespace

std::size_t radix_sort::scratch_bytes(const call& /*caller*/) const {
  const pass_plan plan(*this);
  return plan.run_count * plan.digits * sizeof(std::size_t);
}

int radix_sort::launch(const call& caller, std::byte* scratch, std::size_t /*bytes*/) const {
  return with_types([&](auto key, auto value) {
    return sort_as<decltype(key), decltype(value)>(caller, *this,
                                                   reinterpret_cast<std::size_t*>(scratch));
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
