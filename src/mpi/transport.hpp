// Carries rows between ranks as records, through a window of fixed size.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/mpi.hpp>
#include <vector>

#include "backend/scratch.hpp"
#include "mpi/link.hpp"
#include "records/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A row as it travels: its elements end to end, since messages are slower than any kernel.
class wire_format {
 public:
  explicit wire_format(list<const range> columns);

  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] std::size_t offset(std::size_t column) const noexcept { return offsets_[column]; }

  /// Launches the conversion of some of the rows that `rows` lists or, if its data is null, of some
  /// of the columns' own.
  void convert(const call& caller, direction way, std::byte* records, list<const range> columns,
               const position_list& rows, row_run some) const;

 private:
  std::vector<std::size_t> offsets_;
  std::size_t bytes_ = 0;
};

/// Whether rows follow the links, or return against them.
enum class heading : unsigned char { out, back };

class transport {
 public:
  /// Launches what writes, or reads, the records of a run of rows.
  using mover = callback<row_run, std::byte*>;

  /// Throws `std::length_error` if a record is too large for the window.
  transport(const call& caller, const communicator& ranks, std::size_t record_bytes);

  /// Calls `first`, carries the rows of all links but the first, which is this rank's own, and
  /// waits. The others must follow an order that all ranks share. If a callback, a message or the
  /// device fails, it throws once the other ranks are no longer waiting for this one.
  void run(list<const link> links, heading way, mover pack, mover unpack, callback<> first) const;

 private:
  call caller_;
  const communicator& ranks_;
  std::size_t record_bytes_;
  block_lease window_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
