#include <algorithm>
#include <cuda/std/bit>
#include <lanewise/detail/types/float_format.hpp>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/position_checks.hpp"
#include "sorting/key_copy.hpp"
#include "sorting/radix_keys.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Writes the unsigned integer that sorts as a key should.
struct radix_key_writer {
  position_writer write;
  std::uint64_t sign = 0;      // Its bit, if the keys may be negative.
  std::uint64_t infinity = 0;  // Its bits, if the keys are floating-point.

  LANEWISE_DEVICE_INLINE void operator()(std::size_t row, std::uint64_t bits) const {
    const std::uint64_t ordered = infinity == 0 ? bits ^ sign : ordered_float(bits);
    // A key that is far outside the bins must not be cut down to one within them.
    write(row, write.is_wide ? ordered : lesser<std::uint64_t>(ordered, UINT32_MAX));
  }

 private:
  [[nodiscard]] LANEWISE_DEVICE_INLINE std::uint64_t ordered_float(std::uint64_t bits) const {
    const std::uint64_t all = sign | (sign - 1);
    if ((bits & ~sign) > infinity) {
      return all;  // Every NaN is the same key.
    }
    return bits ^ ((bits & sign) != 0 ? all : sign);
  }
};

std::uint64_t infinity_of(const sort_keys& keys) {
  switch (keys.kind) {
    case scalar_kind::half:
      return infinity_bits<__half>;
    case scalar_kind::bfloat16:
      return infinity_bits<__nv_bfloat16>;
    case scalar_kind::floating:
      return keys.element_bytes == sizeof(float) ? infinity_bits<float> : infinity_bits<double>;
    default:
      return 0;
  }
}

int bits_in_use(const sort_keys& keys, std::optional<std::size_t> bin_count) {
  const int all = keys.kind == scalar_kind::boolean ? 1 : static_cast<int>(8 * keys.element_bytes);
  return bin_count ? std::clamp<int>(cuda::std::bit_width(*bin_count - 1), 1, all) : all;
}

}  // namespace

std::uint64_t bin_check::greatest() const { return limit_for(keys, bin_count) - 1; }

void bin_check::refuse(const char* operation) const {
  const std::uint64_t bad = first_outside(operation, keys, bin_count);
  fail<std::out_of_range>(operation, "the key ", value_at(operation, keys, bad), " at position ",
                          bad, " does not lie within ", bin_count, " bins");
}

radix_keys radix_keys::of(const call_frame& frame, const sort_keys& keys,
                          std::optional<std::size_t> bin_count, bool is_checked) {
  radix_keys result{position_list::of(keys), bits_in_use(keys, bin_count), std::nullopt, {}};
  if (bin_count && is_checked) {
    result.check = {{keys, keys.kind == scalar_kind::signed_integer, true}, *bin_count};
    if (*bin_count == 0) {
      result.check->refuse(frame.caller().operation);
    }
  }

  const bool has_sign = !bin_count && keys.kind >= scalar_kind::signed_integer;
  const std::size_t bytes =
      keys.element_bytes == 8 ? position_bytes_for(bin_count.value_or(SIZE_MAX)) : 4;
  if (has_sign || keys.element_bytes != bytes || !keys.is_contiguous()) {
    result.copy = frame.borrow({keys.size, bytes});
    result.values = position_list::of(result.copy.elements());
    launch_key_copy(
        frame.caller(), keys,
        radix_key_writer{position_writer::of(result.copy.elements()),
                         has_sign ? std::uint64_t{1} << (8 * keys.element_bytes - 1) : 0,
                         infinity_of(keys)});
  }
  return result;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
