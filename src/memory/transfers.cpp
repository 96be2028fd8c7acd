// Transfers between host and device memory, and plain waits.
#include <lanewise/detail/abi/transfers.hpp>
#include <stdexcept>

#include "backend/alarms.hpp"
#include "backend/fail.hpp"
#include "core/call_frame.hpp"
#include "movement/launchers.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

void require_host_pointer(const char* operation, const void* host, std::size_t size) {
  if (host == nullptr && size > 0) {
    fail<std::invalid_argument>(operation, "a null host pointer for ", size, " elements");
  }
}

range element_of(const char* operation, const range& column, std::size_t index) {
  if (index >= column.size) {
    fail<std::out_of_range>(operation, "index ", index, " is not below the size, ", column.size);
  }
  return column.part(index, 1);
}

/// A stream by itself holds no results, so its wait is no more than CUDA's.
void wait_on(const stream_on_device& where, bool is_for_results) {
  const call caller{"synchronize", where.stream};
  const profiler_range named(caller.operation);
  const device_scope scope(caller.operation, where);
  require_no_capture(caller, "wait");
  wait(caller);
  if (is_for_results) {
    throw_for_skipped_calls(caller);
  }
}

}  // namespace

void synchronize(list<const range> columns) {
  for (const range& column : columns) {
    if (&column == columns.begin() || column.where.stream != columns[0].where.stream) {
      wait_on(column.where, true);
    }
  }
}

void copy_to_host(const char* operation, void* host, const range& source) {
  const profiler_range named(operation);
  require_host_pointer(operation, host, source.size);
  const call_frame frame(operation, source.where.stream, {}, {&source, 1});
  frame.require_can_wait();
  if (source.size == 0) {
    return;
  }
  loan packed;
  if (!source.is_contiguous()) {
    packed = frame.borrow({source.size, source.element_bytes});
    launch_element_copy(frame.caller(), {&packed.elements(), 1}, {&source, 1}, source.size);
  }
  transfer(frame.caller(), host, packed ? packed.data() : source.data, source.bytes());
  throw_for_skipped_calls(frame.caller());
}

void copy_from_host(const char* operation, target destination, const void* host, std::size_t size) {
  require_host_pointer(operation, host, size);
  write_targets(operation, destination.where.stream, {&destination, 1}, size, {}, overlap::none,
                [&](const call_frame& frame, list<const range> /*written*/) {
                  frame.require_can_wait();
                  transfer(frame.caller(), destination.data, host, destination.bytes());
                });
}

void get_element(void* host, const range& source, std::size_t index) {
  copy_to_host("get", host, element_of("get", source, index));
}

void set_element(const range& destination, std::size_t index, const void* host) {
  copy_from_host("set", {element_of("set", destination, index), nullptr}, host, 1);
}

}  // namespace detail

void stream_ref::synchronize() const { detail::wait_on({*this}, false); }

void stream_ref::wait_for(stream_ref other) const {
  constexpr const char* operation = "wait_for";
  const detail::device_scope scope(operation, {other});
  detail::order_streams(operation, other, *this);
}

LANEWISE_END_NAMESPACE
