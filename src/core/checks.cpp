#include "core/checks.hpp"

#include <algorithm>
#include <cstdint>
#include <ios>
#include <lanewise/detail/abi/buffer.hpp>
#include <optional>
#include <stdexcept>
#include <utility>

#include "backend/fail.hpp"
#include "backend/runtime.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// A container may grow into, or free, all of its storage. So that counts, and not only its size.
std::size_t footprint(const target& column) {
  return column.owner != nullptr ? column.owner->capacity() : column.size;
}

/// From a column's lowest byte to past its highest. Empty if the column is.
struct hull {
  std::uintptr_t begin;
  std::uintptr_t end;

  hull(const range& column, std::size_t size) : begin(address(column.data)), end(begin) {
    if (size > 0) {
      const std::uintptr_t last = begin + (size - 1) * column.pitch;
      end = std::max(begin, last) + column.element_bytes;
      begin = std::min(begin, last);
    }
  }

  [[nodiscard]] bool empty() const { return begin == end; }

  [[nodiscard]] hull with(const std::optional<hull>& other) const {
    hull both = other.value_or(*this);
    both.begin = std::min(begin, both.begin);
    both.end = std::max(end, both.end);
    return both;
  }

  [[nodiscard]] bool meets(const hull& other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
};

/// For two columns whose hulls meet: whether they are different fields of the same records.
bool pass_each_other(const range& a, const range& b) {
  const auto gap = static_cast<std::size_t>(((b.data - a.data) % a.pitch + a.pitch) % a.pitch);
  return a.pitch == b.pitch && gap >= a.element_bytes &&
         gap + b.element_bytes <= static_cast<std::size_t>(a.pitch);
}

[[noreturn]] void fail_on_overlap(const char* operation, hull written, const char* other_is,
                                  hull other) {
  fail<std::invalid_argument>(operation, "the target (", written.end - written.begin,
                              " bytes at 0x", std::hex, written.begin, ") overlaps ", other_is,
                              " (", std::dec, other.end - other.begin, " bytes at 0x", std::hex,
                              other.begin, ")");
}

void require_apart(const char* operation, const target& column, list<const target> others) {
  const hull written(column, footprint(column));
  for (const target& each : others) {
    const hull other(each, footprint(each));
    if (written.meets(other) || (column.owner != nullptr && column.owner == each.owner)) {
      fail_on_overlap(operation, written, "another target", other);
    }
  }
}

}  // namespace

void require_whole_rows(const char* operation, std::size_t size, std::size_t width) {
  if (width == 0 || size % width != 0) {
    fail<std::invalid_argument>(operation, "the width ", width, " does not divide the size, ",
                                size);
  }
}

void require_can_resize(const char* operation, list<const target> columns) {
  stream_ref checked;  // The legacy stream is never captured.
  for (const target& column : columns) {
    if (std::exchange(checked, column.where.stream) != column.where.stream) {
      const device_scope scope(operation, column.where);
      if (is_capturing({operation, checked})) {
        require_no_capture({operation, checked}, "change a container's size");
      }
    }
  }
}

bool is_same_range(const range& a, const range& b) {
  return a.data == b.data && a.size == b.size && a.element_bytes == b.element_bytes &&
         (a.pitch == b.pitch || a.size == 1);
}

void require_representable(const char* operation, std::size_t size, std::size_t element_bytes) {
  if (size > std::size_t{PTRDIFF_MAX} / element_bytes) {
    fail<std::length_error>(operation, size, " elements of ", element_bytes,
                            " bytes exceed the address space");
  }
}

void require_subspan(std::size_t offset, std::size_t count, std::size_t size,
                     const char* operation) {
  if (offset > size || count > size - offset) {
    fail<std::out_of_range>(operation, count, " elements from offset ", offset,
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
  return {first, records.size, bytes, records.where, records.pitch};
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
  // A table's columns mostly lie in order and apart from other tables, which spares comparing each
  // with all the others.
  std::optional<hull> all_inputs;
  for (const range& input : inputs) {
    all_inputs = hull(input, input.size).with(all_inputs);
  }
  std::optional<hull> all_earlier;
  for (std::size_t t = 0; t < targets.size(); ++t) {
    const target& column = targets[t];
    const hull written(column, footprint(column));
    if (all_earlier && (written.empty() || written.meets(*all_earlier))) {
      require_apart(operation, column, {targets.data(), t});
    }
    all_earlier = written.with(all_earlier);
    if (!all_inputs || !written.meets(*all_inputs)) {
      continue;
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const hull other(inputs[i], inputs[i].size);
      const bool may_be_same =
          allowed == overlap::any_same_range || (allowed == overlap::same_range && i == t);
      if (written.meets(other) && !(may_be_same && is_same_range(column, inputs[i])) &&
          !pass_each_other(column, inputs[i])) {
        fail_on_overlap(operation, written, "an input", other);
      }
    }
  }
}

int common_device(const char* operation, list<const target> targets, list<const range> inputs) {
  int device = any_device;
  for_each_operand(targets, inputs, [&](const range& operand) {
    const int own = operand.where.device;
    if (device == any_device) {
      device = own;
    } else if (own != any_device && own != device) {
      fail<std::invalid_argument>(operation, "the operands are on different devices, ", device,
                                  " and ", own);
    }
  });
  return device;
}

int locate(const void* data, extent elements, std::size_t alignment, stream_ref stream) {
  const auto [size, element_bytes] = elements;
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
  const std::optional<int> device = device_of({operation, stream}, data);
  if (!device) {
    fail<std::invalid_argument>(
        operation, "the pointer ", data,
        " is to host memory that the device cannot reach, or to a graph's memory "
        "without the stream that is capturing it");
  }
  return *device;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
