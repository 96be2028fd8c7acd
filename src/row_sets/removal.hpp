// Takes the chosen rows out of some columns, in steps of which only the last changes them.
#pragma once

#include <cstddef>
#include <optional>

#include "row_sets/compaction.hpp"
#include "row_sets/counted_selection.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class removal {
 public:
  /// Launches what counts the chosen among one row or more. `columns` must outlive it.
  removal(const call_frame& frame, list<const range> columns, const selection& chosen,
          bool keeps_order);

  [[nodiscard]] const row_set& rows() const noexcept { return counted_.rows(); }

  /// Waits for the number of chosen rows. From then on `launch` needs no more memory.
  std::size_t count();

  /// Moves the rows that stay to the front. Where they keep their order this needs no count, so
  /// the GPU does not wait for the host.
  void launch();

 private:
  void fill_holes(std::size_t kept) const;

  const call_frame& frame_;
  compaction in_place_;
  counted_selection counted_;
  bool keeps_order_;
  std::optional<std::size_t> count_;
  loan moves_;  // Room to list the holes, and then the rows that fill them.
};

}  // namespace detail
LANEWISE_END_NAMESPACE
