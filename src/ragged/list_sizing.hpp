// The frame of the operations that give a ragged table new lists.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/ragged.hpp>

#include "core/call_frame.hpp"
#include "tools/scan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Calls `build(frame)`, which may wait, in order with the operands' streams.
template <class Build>
void write_lists(const char* operation, const list_target& lists, list<const range> inputs,
                 Build build) {
  const profiler_range named(operation);
  require_disjoint(operation, lists.columns, inputs, overlap::none);
  const call_frame frame(operation, lists.columns[0].where.stream, lists.columns, inputs);
  frame.require_can_wait();
  frame.run([&] { build(frame); });
}

/// Gives a table lists of given lengths, in steps, so that a failure before `launch_offsets`
/// changes nothing.
class list_sizing {
 public:
  /// Waits for the sum of `lengths`, which are unsigned, and points the table's columns at the
  /// memory to write.
  list_sizing(const call_frame& frame, const list_target& lists, const range& lengths);

  [[nodiscard]] std::size_t entry_count() const { return entries_[0].size; }
  [[nodiscard]] column_list entries() const { return column_list(entries_); }

  /// Returns where they go. From here until `commit` the table has no lists, so that a launch which
  /// CUDA refuses cannot leave it offsets that do not match its entries.
  const range& launch_offsets();

  void commit() noexcept;

 private:
  list_target lists_;
  list<target> entries_;
  count_survey found_{};
  count_scan scan_;
  target_sizing offset_sizing_;
  target_sizing entry_sizing_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
