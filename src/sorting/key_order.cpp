#include "sorting/key_order.hpp"

#include <optional>
#include <utility>

#include "sorting/bin_search.hpp"
#include "sorting/key_sample.hpp"
#include "sorting/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

key_order::key_order(const call_frame& frame, const sort_keys& keys, const sort_bins* bins,
                     bool waits, bool wants_sample, const sort_targets& targets)
    : key_order(frame,
                radix_keys::of(frame, keys,
                               bins != nullptr ? std::optional(bins->count) : std::nullopt, waits),
                waits, wants_sample, targets) {}

key_order::key_order(const call_frame& frame, radix_keys plain, bool waits, bool wants_sample,
                     const sort_targets& targets) {
  const bool is_long = plain.values.size >= tuning::sort_by_runs_from_rows.here();
  std::optional<key_sample> sample;
  if (waits && (wants_sample || is_long)) {
    sample.emplace(frame.caller(), plain.values);
  }

  std::optional<sorted_runs> by_runs;
  if (sample && is_long && sample->has_long_runs()) {
    by_runs = sort_by_runs(frame, plain, targets);
  }
  sorted_ = by_runs ? std::move(*by_runs)
                    : sorted_runs{sort_pairs(frame, std::move(plain), targets), {}, {}};
  is_scattered_ = sample && sample->is_scattered();
}

position_list key_order::rows() const {
  return sorted_.places ? position_list::of(sorted_.order.elements()) : sorted_.runs.order;
}

void key_order::launch_offsets(const call& caller, const range& offsets) const {
  launch_bin_search(caller, sorted_.runs.keys, offsets,
                    position_list::of(sorted_.places.elements()));
}

}  // namespace detail
LANEWISE_END_NAMESPACE
