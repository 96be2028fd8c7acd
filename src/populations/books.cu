// A population's size and capacity, and whether it has stopped.
#include <array>
#include <atomic>
#include <cstdint>
#include <lanewise/detail/backend/block.hpp>
#include <stdexcept>
#include <utility>

#include "backend/alarms.hpp"
#include "backend/fail.hpp"
#include "core/host_result.hpp"
#include "populations/books.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Calls `job(block)` in one block, which has a lane for each stripe.
template <class Job>
struct ledger_kernel {
  static constexpr int lanes = stripe_count;
  static constexpr bool is_light = false;
  struct shared_storage {};

  Job job;

  LANEWISE_DEVICE_INLINE void operator()(block<lanes> team, shared_storage& /*unused*/) const {
    job(team);
  }
};

template <class Job>
void launch_on_ledger(const call& caller, const Job& job) {
  launch(caller, ledger_kernel<Job>{job}, 1);
}

using ledger_block = block<stripe_count>;

struct restart {
  population_ledger* ledger;
  census fresh;

  LANEWISE_DEVICE_INLINE void operator()(const ledger_block& team) const {
    team.each_lane(stripe_count, [&](int stripe) { ledger->stripes[stripe] = {}; });
    team.once([&] {
      static_cast<census&>(*ledger) = fresh;
      ledger->arrivals = 0;
    });
  }
};

struct growth {
  roll rows;
  std::size_t count;
  bool drops_rows;

  LANEWISE_DEVICE_INLINE void operator()(const ledger_block& team) const {
    team.once([&] {
      const std::size_t size = rows.present();
      static_cast<void>(rows.try_resize((drops_rows ? 0 : size) + count));
    });
  }
};

struct census_report {
  const census* own;
  census* on_host;

  LANEWISE_DEVICE_INLINE void operator()(const ledger_block& team) const {
    team.once([&] { *on_host = *own; });
  }
};

population_ledger* ledger_of(const population_ref& rows) {
  return reinterpret_cast<population_ledger*>(rows.books->ledger.elements().data);
}

call_frame frame_for(const char* operation, const population_ref& rows) {
  return {operation,
          rows.room(0).where.stream,
          {},
          std::array<range, 2>{rows.room(0), rows.books->ledger.elements()}};
}

/// Starts again with so many rows, under a new ticket.
void launch_restart(const call& caller, const population_ref& rows, std::size_t size) {
  static std::atomic<std::uint64_t> tickets = 0;
  population_books& books = *rows.books;
  const census fresh{size, rows.capacity(), {}, 0, books.alarm.get(), ++tickets};
  launch_on_ledger(caller, restart{ledger_of(rows), fresh});
  books.ticket = fresh.ticket;
  books.is_torn = false;
}

void open_books(const char* operation, const population_ref& rows) {
  population_books& books = *rows.books;
  if (ledger_of(rows) != nullptr) {
    return;
  }
  population_books opened(books.ledger.elements().where, books.ledger.resource());
  opened.ledger = opened.ledger.with_capacity(operation, 1);
  const population_ref with_books{rows.columns, &opened};
  const call_frame frame = frame_for(operation, with_books);
  opened.alarm = take_alarm(frame.caller());
  launch_restart(frame.caller(), with_books, 0);
  books = std::move(opened);
}

}  // namespace

std::vector<target> all_room(const population_ref& rows) {
  std::vector<target> columns;
  columns.reserve(rows.columns.size());
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    columns.push_back(rows.room(i));
  }
  return columns;
}

roll running_roll(const char* operation, const population_ref& rows) {
  const population_books& books = *rows.books;
  if (books.alarm != nullptr) {
    if (books.is_torn) {
      fail<std::runtime_error>(operation,
                               "CUDA refused a launch in the middle of an update of the "
                               "population; it has stopped until clear()");
    }
    throw_if_stopped(operation, *books.alarm, books.ticket);
  }
  return {ledger_of(rows), rows.capacity()};
}

roll open_roll(const char* operation, const population_ref& rows) {
  open_books(operation, rows);
  return running_roll(operation, rows);
}

void launch_growth(const call& caller, const roll& rows, std::size_t count) {
  launch_on_ledger(caller, growth{rows, count, false});
}

void launch_new_size(const call& caller, const population_ref& rows, std::size_t size) {
  if (ledger_of(rows) != nullptr) {
    launch_on_ledger(caller, growth{{ledger_of(rows), rows.capacity()}, size, true});
  }
}

std::size_t population_size(const char* operation, const population_ref& rows) {
  const profiler_range named(operation);
  const call_frame frame = frame_for(operation, rows);
  frame.require_can_wait();
  census found{};
  if (const population_ledger* const ledger = running_roll(operation, rows).ledger) {
    host_result result(frame.caller(), sizeof found);
    launch_on_ledger(frame.caller(),
                     census_report{ledger, reinterpret_cast<census*>(result.data())});
    result.read(&found, 0);
  } else {
    wait(frame.caller());
  }
  if (found.stop.cause != not_stopped) {
    throw_stop(operation, *found.alarm, found.ticket, found.stop);
  }
  throw_for_skipped_calls(frame.caller());
  return found.size;
}

void start_population(const population_ref& rows, std::size_t capacity) {
  constexpr const char* operation = "population";
  resize(operation, rows.columns, capacity);
  open_books(operation, rows);
}

void reserve_population(const population_ref& rows, std::size_t capacity) {
  constexpr const char* operation = "reserve";
  const std::size_t size = population_size(operation, rows);
  if (capacity <= rows.capacity()) {
    return;
  }
  open_books(operation, rows);
  for (buffer& column : rows.columns) {
    column.set_size(size);
  }
  reserve(rows.columns, capacity);
  launch_restart(frame_for(operation, rows).caller(), rows, size);
}

void clear_population(const population_ref& rows) {
  constexpr const char* operation = "clear";
  const profiler_range named(operation);
  if (ledger_of(rows) == nullptr) {
    return;
  }
  const call_frame frame = frame_for(operation, rows);
  const population_books& books = *rows.books;
  const bool is_stop_known = books.is_torn || was_thrown(*books.alarm, books.ticket);
  if (is_stop_known && !is_capturing(frame.caller())) {
    launch_restart(frame.caller(), rows, 0);
  } else {
    running_roll(operation, rows);
    launch_new_size(frame.caller(), rows, 0);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
