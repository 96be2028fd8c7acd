// The frame and the scratch of an `update`. types/change_log.hpp describes its three launches.
#include <cstdint>
#include <cuda/cmath>
#include <cuda/std/bit>
#include <stdexcept>
#include <vector>

#include "backend/fail.hpp"
#include "populations/books.hpp"
#include "populations/change_plan.hpp"
#include "populations/scratch_layout.hpp"
#include "populations/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr const char* update_name = "update";

void require_named_once(list<const population_ref> all) {
  for (std::size_t later = 1; later < all.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (all[earlier].books == all[later].books) {
        fail<std::invalid_argument>(update_name, "a population is named twice, as number ", earlier,
                                    " and as number ", later,
                                    ", where the one whose rows are visited is number 0");
      }
    }
  }
}

/// The bits of a label that name a group. The rest must count to the capacity of any population.
int group_bits_for(list<const population_ref> all) {
  const int bits = cuda::std::bit_width(all[0].capacity() / group_rows);
  for (const population_ref& rows : all) {
    if (rows.capacity() > UINT64_MAX >> bits) {
      fail<std::length_error>(update_name, "the capacities ", all[0].capacity(), " and ",
                              rows.capacity(), " are too large for one update");
    }
  }
  return bits;
}

struct update_scratch {
  parent_log parents{};
  std::vector<update_part> parts;
  std::vector<column_list> rows;
  std::vector<column_list> slots;

  void lay_out(scratch_layout& layout) {
    const std::size_t groups = cuda::ceil_div(parts[0].log.target.capacity, group_rows);
    const auto take_totals = [&] {
      return group_totals{layout.take<std::uint64_t>(groups),
                          layout.take<std::uint64_t>(tuning::plan_lanes)};
    };
    parents.visited = layout.take<std::uint64_t>(1);
    parents.removed = layout.take<std::uint32_t>(groups);
    parents.removals = take_totals();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      birth_log& log = parts[i].log;
      log.stripe_slots = cuda::ceil_div(log.target.capacity, stripe_count);
      log.labels = layout.take<std::uint64_t>(log.stripe_slots * stripe_count);
      log.births = take_totals();
      log.plan = layout.take<change_plan>(1);
      slots[i] = layout.columns_like(list<const range>(rows[i]), log.stripe_slots * stripe_count);
      parts[i].rows = rows[i].data();
      parts[i].slots = slots[i].data();
    }
  }
};

}  // namespace

void update_populations(list<const population_ref> all, update_launcher visit,
                        update_launcher settle) {
  const profiler_range named(update_name);
  require_named_once(all);
  update_scratch scratch;
  scratch.parents.group_bits = group_bits_for(all);
  std::vector<target> columns;
  for (const population_ref& rows : all) {
    const std::vector<target> own = all_room(rows);
    columns.insert(columns.end(), own.begin(), own.end());
    scratch.rows.emplace_back(list<const target>(own));
  }
  const call_frame frame(update_name, columns[0].where.stream, columns, {});
  for (const population_ref& rows : all) {
    scratch.parts.emplace_back().log.target = open_roll(update_name, rows);
  }
  if (all[0].capacity() == 0) {
    return;
  }
  scratch.slots.resize(all.size());

  frame.run([&] {
    const loan room =
        scratch_layout::borrow(frame, [&](scratch_layout& layout) { scratch.lay_out(layout); });
    visit(frame.caller(), scratch.parents, scratch.parts);
    try {
      launch_change_plans(frame.caller(), scratch.parents, scratch.parts);
      settle(frame.caller(), scratch.parents, scratch.parts);
    } catch (...) {
      for (const population_ref& rows : all) {
        rows.books->is_torn = true;
      }
      throw;
    }
  });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
