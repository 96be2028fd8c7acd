// What a population keeps on the device besides its rows, and how kernels read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/backend/atomics.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

enum stop_cause : std::uint64_t {  // NOLINT(performance-enum-size): it is claimed atomically.
  not_stopped,
  no_room,
  bad_key,
  bad_signed_key,
  stale_graph
};

/// Why a population has stopped changing.
struct stoppage {
  std::uint64_t cause;
  std::uint64_t value;  ///< The capacity that was needed, or the key.
  std::uint64_t limit;  ///< The capacity, or the number of bins.
  std::uint64_t row;    ///< That of the key.
};

/// Host memory, through which kernels tell of a stop. A population gets a new and higher ticket
/// whenever it starts again, since work from before, or for an earlier owner, may still write here.
struct stop_alarm {
  stoppage stop;
  std::uint64_t stopped;  ///< The ticket under which it stopped.
  std::uint64_t skipped;  ///< The ticket under which a call then found no rows.
  std::uint64_t thrown;   ///< The ticket whose stop the host has thrown.
};

/// Births take their slots in scratch from several counters, each in a line of its own. One alone
/// would hold up an update in which many rows are born.
inline constexpr int stripe_count = warp_lanes;

/// Between updates it is zero.
struct alignas(128) change_stripe {
  std::uint64_t claims;
  std::uint32_t has_removal;
};

struct census {
  std::uint64_t size;
  std::uint64_t capacity;
  stoppage stop;
  std::uint64_t has_skipped;
  stop_alarm* alarm;
  std::uint64_t ticket;
};

struct population_ledger : census {
  unsigned arrivals;
  change_stripe stripes[stripe_count];
};

/// A population as a launch knows it.
struct roll {
  population_ledger* ledger;
  std::size_t capacity;

  /// A graph from before a `reserve` is not, and has the addresses of rows that are gone.
  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_current() const {
    return ledger->capacity == capacity;
  }

  /// Such a graph finds no rows, and stops the population.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t present() const {
    const std::size_t size = ledger->size;
    if (!is_current()) {
      stop({stale_graph, ledger->capacity, capacity, 0});
      return 0;
    }
    return size;
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE bool is_stopped() const {
    return ledger->stop.cause != not_stopped;
  }

  /// The rows that a call may work on. A stopped population has none, and what the call was to
  /// compute from them is then wrong, which the host must hear of.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t usable() const {
    const std::size_t size = present();
    if (is_current() && !is_stopped()) {
      return size;
    }
    if (is_first_to_set(ledger->has_skipped, 1)) {
      publish(&ledger->alarm->skipped, ledger->ticket);
    }
    return 0;
  }

  /// The first reason stays.
  LANEWISE_HOST_DEVICE void stop(const stoppage& reason) const {
    stoppage& kept = ledger->stop;
    if (is_first_to_set(kept.cause, reason.cause)) {
      kept.value = reason.value;
      kept.limit = reason.limit;
      kept.row = reason.row;
      ledger->alarm->stop = reason;
      publish(&ledger->alarm->stopped, ledger->ticket);
    }
  }

  /// Gives the population that size if it can take it, and otherwise stops it. For one lane.
  [[nodiscard]] LANEWISE_HOST_DEVICE bool try_resize(std::uint64_t size) const {
    if (size > capacity) {
      stop({no_room, size, capacity, 0});
    }
    if (!is_stopped()) {
      ledger->size = size;
    }
    return !is_stopped();
  }

 private:
  static LANEWISE_HOST_DEVICE bool is_first_to_set(std::uint64_t& word, std::uint64_t value) {
    return recent_value(&word) == 0 && atomic_claim(&word, value) == 0;
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
