// The frame around every operation: its device, its stream, its scratch, and the order with other
// streams.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/detail/abi/range.hpp>
#include <vector>

#include "backend/runtime.hpp"
#include "core/checks.hpp"
#include "core/column_list.hpp"
#include "core/loan.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Makes the operands' device current, and runs work on one stream in order with all of theirs.
class call_frame {
 public:
  call_frame(const char* operation, stream_ref stream, list<const target> targets,
             list<const range> inputs);

  [[nodiscard]] const call& caller() const noexcept { return caller_; }
  [[nodiscard]] int device() const noexcept { return device_.device(); }

  /// Throws if the call's stream or an operand's is being captured.
  void require_can_wait() const;

  /// The one source of a call's scratch. Up to `largest_kept_bytes` come from the kept slots, and
  /// more from the resource of the first container among the targets, or else the default one.
  /// During graph capture all of it belongs to the graph.
  [[nodiscard]] loan borrow(extent elements) const;
  [[nodiscard]] loan borrow(std::size_t bytes) const { return borrow({bytes, 1}); }

  /// The same for a call that can do without. The loan holds nothing if there is no room.
  [[nodiscard]] loan try_borrow(extent elements) const;

  /// Calls `work`, which enqueues after all that the operands' streams hold, and before all that
  /// they get later.
  template <class Work>
  void run(Work work) const {
    for (const stream_ref other : other_streams_) {
      follow_operand(caller_, other);
    }
    try {
      work();
    } catch (...) {  // An earlier launch of several may have gone through.
      let_others_follow();
      throw;
    }
    let_others_follow();
  }

 private:
  void let_others_follow() const;

  call caller_;
  device_scope device_;
  std::vector<stream_ref> other_streams_;
  memory_resource* lender_ = nullptr;  // Null for the default one.
};

/// Gives targets the size of a result, in two steps, so that a failure between changes nothing.
class target_sizing {
 public:
  /// Checks the views' sizes, and points each target at the memory to write, which is new for an
  /// owner that is too small. The first target's stream may use all of it at once.
  target_sizing(const char* operation, list<target> targets, std::size_t size);

  /// The same for owners that keep their rows, which the caller then copies from `readers`. If
  /// there is no room for that, the owners move at once, and `readers` with them.
  target_sizing(const char* operation, list<target> targets, std::size_t size, list<range> readers);

  /// Hands the size and any new memory to the owners.
  void commit() noexcept;

 private:
  /// New memory for the owners that are too small, which may have room to spare.
  void allocate(const char* operation, std::size_t size, bool with_spare);
  void point_at_room(const char* operation, std::size_t size);

  list<target> targets_;
  std::vector<buffer> grown_;
};

/// The stream of an operation that `source` is asked to do into `destination`. It is the target's,
/// unless only the source's is being captured: the work would then run before its input exists.
stream_ref stream_into(const char* operation, const range& destination, const range& source);

/// The whole frame of an operation that gives `targets` `size` elements each. It checks overlap and
/// sizes, makes room, and orders the streams around `launch(frame, written)`, which enqueues the
/// work on `stream` given the memory to write. Only then do the containers take their new size.
template <class Launch>
void write_targets(const char* operation, stream_ref stream, list<target> targets, std::size_t size,
                   list<const range> inputs, overlap allowed, Launch launch) {
  const profiler_range named(operation);
  require_disjoint(operation, targets, inputs, allowed);
  const call_frame frame(operation, stream, targets, inputs);
  target_sizing sizing(operation, targets, size);
  if (size > 0) {
    frame.run([&] { launch(frame, column_list(targets)); });
  }
  sizing.commit();
}

}  // namespace detail
LANEWISE_END_NAMESPACE
