#include "checks.hpp"

#include <cstdint>
#include <lanewise/detail/buffer.hpp>
#include <stdexcept>

#include "backend/runtime.hpp"
#include "fail.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// A container may grow into, or free, all of its storage. So that counts, and not only its size.
range footprint(const target& column) {
  range whole = column;
  whole.size = column.owner != nullptr ? column.owner->capacity() : column.size;
  return whole;
}

/// The same elements, from the lowest address up.
range rising(const range& column) { return column.pitch < 0 ? column.reversed() : column; }

std::uintptr_t end_of(const range& column) {
  return address(column.elements()[column.size - 1]) + column.element_bytes;
}

bool overlaps(const range& one, const range& other) {
  const range a = rising(one);
  const range b = rising(other);
  if (a.size == 0 || b.size == 0 || address(a.data) >= end_of(b) || address(b.data) >= end_of(a)) {
    return false;
  }
  if (a.pitch != b.pitch) {
    return true;
  }
  // Different fields of the same records pass each other by.
  const auto gap = static_cast<std::size_t>(((b.data - a.data) % a.pitch + a.pitch) % a.pitch);
  return gap < a.element_bytes || gap + b.element_bytes > static_cast<std::size_t>(a.pitch);
}

bool is_same_range(const range& a, const range& b) {
  return a.data == b.data && a.size == b.size && a.element_bytes == b.element_bytes &&
         (a.pitch == b.pitch || a.size == 1);
}

[[noreturn]] void fail_on_overlap(const char* operation, const range& written, const char* other_is,
                                  const range& other) {
  fail<std::invalid_argument>(operation, "the target (", written.bytes(), " bytes at ",
                              static_cast<const void*>(written.data), ") overlaps ", other_is, " (",
                              other.bytes(), " bytes at ",
                              static_cast<const void*>(rising(other).data), ")");
}

}  // namespace

void require_representable(const char* operation, std::size_t size, std::size_t element_bytes) {
  if (size > std::size_t{PTRDIFF_MAX} / element_bytes) {
    fail<std::length_error>(operation, size, " elements of ", element_bytes,
                            " bytes exceed the address space");
  }
}

void require_subspan(std::size_t offset, std::size_t count, std::size_t size) {
  if (offset > size || count > size - offset) {
    fail<std::out_of_range>("subspan", count, " elements from offset ", offset,
                            " do not lie within ", size);
  }
}

range member_range(const range& records, std::optional<std::size_t> offset, std::size_t bytes,
                   std::size_t alignment) {
  if (!offset) {
    fail<std::invalid_argument>("field", "a null pointer to a member");
  }
  std::byte* const first = records.size > 0 ? records.data + *offset : nullptr;
  if ((address(first) | records.element_bytes) % alignment != 0) {
    fail<std::invalid_argument>("field", "the member at byte ", *offset, " of ",
                                records.element_bytes, " is not aligned to ", alignment,
                                " bytes in every record");
  }
  return {first, records.size, bytes, records.home, records.pitch};
}

void require_equal_sizes(const char* operation, list<const range> columns) {
  for (const range& column : columns) {
    if (column.size != columns[0].size) {
      fail<std::invalid_argument>(operation, "the lengths ", columns[0].size, " and ", column.size,
                                  " differ");
    }
  }
}

std::size_t range_size(const char* operation, std::ptrdiff_t distance) {
  if (distance < 0) {
    fail<std::invalid_argument>(operation, "last is ", -distance, " elements before first");
  }
  return static_cast<std::size_t>(distance);
}

void require_disjoint(const char* operation, list<const target> targets, list<const range> inputs,
                      overlap allowed) {
  for (std::size_t t = 0; t < targets.size(); ++t) {
    const range written = footprint(targets[t]);
    for (std::size_t earlier = 0; earlier < t; ++earlier) {
      const bool same_owner =
          targets[t].owner != nullptr && targets[t].owner == targets[earlier].owner;
      if (same_owner || overlaps(written, footprint(targets[earlier]))) {
        fail_on_overlap(operation, written, "another target", footprint(targets[earlier]));
      }
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const bool may_be_same =
          allowed == overlap::any_same_range || (allowed == overlap::same_range && i == t);
      if (overlaps(written, inputs[i]) && !(may_be_same && is_same_range(targets[t], inputs[i]))) {
        fail_on_overlap(operation, written, "an input", inputs[i]);
      }
    }
  }
}

int common_device(const char* operation, int a, int b) {
  if (a != any_device && b != any_device && a != b) {
    fail<std::invalid_argument>(operation, "the operands are on different devices, ", a, " and ",
                                b);
  }
  return a != any_device ? a : b;
}

int locate(const void* data, std::size_t size, std::size_t element_bytes, std::size_t alignment) {
  constexpr const char* operation = "device_span";
  if (size == 0) {
    return any_device;
  }
  require_representable(operation, size, element_bytes);
  if (data == nullptr) {
    fail<std::invalid_argument>(operation, "a null pointer for ", size, " elements");
  }
  if (address(data) % alignment != 0) {
    fail<std::invalid_argument>(operation, "the pointer ", data, " is not aligned to ", alignment,
                                " bytes");
  }
  const std::optional<int> device = device_of(operation, data);
  if (!device) {
    fail<std::invalid_argument>(operation, "the pointer ", data,
                                " is to host memory that the device cannot reach");
  }
  return *device;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
