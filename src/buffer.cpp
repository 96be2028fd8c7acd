#include <algorithm>
#include <cstdint>
#include <lanewise/detail/buffer.hpp>
#include <lanewise/errors.hpp>
#include <typeinfo>
#include <utility>
#include <vector>

#include "checks.hpp"
#include "fail.hpp"
#include "kernels/kernels.hpp"
#include "operation.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// Moves each column whose capacity is not `wanted(column)` into new memory.
template <class Wanted>
void reallocate(const char* operation, list<buffer> columns, Wanted wanted) {
  const profiler_range named(operation);
  std::vector<std::pair<buffer*, buffer>> moves;
  for (buffer& column : columns) {
    if (wanted(column) != column.capacity()) {
      moves.emplace_back(&column, column.with_capacity(operation, wanted(column)));
    }
  }
  column_list targets;
  column_list sources;
  for (auto& [column, moved] : moves) {
    moved.set_size(column->elements().size);
    targets.push_back(moved.elements());
    sources.push_back(column->elements());
  }
  if (!moves.empty() && sources[0].size > 0) {
    const device_scope scope(operation, sources[0].home);
    launch_copy({operation, sources[0].home.stream}, targets, sources);
  }
  for (auto& [column, moved] : moves) {
    *column = std::move(moved);
  }
}

}  // namespace

buffer::buffer(std::size_t element_bytes, std::size_t element_alignment, queue home,
               memory_resource* resource) noexcept
    : elements_{nullptr, 0, element_bytes, home},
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
    const device_scope scope("deallocate", elements_.home);
    resource_->deallocate(elements_.data, capacity_ * elements_.element_bytes, alignment_,
                          elements_.home.stream);
  } catch (...) {  // NOLINT(bugprone-empty-catch): CUDA has shut down, and took the memory along.
  }
}

buffer buffer::empty_like() const noexcept {
  return {elements_.element_bytes, alignment_, elements_.home, resource_};
}

buffer buffer::with_capacity(const char* operation, std::size_t capacity) const {
  require_representable(operation, capacity, elements_.element_bytes);
  const device_scope scope(operation, elements_.home);
  require_no_capture({operation, elements_.home.stream}, "change a container's capacity");

  buffer result = empty_like();
  result.elements_.home.device = scope.device();
  if (capacity > 0) {
    const std::size_t bytes = capacity * elements_.element_bytes;
    try {
      result.elements_.data =
          static_cast<std::byte*>(resource_->allocate(bytes, alignment_, elements_.home.stream));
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
  }
  return result;
}

std::size_t buffer::capacity_for(std::size_t size) const noexcept {
  // Half as much again, since device memory is scarce and both copies exist for a while.
  return size <= capacity_ ? capacity_ : std::max(size, capacity_ + capacity_ / 2);
}

queue queue_here(const char* operation, stream_ref stream) {
  return {stream, device_scope(operation, {stream}).device()};
}

void resize(const char* operation, list<buffer> columns, std::size_t size) {
  for (const buffer& column : columns) {
    require_representable(operation, size, column.elements().element_bytes);
  }
  reallocate(operation, columns, [&](const buffer& column) { return column.capacity_for(size); });
  for (buffer& column : columns) {
    column.set_size(size);
  }
}

void reserve(list<buffer> columns, std::size_t capacity) {
  for (const buffer& column : columns) {
    require_representable("reserve", capacity, column.elements().element_bytes);
  }
  reallocate("reserve", columns,
             [&](const buffer& column) { return std::max(capacity, column.capacity()); });
}

void shrink_to_fit(list<buffer> columns) {
  reallocate("shrink_to_fit", columns, [](const buffer& column) { return column.elements().size; });
}

void set_stream(list<buffer> columns, stream_ref stream) {
  const queue& home = columns[0].elements().home;
  const device_scope scope("set_stream", home);
  order_streams("set_stream", home.stream, stream);
  for (buffer& column : columns) {
    column.set_stream(stream);
  }
}

void adopt(list<buffer> columns, list<const target> sources) {
  constexpr const char* operation = "soa";
  require_equal_sizes(operation, column_list(sources));
  require_disjoint(operation, sources, {}, overlap::none);

  const stream_ref stream = sources[0].home.stream;
  const operation_scope scope(operation, stream, sources, {});
  for (const target& source : sources) {
    order_streams(operation, source.home.stream, stream);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = std::move(*sources[i].owner);
    columns[i].set_stream(stream);
  }
}

}  // namespace detail
LANEWISE_END_NAMESPACE
