// How a sort learns whether its keys passed their check, and which of their bits differ.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/host_result.hpp"
#include "sorting/radix_keys.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// What a block tells the host of its keys. It is written with one instruction.
struct alignas(std::uint32_t) key_report {
  std::uint16_t has_fault;  ///< One is above the greatest that passes.
  std::uint16_t bits;  ///< Only so many of the lowest differ from those of the sort's first key.
};

LANEWISE_DEVICE_INLINE void report_keys(key_report* place, bool has_fault, int bits) {
  const key_report whole{has_fault ? std::uint16_t{1} : std::uint16_t{0},
                         static_cast<std::uint16_t>(bits)};
  *reinterpret_cast<std::uint32_t*>(place) = from_bytes<std::uint32_t>(&whole);
}

template <class Key>
class key_verdict {
 public:
  /// Nothing is told unless the keys have a check, or the sort `finds_bits`.
  key_verdict(const call& caller, const std::optional<bin_check>& check, bool finds_bits,
              std::size_t block_count)
      : operation_(caller.operation), check_(check), block_count_(block_count) {
    if (check || finds_bits) {
      reports_.emplace(caller, block_count * sizeof(key_report));
    }
  }

  [[nodiscard]] Key greatest() const {
    constexpr Key any = std::numeric_limits<Key>::max();
    return check_ ? static_cast<Key>(std::min<std::uint64_t>(check_->greatest(), any)) : any;
  }

  /// One for each block, or null.
  [[nodiscard]] key_report* reports() const {
    return reports_ ? reinterpret_cast<key_report*>(reports_->data()) : nullptr;
  }

  /// Waits for that kernel, and throws if a key failed.
  void require_good() {
    if (reports_) {
      std::vector<key_report> told(block_count_);
      reports_->read(told.data(), sizeof told[0]);
      for (const key_report& each : told) {
        if (check_ && each.has_fault != 0) {
          check_->refuse(operation_);
        }
        bits_ = std::max<int>(bits_, each.bits);
      }
      reports_.reset();
    }
  }

  /// After `require_good`.
  [[nodiscard]] int bits() const { return bits_; }

 private:
  const char* operation_;
  std::optional<bin_check> check_;
  std::size_t block_count_;
  std::optional<host_result> reports_;
  int bits_ = 0;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
