// Sorts a list of rows by where they go, and tells each rank how many to expect.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/mpi.hpp>
#include <vector>

#include "core/call_frame.hpp"
#include "mpi/link.hpp"
#include "sorting/sorted_pairs.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Which rank the `i`-th of the listed rows goes to, unless that is `mpi::drop`.
enum class ranks_by : unsigned char {
  entry,  ///< `ranks[i]`.
  row     ///< `ranks[rows[i]]`.
};

class routes {
 public:
  /// `rows` must outlive it. Waits, and throws `std::out_of_range` for a rank that does not exist.
  routes(const call_frame& frame, const communicator& everyone, const range& rows,
         const positions& ranks, ranks_by form);

  /// Collective.
  void tell_ranks();

  // The rest may follow that.

  [[nodiscard]] std::vector<link> links() const;
  [[nodiscard]] std::size_t received_count() const;

  [[nodiscard]] std::size_t sent_count() const;

  /// Launches what lists the rows that are sent, in the order of the links.
  void launch_listing(std::uint64_t* sorted) const;

  /// Where entry `i` of that list came in `rows`. Waits.
  [[nodiscard]] std::size_t position_of(std::size_t i) const;

 private:
  call caller_;
  const communicator& everyone_;
  range rows_;
  sorted_pairs pairs_;
  std::vector<std::uint64_t> sent_;  // For each rank.
  std::vector<std::uint64_t> received_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
