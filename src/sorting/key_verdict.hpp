// How a sort learns whether its keys passed their check.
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

/// Each block of a kernel tells the host whether it met a key above the greatest that passes.
template <class Key>
class key_verdict {
 public:
  /// With no `check`, any key passes and nothing is told.
  key_verdict(const call& caller, const std::optional<bin_check>& check, std::size_t block_count)
      : operation_(caller.operation), check_(check), block_count_(block_count) {
    if (check) {
      faults_.emplace(caller, block_count * sizeof(std::uint32_t));
    }
  }

  [[nodiscard]] Key greatest() const {
    constexpr Key any = std::numeric_limits<Key>::max();
    return check_ ? static_cast<Key>(std::min<std::uint64_t>(check_->greatest(), any)) : any;
  }

  /// A word for each block, or null.
  [[nodiscard]] std::uint32_t* faults() const {
    return faults_ ? reinterpret_cast<std::uint32_t*>(faults_->data()) : nullptr;
  }

  /// Waits for that kernel, and throws if a key failed.
  void require_good() {
    if (check_ && faults_) {
      std::vector<std::uint32_t> told(block_count_);
      faults_->read(told.data(), sizeof told[0]);
      if (std::any_of(told.begin(), told.end(), [](std::uint32_t fault) { return fault != 0; })) {
        check_->refuse(operation_);
      }
    }
  }

 private:
  const char* operation_;
  std::optional<bin_check> check_;
  std::size_t block_count_;
  std::optional<host_result> faults_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
