// Snapshots into pinned memory, beside `cudaMemcpyAsync` of as many bytes to the same place.
#include "support/tables.hpp"

namespace bench {
namespace {

constexpr double transfer_goal = 0.9;

template <class Rows>
trial snapshot_trial(bool interleaves) {
  using record = typename Rows::record;
  using records = lanewise::device_array<record>;
  constexpr std::size_t size = 720'000'000 / sizeof(record);
  const auto table = make_room<typename Rows::table>(size);
  const auto staged = make_room<records>(size);
  const auto pinned = std::make_shared<records>(size, lanewise::no_init, lanewise::stream_ref(),
                                                lanewise::pinned_memory_resource());
  const operands columns = columns_of(table->view());
  const operands on_host = members_of<Rows>(*pinned, columns);
  const checker is_copied = turns(members_of<Rows>(*staged, columns), on_host);
  const auto transfer = [=] {
    require(cudaMemcpyAsync(pinned->data(), staged->data(), size * sizeof(record),
                            cudaMemcpyDeviceToHost));
  };
  return {size * sizeof(record),
          interleaves ? contender{"lanewise", [=] { pinned->interleave_from(*table); },
                                  turns(columns, on_host)}
                      : contender{"lanewise", [=] { pinned->copy_from(*staged); }, is_copied},
          {yardstick({"transfer", transfer, is_copied, transfer_goal})}};
}

}  // namespace

void add_snapshot_cases() {
  add_case("snapshot/interleave/9_doubles", event_time,
           [] { return snapshot_trial<rows_of<double, 9>>(true); });
  add_case("snapshot/interleave/mixed", event_time,
           [] { return snapshot_trial<particle_rows<float3>>(true); });
  add_case("snapshot/copy/9_doubles", event_time,
           [] { return snapshot_trial<rows_of<double, 9>>(false); });
}

}  // namespace bench
