// The rows of a link are cut into steps that fill at most a slot of the window, and a round is as
// many steps as fit one. Kernels write and read the slots in place. While one round is on its way,
// they pack the next and unpack the one before.
//
// All ranks take their steps in one order: link by link, and then from the link's first row on.
// So the earliest step that is not done is under way at both of its ends, and no rank waits for
// ever, however differently the ranks form their rounds.
#include "mpi/transport.hpp"

#include <algorithm>
#include <cstdlib>
#include <cuda/std/inplace_vector>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "backend/fail.hpp"
#include "backend/runtime.hpp"
#include "core/column_list.hpp"
#include "mpi/late_failure.hpp"
#include "mpi/tuning.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Two for sending, and two for receiving.
constexpr std::size_t slot_count = 4;

block_kind window_kind(const call& caller, const communicator& ranks) {
  constexpr const char* name = "LANEWISE_CUDA_AWARE_MPI";
  const char* const setting = std::getenv(name);
  const std::string_view choice = setting != nullptr ? setting : "";
  if (!choice.empty() && choice != "0" && choice != "1") {
    fail<std::invalid_argument>(caller.operation, name, " is '", choice, "', and must be 0 or 1");
  }
  const bool is_direct = choice.empty() ? ranks.is_cuda_aware() : choice == "1";
  return is_direct ? block_kind::device : block_kind::pinned;
}

/// What a round sends, or what it receives.
class batch {
 public:
  batch(std::byte* slot, std::size_t record_bytes) : next_(slot), record_bytes_(record_bytes) {}

  [[nodiscard]] bool has_room(std::size_t rows) const {
    return parcels_.size() < max_parcels && bytes_ + rows * record_bytes_ <= tuning::round_bytes;
  }

  void add(int rank, row_run rows) {
    if (rows.count == 0) {
      return;
    }
    if (runs_.empty() || runs_.back().rows.first + runs_.back().rows.count != rows.first) {
      runs_.push_back({{rows.first, 0}, next_});
    }
    runs_.back().rows.count += rows.count;
    const std::size_t bytes = rows.count * record_bytes_;
    parcels_.push_back({next_, static_cast<int>(bytes), rank});
    next_ += bytes;
    bytes_ += bytes;
  }

  [[nodiscard]] list<const parcel> parcels() const { return parcels_; }

  /// Neighbouring parcels' rows go in one launch.
  void move(transport::mover mover) const {
    for (const placed_run& each : runs_) {
      mover(each.rows, each.records);
    }
  }

 private:
  struct placed_run {
    row_run rows;
    std::byte* records;
  };

  std::byte* next_;
  std::size_t record_bytes_;
  std::size_t bytes_ = 0;
  cuda::std::inplace_vector<parcel, max_parcels> parcels_;
  cuda::std::inplace_vector<placed_run, max_parcels> runs_;
};

struct round_of_steps {
  batch sent;
  batch received;

  [[nodiscard]] bool empty() const {
    return sent.parcels().size() + received.parcels().size() == 0;
  }
};

class schedule {
 public:
  schedule(list<const link> links, heading way, std::byte* window, std::size_t record_bytes)
      : link_(links.begin() + 1),
        end_(links.end()),
        way_(way),
        window_(window),
        record_bytes_(record_bytes) {}

  /// Rounds take the two pairs of slots in turn. After the last come empty ones.
  round_of_steps next() {
    std::byte* const slots = window_ + round_count_++ % 2 * 2 * tuning::round_bytes;
    round_of_steps round{{slots, record_bytes_}, {slots + tuning::round_bytes, record_bytes_}};
    const std::size_t step_rows = tuning::round_bytes / record_bytes_;
    const auto step_of = [&](row_run all) {
      return row_run{all.first + done_,
                     std::min(step_rows, all.count - std::min(done_, all.count))};
    };
    while (link_ != end_) {
      const link own = way_ == heading::out
                           ? *link_
                           : link{link_->from, link_->to, link_->received, link_->sent};
      const row_run sent = step_of(own.sent);
      const row_run received = step_of(own.received);
      if (!round.sent.has_room(sent.count) || !round.received.has_room(received.count)) {
        break;
      }
      round.sent.add(own.to, sent);
      round.received.add(own.from, received);
      done_ += step_rows;
      if (done_ >= std::max(own.sent.count, own.received.count)) {
        ++link_;
        done_ = 0;
      }
    }
    return round;
  }

 private:
  const link* link_;
  const link* end_;
  heading way_;
  std::byte* window_;
  std::size_t record_bytes_;
  std::size_t done_ = 0;  // Of the link's rows.
  std::size_t round_count_ = 0;
};

}  // namespace

wire_format::wire_format(list<const range> columns) {
  for (const range& column : columns) {
    offsets_.push_back(std::exchange(bytes_, bytes_ + column.element_bytes));
  }
}

void wire_format::convert(const call& caller, direction way, std::byte* records,
                          list<const range> columns, const position_list& rows,
                          row_run some) const {
  const record_layout layout{bytes_, offsets_};
  if (rows.data == nullptr) {
    launch_conversion(caller, way,
                      {records, layout, column_list(columns, some.first, some.count), some.count});
    return;
  }
  const indexing chosen{way == direction::to_records ? indexed::source : indexed::target,
                        rows.part(some.first, some.count)};
  launch_conversion(caller, way, {records, layout, columns, some.count, chosen});
}

transport::transport(const call& caller, const communicator& ranks, std::size_t record_bytes)
    : caller_(caller),
      ranks_(ranks),
      record_bytes_(record_bytes),
      window_(caller, slot_count * tuning::round_bytes, window_kind(caller, ranks)) {
  if (record_bytes > tuning::round_bytes) {
    fail<std::length_error>(caller.operation, "a row has ", record_bytes, " bytes, and at most ",
                            tuning::round_bytes, " can be sent");
  }
}

void transport::run(list<const link> links, heading way, mover pack, mover unpack,
                    callback<> first) const {
  late_failure failure;
  schedule rounds(links, way, window_.data(), record_bytes_);
  round_of_steps now = rounds.next();
  batch arrived(nullptr, record_bytes_);
  failure.attempt([&] {
    first();
    now.sent.move(pack);
  });
  while (!now.empty()) {
    const round_of_steps next = rounds.next();
    failure.attempt([&] {
      wait(caller_);
      next.sent.move(pack);
      arrived.move(unpack);
    });
    failure.go_through([&] { ranks_.trade(now.sent.parcels(), now.received.parcels()); });
    arrived = now.received;
    now = next;
  }
  failure.attempt([&] { arrived.move(unpack); });
  wait(caller_);
  failure.throw_if_any();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
