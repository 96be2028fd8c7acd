// The storage of an owner's column, with its element type erased.
#pragma once

#include <cstddef>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/memory_resource.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class buffer {
 public:
  /// Holds nothing yet. A null `resource` means the default one.
  buffer(std::size_t element_bytes, std::size_t element_alignment, stream_on_device where,
         memory_resource* resource) noexcept;

  /// A buffer that is moved from is empty, and keeps its stream and resource.
  buffer(buffer&& other) noexcept;
  buffer& operator=(buffer&& other) noexcept;
  ~buffer();

  [[nodiscard]] const range& elements() const noexcept { return elements_; }
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
  [[nodiscard]] memory_resource* resource() const noexcept { return resource_; }

  /// An empty buffer of the same type, stream and resource.
  [[nodiscard]] buffer empty_like() const noexcept;

  /// The same with room for `capacity` elements. One that has no device yet takes the current one.
  [[nodiscard]] buffer with_capacity(const char* operation, std::size_t capacity) const;

  /// The capacity to grow to for `size` elements, so that repeated growth takes linear time.
  [[nodiscard]] std::size_t capacity_for(std::size_t size) const noexcept;

  void set_size(std::size_t size) noexcept { elements_.size = size; }
  void set_stream(stream_ref stream) noexcept { elements_.where.stream = stream; }

 private:
  void release() noexcept;

  range elements_;
  std::size_t capacity_ = 0;
  std::size_t alignment_;
  memory_resource* resource_;
};

/// Memory for one of Thrust's calls, from `resource`. During graph capture it is the graph's own
/// instead, since every replay needs it.
void* allocate_temporary(memory_resource& resource, std::size_t bytes, stream_ref stream);
void deallocate_temporary(memory_resource& resource, void* pointer, std::size_t bytes,
                          stream_ref stream) noexcept;

/// `stream` on the current device.
stream_on_device on_current_device(const char* operation, stream_ref stream);

// Each of these changes all the columns or, if it throws, none.
void resize(const char* operation, list<buffer> columns, std::size_t size);
void reserve(list<buffer> columns, std::size_t capacity);
void shrink_to_fit(list<buffer> columns);
void set_stream(list<buffer> columns, stream_ref stream);

/// Moves `sources` into the empty `columns`, on the first one's stream.
void adopt(list<buffer> columns, list<const target> sources);

}  // namespace detail
LANEWISE_END_NAMESPACE
