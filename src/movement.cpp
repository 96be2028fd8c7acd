// The operations that move elements within device memory.
#include <array>
#include <lanewise/detail/operations.hpp>
#include <stdexcept>

#include "fail.hpp"
#include "kernels/kernels.hpp"
#include "operation.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

void fill(const char* operation, list<target> targets, list<const void* const> values) {
  overwrite(operation, targets[0].home.stream, targets, targets[0].size, {}, overlap::none,
            [&](const operation_scope& scope) {
              for (std::size_t i = 0; i < targets.size(); ++i) {
                launch_fill(scope.caller(), targets[i].data,
                            {targets[i].size, targets[i].element_bytes},
                            static_cast<const std::byte*>(values[i]));
              }
            });
}

void copy(const char* operation, list<target> targets, list<const range> sources) {
  overwrite(operation, targets[0].home.stream, targets, sources[0].size, sources,
            overlap::same_range, [&](const operation_scope& scope) {
              for (std::size_t i = 0; i < targets.size(); ++i) {
                if (targets[i].data != sources[i].data) {
                  launch_copy(scope.caller(), targets[i].data, sources[i].data, sources[i].bytes());
                }
              }
            });
}

void reverse(const char* operation, list<target> targets, list<const range> sources) {
  overwrite(
      operation, targets[0].home.stream, targets, sources[0].size, sources, overlap::same_range,
      [&](const operation_scope& scope) { launch_reverse(scope.caller(), targets, sources); });
}

void interleave(list<target> targets, list<const range> sources) {
  constexpr const char* operation = "interleave_from";
  require_equal_sizes(operation, sources);
  const std::size_t row_count = sources[0].size;
  const std::size_t input_count = sources.size() / targets.size();
  require_representable(operation, row_count, sources[0].element_bytes * input_count);
  const bool makes_records = targets[0].element_bytes != sources[0].element_bytes;

  overwrite(operation, targets[0].home.stream, targets,
            makes_records ? row_count : row_count * input_count, sources, overlap::none,
            [&](const operation_scope& scope) {
              for (std::size_t t = 0; t < targets.size(); ++t) {
                std::array<const std::byte*, max_interleaved_columns> columns{};
                for (std::size_t i = 0; i < input_count; ++i) {
                  columns[i] = sources[i * targets.size() + t].data;
                }
                launch_interleave(scope.caller(), targets[t].data, {columns.data(), input_count},
                                  {row_count, sources[t].element_bytes});
              }
            });
}

void deinterleave(const char* operation, list<target> targets, const range& source) {
  const std::size_t element_bytes = targets[0].element_bytes;
  const std::size_t row_bytes = element_bytes * targets.size();
  if (source.bytes() % row_bytes != 0) {
    fail<std::invalid_argument>(operation, source.size, " elements do not divide into ",
                                targets.size(), " columns");
  }
  const std::size_t row_count = source.bytes() / row_bytes;

  overwrite(operation, stream_into(operation, targets[0], source), targets, row_count, {&source, 1},
            overlap::none, [&](const operation_scope& scope) {
              std::array<std::byte*, max_interleaved_columns> columns{};
              for (std::size_t i = 0; i < targets.size(); ++i) {
                columns[i] = targets[i].data;
              }
              launch_deinterleave(scope.caller(), {columns.data(), targets.size()}, source.data,
                                  {row_count, element_bytes});
            });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
