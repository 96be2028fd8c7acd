#include "core/call_frame.hpp"

#include <algorithm>
#include <lanewise/errors.hpp>
#include <memory>
#include <new>
#include <stdexcept>
#include <utility>

#include "backend/fail.hpp"
#include "backend/memory.hpp"
#include "core/growth.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// The library's resources besides its pool wait for the device as they free, so they lend nothing.
/// On the host back end they are the pool.
memory_resource* scratch_resource_for(memory_resource* own) {
  const bool is_slow = own == direct_resource() || own == pinned_resource();
  const bool lends = own == pool_resource() || (own != nullptr && !is_slow);
  return for_scratch(lends ? own : default_memory_resource());
}

}  // namespace

call_frame::call_frame(const char* operation, stream_ref stream, list<const target> targets,
                       list<const range> inputs)
    : caller_{operation, stream},
      device_(operation, {stream, common_device(operation, targets, inputs)}) {
  for_each_operand(targets, inputs, [&](const range& operand) {
    const stream_ref other = operand.where.stream;
    if (other != stream &&
        std::find(other_streams_.begin(), other_streams_.end(), other) == other_streams_.end()) {
      other_streams_.push_back(other);
    }
  });
  const auto lends = [](const target& column) { return column.lender != nullptr; };
  if (const target* const first = std::find_if(targets.begin(), targets.end(), lends);
      first != targets.end()) {
    lender_ = first->lender->resource();
  }
}

loan call_frame::borrow(extent elements) const {
  require_representable(caller_.operation, elements.size, elements.element_bytes);
  loan result;
  range& room = result.elements_;
  room = {nullptr, elements.size, elements.element_bytes, {caller_.stream, device()}};
  if (room.bytes() <= largest_kept_bytes || is_capturing(caller_)) {
    result.kept_ = std::make_unique<kept_scratch>(caller_, room.bytes());
    room.data = result.kept_->data();
  } else {
    const buffer empty(elements.element_bytes, 1, room.where, scratch_resource_for(lender_));
    room.data = result.from_resource_.emplace(empty.with_capacity(caller_.operation, elements.size))
                    .elements()
                    .data;
  }
  return result;
}

loan call_frame::try_borrow(extent elements) const {
  if (has_pending_error()) {  // A refusal would replace that error.
    return {};
  }
  try {
    return borrow(elements);
  } catch (const std::bad_alloc&) {
    return {};
  }
}

void call_frame::require_can_wait() const {
  require_no_capture(caller_, "wait");
  for (const stream_ref other : other_streams_) {
    require_no_capture({caller_.operation, other}, "wait");
  }
}

void call_frame::let_others_follow() const {
  for (const stream_ref other : other_streams_) {
    order_streams(caller_.operation, caller_.stream, other);
  }
}

target_sizing::target_sizing(const char* operation, list<target> targets, std::size_t size)
    : targets_(targets) {
  for (const target& column : targets) {
    if (column.owner == nullptr && column.size != size) {
      fail<std::invalid_argument>(operation, "the target has ", column.size,
                                  " elements, but the result has ", size);
    }
  }
  try {
    allocate(operation, size, true);
  } catch (const out_of_memory&) {
    allocate(operation, size, false);
  }
  point_at_room(operation, size);
}

target_sizing::target_sizing(const char* operation, list<target> targets, std::size_t size,
                             list<range> readers)
    : targets_(targets) {
  try {
    allocate(operation, size, true);
  } catch (const out_of_memory&) {
    grown_.clear();
    std::vector<buffer*> cramped;
    for (const target& column : targets) {
      if (column.owner->capacity() < size) {
        cramped.push_back(column.owner);
      }
    }
    grow_in_turns(operation, cramped, size, readers);
    for (target& column : targets) {
      column.data = column.owner->elements().data;
      order_streams(operation, column.where.stream, targets[0].where.stream);
    }
  }
  point_at_room(operation, size);
}

void target_sizing::allocate(const char* operation, std::size_t size, bool with_spare) {
  grown_.clear();
  for (const target& column : targets_) {
    if (column.owner != nullptr && column.owner->capacity() < size) {
      grown_.push_back(column.owner->with_capacity(
          operation, with_spare ? column.owner->capacity_for(size) : size));
    }
  }
}

void target_sizing::point_at_room(const char* operation, std::size_t size) {
  auto next_grown = grown_.begin();
  for (target& column : targets_) {
    if (column.owner != nullptr && column.owner->capacity() < size) {
      column.data = next_grown++->elements().data;
      order_streams(operation, column.where.stream, targets_[0].where.stream);
    }
    column.size = size;
  }
}

void target_sizing::commit() noexcept {
  auto next_grown = grown_.begin();
  for (const target& column : targets_) {
    if (column.owner != nullptr) {
      if (column.owner->capacity() < column.size) {
        *column.owner = std::move(*next_grown++);
      }
      column.owner->set_size(column.size);
    }
  }
}

stream_ref stream_into(const char* operation, const range& destination, const range& source) {
  const stream_ref usual = destination.where.stream;
  const stream_ref other = source.where.stream;
  if (usual == other) {
    return usual;
  }
  const device_scope scope(operation, source.where);
  return is_capturing({operation, other}) && !is_capturing({operation, usual}) ? other : usual;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
