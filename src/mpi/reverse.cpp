// Reverses the ranks' ranges as one. The part of a rank's range that mirrors a part of another's is
// reversed where it lies, and then the two trade bytes. Every round trades the same fraction of
// every such part, so all ranks work at once and a bounded buffer is enough.
#include <algorithm>
#include <cuda/cmath>
#include <lanewise/detail/abi/mpi.hpp>
#include <numeric>
#include <optional>

#include "backend/scratch.hpp"
#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "mpi/late_failure.hpp"
#include "mpi/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

constexpr std::size_t buffer_bytes = tuning::exchange_bytes / 2;

/// The elements of this rank that trade places with some of `partner`'s, which may be itself.
struct part {
  int partner;
  std::size_t offset;
  std::size_t size;
};

std::vector<part> parts_of(int rank, const std::vector<std::size_t>& sizes) {
  const std::size_t begin = std::accumulate(sizes.begin(), sizes.begin() + rank, std::size_t{0});
  const std::size_t end = begin + sizes[rank];
  std::vector<part> parts;
  std::size_t mirrored = 0;  // Where the partner's range begins once all is reversed.
  for (auto partner = static_cast<int>(sizes.size()); partner-- > 0; mirrored += sizes[partner]) {
    const std::size_t from = std::max(begin, mirrored);
    const std::size_t to = std::min(end, mirrored + sizes[partner]);
    if (from < to) {
      parts.push_back({partner, from - begin, to - from});
    }
  }
  return parts;
}

class global_reverse {
 public:
  global_reverse(const communicator& ranks, const call_frame& frame, std::byte* buffer,
                 const std::vector<std::size_t>& sizes)
      : ranks_(ranks),
        frame_(frame),
        buffer_(buffer),
        parts_(parts_of(ranks.rank(), sizes)),
        longest_(*std::max_element(sizes.begin(), sizes.end())),
        bytes_(sizes.size()),
        offsets_(sizes.size()) {}

  void reverse(const range& column) {
    for (const part& each : parts_) {
      const range elements = column.part(each.offset, each.size);
      failure_.attempt([&] { launch_reverse(frame_.caller(), {&elements, 1}, {&elements, 1}); });
    }
    // Each partner's slice may be rounded up by a byte.
    const std::size_t rounds =
        cuda::ceil_div(longest_ * column.element_bytes, buffer_bytes - bytes_.size());
    for (std::size_t round = 0; round < rounds; ++round) {
      for_each_slice(column, round, rounds, [&](std::byte* slice, int offset, int bytes) {
        transfer(frame_.caller(), buffer_ + offset, slice, bytes);
      });
      ranks_.exchange(buffer_, buffer_ + buffer_bytes, bytes_.data(), offsets_.data());
      for_each_slice(column, round, rounds, [&](std::byte* slice, int offset, int bytes) {
        transfer(frame_.caller(), slice, buffer_ + buffer_bytes + offset, bytes);
      });
    }
  }

  void finish() const {
    failure_.throw_if_any();
    wait(frame_.caller());
  }

 private:
  /// Lays out a round's buffer, and calls `move(slice, offset, bytes)` for each partner's share.
  template <class Move>
  void for_each_slice(const range& column, std::size_t round, std::size_t rounds, Move move) {
    int offset = 0;
    for (const part& each : parts_) {
      const range elements = column.part(each.offset, each.size);
      const std::size_t step =
          each.partner == ranks_.rank() ? 0 : cuda::ceil_div(elements.bytes(), rounds);
      const std::size_t done = std::min(round * step, elements.bytes());
      const auto bytes = static_cast<int>(std::min(step, elements.bytes() - done));
      bytes_[each.partner] = bytes;
      offsets_[each.partner] = offset;
      if (bytes > 0) {
        failure_.attempt([&] { move(elements.data + done, offset, bytes); });
      }
      offset += bytes;
    }
  }

  const communicator& ranks_;
  const call_frame& frame_;
  std::byte* buffer_;
  std::vector<part> parts_;
  std::size_t longest_;
  std::vector<int> bytes_;
  std::vector<int> offsets_;
  late_failure failure_;
};

}  // namespace

void reverse_across(const collective_call& together, list<target> columns) {
  const profiler_range named(together.operation);
  std::optional<call_frame> frame;
  std::optional<block_lease> buffer;
  std::vector<std::size_t> sizes;
  work_together(together, [&] {
    sizes.resize(together.ranks.size());
    require_disjoint(together.operation, columns, {}, overlap::none);
    frame.emplace(together.operation, columns[0].where.stream, columns, list<const range>());
    frame->require_can_wait();
    frame->run([] {});  // The columns' streams need no order afterwards, since the call waits.
    buffer.emplace(frame->caller(), tuning::exchange_bytes);
  });
  together.ranks.all_gather(&columns[0].size, sizes.data(), sizeof sizes[0]);

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): or the agreement would have thrown.
  global_reverse work(together.ranks, *frame, buffer->data(), sizes);
  for (const range& column : columns) {
    work.reverse(column);
  }
  work_together(together, [&] { work.finish(); });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
