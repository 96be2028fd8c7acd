#include <cuda/cmath>
#include <lanewise/detail/tile/multi_column_launch.hpp>

#include "row_sets/listing.hpp"
#include "row_sets/row_window.hpp"
#include "row_sets/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Neighbouring lanes take neighbouring rows, so a warp's members land side by side. Where those
/// are few, each lane goes through the members of one mask instead.
struct listing_kernel {
  static constexpr int lanes = tuning::move_lanes;
  static constexpr bool is_light = true;
  static constexpr int tile_rows = lanes * row_set::mask_rows;
  using shared_storage = row_window::storage<tile_rows>;

  listing job;

  LANEWISE_DEVICE_INLINE void operator()(move_block block, shared_storage& shared) const {
    const std::size_t first = job.first + std::size_t{block.index()} * tile_rows;
    const auto rows = static_cast<int>(lesser<std::size_t>(job.end - first, tile_rows));
    const std::size_t first_ordinal = job.rows.ordinal(first);
    if (job.rows.ordinal(first + rows) - first_ordinal < tile_rows / tuning::sparse_listing_share) {
      block.each_lane(cuda::ceil_div(rows, row_set::mask_rows), [&](int lane) {
        list_in_turn(first + lane * row_set::mask_rows, row_set::mask_rows);
      });
      return;
    }

    const row_window window(block, shared, job.rows, first, rows, first_ordinal);
    block.barrier();
    block.for_each(rows, [&](int row) {
      if (window.holds(row)) {
        job.write(first_ordinal + job.shift + window.ordinal(row), first + row);
      }
    });
  }

  LANEWISE_DEVICE_INLINE void list_in_turn(std::size_t first, int most_rows) const {
    std::size_t place = job.rows.ordinal(first) + job.shift;
    job.rows.for_each(first, lesser(job.end, first + most_rows),
                      [&](std::size_t row) { job.write(place++, row); });
  }
};

template <class Block>
LANEWISE_DEVICE_INLINE void cpu_loop(const listing_kernel& kernel, const Block& block) {
  kernel.list_in_turn(kernel.job.first + std::size_t{block.index()} * kernel.tile_rows,
                      kernel.tile_rows);
}

}  // namespace

void launch_listings(const call& caller, list<const listing> listings) {
  launch_for_columns<listing_kernel>(caller, listings.size(), [&](std::size_t i, auto add) {
    add({listings[i]},
        cuda::ceil_div(listings[i].end - listings[i].first, listing_kernel::tile_rows));
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
