// What a few pairs of neighbouring keys say of the order that they are in.
#pragma once

#include <cstdint>
#include <optional>

#include "core/call_frame.hpp"
#include "core/host_result.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class key_sample {
 public:
  /// Counts of the sampled pairs.
  struct findings {
    std::uint32_t unequal;
    std::uint32_t far_apart;  ///< Once they are sorted.
  };

  key_sample(const call& caller, const position_list& keys);

  // The first of these waits for the sample, but not for what has been launched since.
  [[nodiscard]] bool has_long_runs();
  [[nodiscard]] bool is_scattered();

 private:
  const findings& found();

  host_result result_;
  std::optional<findings> found_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
