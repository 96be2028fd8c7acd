#include "records/layout.hpp"

#include <stdexcept>

#include "backend/fail.hpp"
#include "core/checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

std::size_t size_for_rows(const char* operation, std::size_t row_count, const range& records,
                          const record_layout& layout) {
  require_representable(operation, row_count, layout.bytes);
  return row_count * (layout.bytes / records.element_bytes);
}

std::size_t rows_in(const char* operation, const range& records, const record_layout& layout) {
  if (records.bytes() % layout.bytes != 0) {
    fail<std::invalid_argument>(operation, records.size, " elements do not divide into ",
                                layout.offsets.size(), " columns");
  }
  return records.bytes() / layout.bytes;
}

void refuse_record(const char* operation) {
  fail<std::invalid_argument>(
      operation,
      "the record does not keep the columns' values as its members, in order; it has a bit-field, "
      "an aligned member, or a constructor that moves or changes them");
}

}  // namespace detail
LANEWISE_END_NAMESPACE
