// `mpi::migrate`. The rows that leave are sent from where they lie, and arrivals wait in scratch.
// So the rows of a table change only once every rank has all of its rows, and the room for them.
#include <array>
#include <lanewise/detail/abi/mpi.hpp>
#include <lanewise/detail/kernels/selections/mark.hpp>
#include <optional>
#include <stdexcept>

#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "movement/launchers.hpp"
#include "mpi/routes.hpp"
#include "mpi/transport.hpp"
#include "populations/books.hpp"
#include "row_sets/listing.hpp"
#include "row_sets/removal.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

struct is_other_rank {
  std::uint32_t own;

  LANEWISE_DEVICE_INLINE bool operator()(std::uint32_t rank) const { return rank != own; }
};

// NOLINTBEGIN(bugprone-unchecked-optional-access): each step has what the ones before it made.

/// Its steps, in order. The ranks agree after each that it has worked.
class migration {
 public:
  /// Finds the rows that leave, and where they go.
  migration(const collective_call& together, const migrants& table, const positions& ranks)
      : everyone_(together.ranks),
        columns_(table.columns),
        population_(table.population),
        old_(columns_),
        format_(old_),
        frame_(together.operation, columns_[0].where.stream, columns_, {&ranks, 1}),
        kept_(columns_[0].size) {
    require_equal_sizes(together.operation, std::array<range, 2>{columns_[0], ranks});
    frame_.require_can_wait();
    frame_.run([&] {
      const range leaving = list_leaving(ranks, table.keeps_order);
      routes_.emplace(frame_, everyone_, leaving, ranks, ranks_by::row);
    });
  }

  void tell_ranks() { routes_->tell_ranks(); }

  void make_room() {
    links_ = routes_->links();
    arrived_ = routes_->received_count();
    if (population_ != nullptr && kept_ + arrived_ > population_->capacity()) {
      fail<std::length_error>(caller().operation, "the population needs a capacity of ",
                              kept_ + arrived_, ", but has ", population_->capacity());
    }
    transport_.emplace(caller(), everyone_, format_.bytes());
    inbox_ = frame_.borrow({arrived_, format_.bytes()});
    sent_rows_ = frame_.borrow({routes_->sent_count(), sizeof(std::uint64_t)});
    routes_->launch_listing(sent_rows_.data<std::uint64_t>());
    sizing_.emplace(caller().operation, columns_, kept_ + arrived_, old_);
  }

  void send_and_receive() const {
    const auto pack = [&](row_run rows, std::byte* records) {
      format_.convert(caller(), direction::to_records, records, old_,
                      position_list::of(sent_rows_.elements()), rows);
    };
    const auto keep = [&](row_run rows, std::byte* records) {
      const range slot{records, rows.count, format_.bytes(), {}};
      launch_copy(caller(), std::array{inbox_.elements().part(rows.first, rows.count)}, {&slot, 1});
    };
    transport_->run(links_, heading::out, pack, keep, [] {});
  }

  /// Returns the number of rows that stay.
  std::size_t settle() {
    frame_.run([&] {
      if (kept_ < old_[0].size) {
        removal_->launch();
      }
      const column_list table(columns_);
      if (kept_ > 0) {
        launch_copy(caller(), table, column_list(old_, 0, kept_));  // Only if it has had to grow.
      }
      if (arrived_ > 0) {
        format_.convert(caller(), direction::to_columns, inbox_.data(), table, {},
                        {kept_, arrived_});
      }
      if (population_ != nullptr) {
        launch_new_size(caller(), *population_, kept_ + arrived_);
      }
    });
    sizing_->commit();
    wait(caller());
    return kept_;
  }

 private:
  [[nodiscard]] const call& caller() const { return frame_.caller(); }

  range list_leaving(const range& ranks, bool keeps_order) {
    if (ranks.size == 0) {
      return {};
    }
    const auto mark = [&](const call& on, list<const range> inputs, std::byte* bits) {
      launch_mark<std::uint32_t>(on, inputs,
                                 is_other_rank{static_cast<std::uint32_t>(everyone_.rank())}, bits);
    };
    const marker erased(mark);
    removal& chosen = removal_.emplace(frame_, old_, selection{{&ranks, 1}, &erased}, keeps_order);
    const std::size_t count = chosen.count();
    kept_ -= count;
    leaving_ = list_members(frame_, chosen.rows(), ranks.size, count);
    return leaving_.elements();
  }

  const communicator& everyone_;
  list<target> columns_;
  const population_ref* population_;
  column_list old_;
  wire_format format_;
  call_frame frame_;
  std::size_t kept_;
  std::size_t arrived_ = 0;
  std::optional<removal> removal_;
  loan leaving_;
  std::optional<routes> routes_;
  std::vector<link> links_;
  std::optional<transport> transport_;
  loan inbox_;
  loan sent_rows_;
  std::optional<target_sizing> sizing_;
};

}  // namespace

std::size_t migrate(const collective_call& together, const migrants& table,
                    const positions& ranks) {
  const profiler_range named(together.operation);
  std::optional<migration> job;
  std::size_t kept = 0;
  work_together(together, [&] { job.emplace(together, table, ranks); });
  job->tell_ranks();
  work_together(together, [&] { job->make_room(); });
  work_together(together, [&] { job->send_and_receive(); });
  work_together(together, [&] { kept = job->settle(); });
  return kept;
}

// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace detail
LANEWISE_END_NAMESPACE
