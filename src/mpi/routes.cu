#include <numeric>
#include <stdexcept>

#include "backend/fail.hpp"
#include "backend/scratch.hpp"
#include "core/position_checks.hpp"
#include "mpi/routes.hpp"
#include "sorting/bin_search.hpp"
#include "tools/map.hpp"
#include "tools/positions.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// How many places before this rank an entry's lies, counting round. Two more values stand for a
/// row that is dropped, and for a rank that does not exist.
struct distance_reader {
  strided<const std::byte> ranks;
  position_list rows;
  ranks_by form;
  std::uint32_t own;
  std::uint32_t count;

  LANEWISE_DEVICE_INLINE std::uint32_t operator[](std::size_t i) const {
    const auto rank = move_block::load<std::uint32_t>(ranks[form == ranks_by::row ? rows[i] : i]);
    if (rank >= count) {
      return rank == static_cast<std::uint32_t>(dropped_rank) ? count : count + 1;
    }
    return rank <= own ? own - rank : own + count - rank;
  }
};

/// The rank so many places after this one, counting round.
int rank_after(const communicator& everyone, std::size_t distance) {
  return static_cast<int>((everyone.rank() + distance) % everyone.size());
}

}  // namespace

routes::routes(const call_frame& frame, const communicator& everyone, const range& rows,
               const positions& ranks, ranks_by form)
    : caller_(frame.caller()),
      everyone_(everyone),
      rows_(rows),
      sent_(everyone.size()),
      received_(everyone.size()) {
  if (rows.size == 0) {
    return;
  }
  const auto count = static_cast<std::uint32_t>(everyone.size());
  const loan distances = frame.borrow({rows.size, sizeof count});
  launch_map(caller_, rows.size,
             distance_reader{ranks.elements(), position_list::of(rows), form,
                             static_cast<std::uint32_t>(everyone.rank()), count},
             position_writer::of(distances.elements()));
  const std::size_t bin_count = std::size_t{count} + 2;
  pairs_ = sort_pairs(frame, radix_keys::below(frame, distances.elements(), bin_count));

  const block_lease pinned(caller_, bin_count * sizeof(std::uint64_t));
  launch_bin_search(caller_, pairs_.keys, {pinned.data(), bin_count, sizeof(std::uint64_t), {}});
  wait(caller_);
  const auto* const starts = reinterpret_cast<const std::uint64_t*>(pinned.data());
  if (const std::uint64_t first_bad = starts[count + 1]; first_bad < rows.size) {
    std::size_t position = position_of(first_bad);
    position = form == ranks_by::row ? bits_at(caller_.operation, rows, position) : position;
    fail<std::out_of_range>(caller_.operation, "the rank ",
                            value_at(caller_.operation, ranks, position), " at position ", position,
                            " is not one of the ", count,
                            "; for no rank, write mpi::drop and not -1 or MPI_PROC_NULL");
  }
  for (std::size_t distance = 0; distance < count; ++distance) {
    sent_[rank_after(everyone, count - distance)] = starts[distance + 1] - starts[distance];
  }
}

void routes::tell_ranks() {
  everyone_.allow_trade();
  everyone_.all_to_all(sent_.data(), received_.data());
}

std::vector<link> routes::links() const {
  std::vector<std::uint64_t> received_before(received_.size());
  std::exclusive_scan(received_.begin(), received_.end(), received_before.begin(),
                      std::uint64_t{0});
  std::vector<link> links;
  std::size_t sent_before = 0;
  for (std::size_t distance = 0; distance < sent_.size(); ++distance) {
    const int to = rank_after(everyone_, sent_.size() - distance);
    const int from = rank_after(everyone_, distance);
    if (distance == 0 || sent_[to] > 0 || received_[from] > 0) {
      links.push_back(
          {to, from, {sent_before, sent_[to]}, {received_before[from], received_[from]}});
    }
    sent_before += sent_[to];
  }
  return links;
}

std::size_t routes::received_count() const {
  return std::accumulate(received_.begin(), received_.end(), std::size_t{0});
}

std::size_t routes::sent_count() const {
  return std::accumulate(sent_.begin(), sent_.end(), std::size_t{0});
}

void routes::launch_listing(std::uint64_t* sorted) const {
  if (pairs_.memory) {
    launch_map(caller_, sent_count(), chosen_entries{position_list::of(rows_), pairs_.order},
               position_writer{sorted, true});
  }
}

std::size_t routes::position_of(std::size_t i) const {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): there is an entry, so they were sorted.
  const position_list entry = pairs_.order.part(i, 1);
  std::uint64_t position = 0;
  transfer(caller_, &position, entry.data, entry.is_wide ? 8 : 4);
  return position;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
