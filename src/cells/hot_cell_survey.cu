// One block counts a sample of the indices by their hashes. Two cells that share a counter can only
// make it err towards the answer that is slower, and right all the same.
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <lanewise/detail/types/element.hpp>

#include "backend/runtime.hpp"
#include "cells/hot_cell_survey.hpp"
#include "cells/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct hot_cell_kernel {
  static constexpr int lanes = tuning::surveyed_indices;
  static constexpr bool is_light = false;
  static constexpr int counter_bits = 11;
  struct shared_storage {
    std::uint32_t counts[1 << counter_bits];
  };

  position_list indices;
  unsigned* hot_cells;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& shared) const {
    team.for_each(1 << counter_bits, [&](int i) { shared.counts[i] = 0; });
    team.once([&] { *hot_cells = 0; });
    team.barrier();
    team.each_lane(lanes, [&](int lane) {
      // These places are evenly spread, and keep step with no period that the indices may have.
      const std::uint64_t fraction = lane * golden_multiplier;
      const std::uint64_t index =
          indices[static_cast<std::size_t>(uint128{fraction} * indices.size >> 64)];
      std::uint32_t* const count =
          shared.counts + (index * golden_multiplier >> (64 - counter_bits));
      if (atomic_add(count, 1U) + 1 == tuning::hot_cell_samples) {
        atomic_add(hot_cells, 1U);
      }
    });
  }
};

}  // namespace

hot_cell_survey::hot_cell_survey(const call_frame& frame, value_pairs& pairs) {
  // A graph has the same nodes at any length.
  if (pairs.indices.size >= tuning::survey_from_values.here() || is_capturing(frame.caller())) {
    answer_ = frame.borrow(sizeof(unsigned));
    launch(frame.caller(), hot_cell_kernel{pairs.indices, answer_.data<unsigned>()}, 1);
    pairs.hot_cells = answer_.data<unsigned>();
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
