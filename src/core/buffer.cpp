#include <algorithm>
#include <cstdint>
#include <lanewise/detail/abi/buffer.hpp>
#include <lanewise/errors.hpp>
#include <typeinfo>
#include <utility>

#include "backend/fail.hpp"
#include "backend/memory.hpp"
#include "backend/runtime.hpp"
#include "core/checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

buffer::buffer(std::size_t element_bytes, std::size_t element_alignment, stream_on_device where,
               memory_resource* resource) noexcept
    : elements_{nullptr, 0, element_bytes, where},
      alignment_(std::max(element_alignment, least_alignment)),
      resource_(resource != nullptr ? resource : default_memory_resource()) {}

buffer::buffer(buffer&& other) noexcept
    : elements_(other.elements_), alignment_(other.alignment_), resource_(other.resource_) {
  *this = std::move(other);
}

buffer& buffer::operator=(buffer&& other) noexcept {
  if (this != &other) {
    release();
    elements_ = other.elements_;
    capacity_ = std::exchange(other.capacity_, 0);
    alignment_ = other.alignment_;
    resource_ = other.resource_;
    other.elements_.data = nullptr;
    other.elements_.size = 0;
  }
  return *this;
}

buffer::~buffer() { release(); }

void buffer::release() noexcept {
  if (capacity_ == 0) {
    return;
  }
  try {
    const device_scope scope("deallocate", elements_.where);
    resource_->deallocate(elements_.data, capacity_ * elements_.element_bytes, alignment_,
                          elements_.where.stream);
  } catch (...) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, and took the memory along.
  }
}

buffer buffer::empty_like() const noexcept {
  return {elements_.element_bytes, alignment_, elements_.where, resource_};
}

buffer buffer::with_capacity(const char* operation, std::size_t capacity) const {
  require_representable(operation, capacity, elements_.element_bytes);
  const device_scope scope(operation, elements_.where);
  require_no_capture({operation, elements_.where.stream}, "change a container's capacity");

  buffer result = empty_like();
  result.elements_.where = {elements_.where.stream, scope.device()};
  if (capacity > 0) {
    const call caller{operation, elements_.where.stream};
    const std::size_t bytes = capacity * elements_.element_bytes;
    try {
      result.elements_.data = allocate_from(*resource_, caller, bytes, alignment_);
    } catch (const out_of_memory& error) {
      if (typeid(error) != typeid(out_of_memory)) {
        throw;  // The resource's own kind of error.
      }
      fail<out_of_memory>(operation, "no room for ", capacity, " elements (", error.what(), ")");
    }
    if (result.elements_.data == nullptr) {
      fail<out_of_memory>(operation, "the memory resource returned null for ", bytes, " bytes");
    }
    result.capacity_ = capacity;
    result.elements_.where.is_open_to_host =
        !is_plain_device_memory(resource_) && is_open_to_host(caller, result.elements_.data);
  }
  return result;
}

std::size_t buffer::capacity_for(std::size_t size) const noexcept {
  // Half as much again, since device memory is scarce and both copies exist for a while.
  return size <= capacity_ ? capacity_ : std::max(size, capacity_ + capacity_ / 2);
}

stream_on_device on_current_device(const char* operation, stream_ref stream) {
  return {stream, device_scope(operation, {stream}).device()};
}

}  // namespace detail
LANEWISE_END_NAMESPACE
