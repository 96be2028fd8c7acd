// The operations that fill, copy and reverse columns within device memory.
#include <lanewise/detail/operations.hpp>
#include <stdexcept>

#include "fail.hpp"
#include "kernels/kernels.hpp"
#include "operation.hpp"
#include "position_checks.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {
namespace {

/// All of an operand's columns have one kind of pitch, so the first stands for them.
void copy_on(const char* operation, stream_ref stream, list<target> targets,
             list<const range> sources) {
  if (targets[0].is_contiguous() && sources[0].reversed().is_contiguous()) {
    column_list forwards;
    for (const range& source : sources) {
      forwards.push_back(source.reversed());
    }
    reverse(operation, targets, forwards);
    return;
  }
  overwrite(operation, stream, targets, sources[0].size, sources, overlap::same_range,
            [&](const operation_scope& scope, list<const range> written) {
              if (written[0].is_contiguous() && sources[0].is_contiguous()) {
                launch_copy(scope.caller(), written, sources);
              } else if (written[0].data != sources[0].data) {
                launch_element_copy(scope.caller(), written, sources, sources[0].size);
              }
            });
}

}  // namespace

void fill(const char* operation, list<target> targets, list<const void* const> values) {
  overwrite(operation, targets[0].home.stream, targets, targets[0].size, {}, overlap::none,
            [&](const operation_scope& scope, list<const range> written) {
              launch_fill(scope.caller(), written, values);
            });
}

void copy(const char* operation, list<target> targets, list<const range> sources) {
  copy_on(operation, targets[0].home.stream, targets, sources);
}

void copy_out(target destination, const range& field) {
  constexpr const char* operation = "copy_to";
  copy_on(operation, stream_into(operation, destination, field), {&destination, 1}, {&field, 1});
}

void reverse(const char* operation, list<target> targets, list<const range> sources) {
  overwrite(operation, targets[0].home.stream, targets, sources[0].size, sources,
            overlap::same_range, [&](const operation_scope& scope, list<const range> written) {
              launch_reverse(scope.caller(), written, sources);
            });
}

void reverse_rows(list<target> targets, std::size_t width) {
  constexpr const char* operation = "reverse_rows_in_place";
  const std::size_t size = targets[0].size;
  if (width == 0 || size % width != 0) {
    fail<std::invalid_argument>(operation, "the width ", width, " does not divide the size, ",
                                size);
  }
  overwrite(operation, targets[0].home.stream, targets, size, {}, overlap::none,
            [&](const operation_scope& scope, list<const range> written) {
              if (width > 1) {
                launch_reverse_rows(scope.caller(), written, width);
              }
            });
}

void reverse_segments(list<target> targets, const positions& offsets) {
  constexpr const char* operation = "reverse_segments_in_place";
  require_offsets(operation, targets, offsets);
  overwrite(operation, targets[0].home.stream, targets, targets[0].size, {&offsets, 1},
            overlap::none, [&](const operation_scope& scope, list<const range> written) {
              if (offsets.size > 1) {
                launch_reverse_segments(scope.caller(), written, position_list::of(offsets));
              }
            });
}

void run_on_rows(const char* operation, stream_ref stream, list<target> targets,
                 list<const range> inputs, callback<const call&, list<const range>> launch) {
  require_equal_sizes(operation, inputs);
  overwrite(operation, stream, targets, inputs.size() > 0 ? inputs[0].size : targets[0].size,
            inputs, overlap::any_same_range,
            [&](const operation_scope& scope, list<const range> written) {
              column_list operands(written);
              operands.append(inputs);
              launch(scope.caller(), operands);
            });
}

}  // namespace detail
LANEWISE_END_NAMESPACE
