// The exact sum on a CPU, where shifting each number into its digits would take most of the time. A
// thread has a bin for each sign and exponent, and adds mantissas to it as they are. Only what
// overflows a bin, and what is in it at the end, goes to the digits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <lanewise/detail/abi/exact_sum.hpp>
#include <lanewise/detail/types/element.hpp>
#include <lanewise/detail/types/float_format.hpp>
#include <memory>
#include <new>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// The rows of `digit_format`, wide enough for all the numbers of a launch.
template <class Float>
class wide_digits {
  using format = digit_format<Float>;
  using bits = float_bits<Float>;

 public:
  /// Adds a `magnitude` of up to 2^64 with the sign and the place of `like`, if that is finite.
  void add(bits like, uint128 magnitude) {
    if (!like.is_finite()) {
      rows_[format::digit_count] |= format::signs_of(like.tops());
      return;
    }
    const int index = like.place() / format::digit_bits;
    const auto shifted = static_cast<int128>(magnitude << like.place() % format::digit_bits);
    const int128 all_if_negative = -static_cast<int128>(like.is_negative());
    const int128 amount = (shifted ^ all_if_negative) - all_if_negative;
    if constexpr (format::splits) {
      rows_[index] += amount & ((int128{1} << format::digit_bits) - 1);
      rows_[index + 1] += amount >> format::digit_bits;
    } else {
      rows_[index] += amount;
    }
  }

  void add(const wide_digits& other) {
    for (int i = 0; i < format::row_count; ++i) {
      rows_[i] = i == format::digit_count ? rows_[i] | other.rows_[i] : rows_[i] + other.rows_[i];
    }
  }

  /// One of the format's `sum_count`.
  [[nodiscard]] std::int64_t sum(int i) const {
    return static_cast<std::int64_t>(i % 2 == 1 ? rows_[i / 2] >> 32 : rows_[i / 2] & UINT32_MAX);
  }

 private:
  int128 rows_[format::row_count] = {};
};

template <class Float>
class exponent_bins {
  using bits = float_bits<Float>;
  using raw = typename bits::raw;

 public:
  static constexpr std::size_t count = 2 * (bits::special_field + 1);

  /// The bins of infinities and NaNs are kept full, so that those need no test of their own.
  exponent_bins() { bins_[count / 2 - 1] = bins_[count - 1] = UINT64_MAX; }

  void add(Float number, wide_digits<Float>& digits) {
    const auto own = from_bytes<raw>(&number);
    const std::size_t bin = own >> bits::fraction_bits;
    if (__builtin_add_overflow(bins_[bin], std::uint64_t{own - excess[bin]}, &bins_[bin])) {
      carry(bits(number), bins_[bin], digits);
    }
  }

  void pour_into(wide_digits<Float>& digits) const {
    for (std::size_t bin = 0; bin < count; ++bin) {
      const raw least = static_cast<raw>(bin) << bits::fraction_bits;
      if (const bits like(from_bytes<Float>(&least)); bins_[bin] != 0 && like.is_finite()) {
        digits.add(like, bins_[bin]);
      }
    }
  }

 private:
  [[gnu::cold, gnu::noinline]] static void carry(bits number, std::uint64_t& bin,
                                                 wide_digits<Float>& digits) {
    digits.add(number, uint128{1} << 64);
    bin = number.is_finite() ? bin : UINT64_MAX;
  }

  /// A number's bits less its magnitude. Working it out takes a `float` half as long again.
  static constexpr std::array<raw, count> excess = [] {
    std::array<raw, count> all{};
    for (std::size_t bin = 0; bin < count; ++bin) {
      all[bin] = static_cast<raw>(bin % (count / 2) == 0 ? bin : bin - 1) << bits::fraction_bits;
    }
    return all;
  }();

  std::uint64_t bins_[count + 8] = {};  // A line more, or like bins would share a cache set.
};

/// A thread's totals of what a function gives for each row.
template <class Result>
class cpu_exact_sums {
  using number = typename summands<Result>::number;
  using bins = exponent_bins<number>;
  static constexpr int count = summands<Result>::count;

  /// Rows take turns at so many sets of bins, or an add to one would wait for the last.
  static constexpr int turns = cuda::ceil_div(4, count);

  /// About a line of `double`s.
  static constexpr int strip_rows = 8;
  static_assert(strip_rows % turns == 0);

 public:
  /// For about `row_count` rows. No exception may leave one of OpenMP's threads.
  explicit cpu_exact_sums(std::size_t row_count)
      : bins_(row_count >= bins::count ? new (std::nothrow) bins[turns * count] : nullptr) {}

  /// `look_ahead(row)` comes before each strip.
  template <class ResultAt, class LookAhead>
  void add(std::size_t first, std::size_t end, ResultAt result_at, LookAhead look_ahead) {
    if (bins* const all = bins_.get()) {
      for (; end - first >= strip_rows; first += strip_rows) {
        look_ahead(first);
        LANEWISE_NO_UNROLL_ON_CPU
        for (std::size_t row = first; row < first + strip_rows; row += turns) {
          LANEWISE_UNROLL_ON_CPU
          for (int turn = 0; turn < turns; ++turn) {
            for_each_number(result_at(row + turn),
                            [&](int i, number own) { all[turn * count + i].add(own, digits_[i]); });
          }
        }
      }
    }
    for (; first < end; ++first) {
      for_each_number(result_at(first), [&](int i, number own) {
        digits_[i].add(float_bits(own), float_bits(own).magnitude());
      });
    }
  }

  /// Comes before the sums are read.
  void settle() {
    for (int i = 0; bins_ != nullptr && i < turns * count; ++i) {
      bins_[i].pour_into(digits_[i % count]);
    }
    bins_.reset();
  }

  /// `other` has settled.
  void add(const cpu_exact_sums& other) {
    for (int i = 0; i < count; ++i) {
      digits_[i].add(other.digits_[i]);
    }
  }

  /// Number `i` of the kernel's result.
  std::int64_t operator()(int i) const {
    constexpr int each = digit_format<number>::sum_count;
    return digits_[i / each].sum(i % each);
  }

 private:
  template <class Use>
  static void for_each_number(const Result& result, Use use) {
    const auto numbers = from_bytes<std::array<number, count>>(&result);
    LANEWISE_UNROLL_ON_CPU
    for (int i = 0; i < count; ++i) {
      use(i, numbers[i]);
    }
  }

  std::unique_ptr<bins[]> bins_;
  wide_digits<number> digits_[count];
};

}  // namespace detail
LANEWISE_END_NAMESPACE
