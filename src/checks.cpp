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

bool overlaps(const range& a, const range& b) {
  return a.size > 0 && b.size > 0 && address(a.data) < address(b.data) + b.bytes() &&
         address(b.data) < address(a.data) + a.bytes();
}

[[noreturn]] void fail_on_overlap(const char* operation, const range& written, const char* other_is,
                                  const range& other) {
  fail<std::invalid_argument>(operation, "the target (", written.bytes(), " bytes at ",
                              static_cast<const void*>(written.data), ") overlaps ", other_is, " (",
                              other.bytes(), " bytes at ", static_cast<const void*>(other.data),
                              ")");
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
      const bool is_allowed = allowed == overlap::same_range && i == t &&
                              inputs[i].data == targets[t].data &&
                              inputs[i].size == targets[t].size;
      if (!is_allowed && overlaps(written, inputs[i])) {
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
