// Reverses the ranks' ranges as one. The part of a rank's range that mirrors a part of another's is
// reversed where it lies, and then the two trade its bytes. A link here goes to the rank that it
// comes from, so each byte is packed in the very step whose arrivals replace it.
#include <algorithm>
#include <array>
#include <lanewise/detail/abi/mpi.hpp>
#include <numeric>
#include <optional>
#include <vector>

#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "mpi/late_failure.hpp"
#include "mpi/transport.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The rows of this rank that trade places with some of `partner`'s, which may be itself.
struct mirrored_part {
  int partner;
  row_run rows;
};

/// By rising partner. So all ranks take their pairs in one order, that of the sum of the two ranks,
/// in which a pair waits only for other pairs of one of its own ranks, and not for a long chain.
std::vector<mirrored_part> parts_of(int rank, const std::vector<std::size_t>& sizes) {
  const std::size_t begin = std::accumulate(sizes.begin(), sizes.begin() + rank, std::size_t{0});
  const std::size_t end = begin + sizes[rank];
  std::vector<mirrored_part> parts;
  std::size_t mirrored = 0;  // Where the partner's range begins once all is reversed.
  for (auto partner = static_cast<int>(sizes.size()); partner-- > 0; mirrored += sizes[partner]) {
    const std::size_t from = std::max(begin, mirrored);
    const std::size_t to = std::min(end, mirrored + sizes[partner]);
    if (from < to) {
      parts.push_back({partner, {from - begin, to - from}});
    }
  }
  std::reverse(parts.begin(), parts.end());
  return parts;
}

/// The links of a column's bytes. They travel as rows of one byte, so an element may have any size.
std::vector<link> links_of(int rank, const std::vector<mirrored_part>& parts,
                           std::size_t element_bytes) {
  std::vector<link> links{{rank, rank, {}, {}}};
  for (const auto& [partner, rows] : parts) {
    const row_run bytes{rows.first * element_bytes, rows.count * element_bytes};
    if (partner != rank) {
      links.push_back({partner, partner, bytes, bytes});
    }
  }
  return links;
}

void reverse_column(const call& caller, const transport& carrier, int rank,
                    const std::vector<mirrored_part>& parts, const range& column) {
  const auto copy = [&](std::byte* to, std::byte* from, std::size_t bytes) {
    launch_copy(caller, std::array{range{to, bytes, 1, {}}}, std::array{range{from, bytes, 1, {}}});
  };
  const auto pack = [&](row_run bytes, std::byte* slot) {
    copy(slot, column.data + bytes.first, bytes.count);
  };
  const auto unpack = [&](row_run bytes, std::byte* slot) {
    copy(column.data + bytes.first, slot, bytes.count);
  };
  const auto reverse_parts = [&] {
    for (const mirrored_part& each : parts) {
      const range rows = column.part(each.rows.first, each.rows.count);
      launch_reverse(caller, {&rows, 1}, {&rows, 1});
    }
  };
  carrier.run(links_of(rank, parts, column.element_bytes), heading::out, pack, unpack,
              reverse_parts);
}

}  // namespace

// NOLINTBEGIN(bugprone-unchecked-optional-access): or the agreement would have thrown.
void reverse_across(const collective_call& together, list<target> columns) {
  const profiler_range named(together.operation);
  const communicator& everyone = together.ranks;
  std::optional<call_frame> frame;
  std::optional<transport> carrier;
  std::vector<std::size_t> sizes;
  work_together(together, [&] {
    sizes.resize(everyone.size());
    require_disjoint(together.operation, columns, {}, overlap::none);
    frame.emplace(together.operation, columns[0].where.stream, columns, list<const range>());
    frame->require_can_wait();
    frame->run([] {});  // The columns' streams need no order afterwards, since the call waits.
    carrier.emplace(frame->caller(), everyone, 1);
  });
  everyone.allow_trade();
  everyone.all_gather(&columns[0].size, sizes.data(), sizeof sizes[0]);

  work_together(together, [&] {
    const std::vector<mirrored_part> parts = parts_of(everyone.rank(), sizes);
    late_failure failure;
    for (const range& column : columns) {
      failure.go_through(
          [&] { reverse_column(frame->caller(), *carrier, everyone.rank(), parts, column); });
    }
    failure.throw_if_any();
  });
}
// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace detail
LANEWISE_END_NAMESPACE
