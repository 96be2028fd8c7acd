#include "core/call_frame.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "backend/fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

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
  for (target& column : targets) {
    if (column.owner != nullptr && column.owner->capacity() < size) {
      grown_.push_back(column.owner->with_capacity(operation, column.owner->capacity_for(size)));
      column.data = grown_.back().elements().data;
      order_streams(operation, column.where.stream, targets[0].where.stream);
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
