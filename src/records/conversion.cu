// Chooses how rows move between columns and records.
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>

#include "core/column_list.hpp"
#include "records/launchers.hpp"
#include "records/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

void convert_by_field(const call& caller, direction way, const conversion& job) {
  column_list fields;
  for (std::size_t i = 0; i < job.columns.size(); ++i) {
    fields.push_back({job.records + job.layout.offsets[i],
                      job.size,
                      job.columns[i].element_bytes,
                      {},
                      static_cast<std::ptrdiff_t>(job.layout.bytes)});
  }
  if (way == direction::to_columns) {
    launch_element_copy(caller, job.columns, fields, job.size, job.rows);
    return;
  }
  if (job.has_padding()) {
    launch_zero<std::uint8_t>(caller, job.records, job.size * job.layout.bytes);
  }
  launch_element_copy(caller, fields, job.columns, job.size, job.rows);
}

}  // namespace

void launch_conversion(const call& caller, direction way, const conversion& job) {
  // Large records have members that are long enough to go alone.
  if ((runs_cpu_loops() && reads_indexed_records(way, job.rows.side)) ||
      job.layout.bytes > tuning::tiled_record_bytes ||
      job.columns.size() > max_interleaved_columns) {
    convert_by_field(caller, way, job);
  } else if (job.rows.side == indexed::neither) {
    launch_interleave(caller, way, job);
  } else {
    launch_pack(caller, way, job);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
