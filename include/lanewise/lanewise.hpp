// The containers, the views and all that goes with them. It needs no nvcc.
#pragma once

#include <lanewise/cell_grid.hpp>
#include <lanewise/column_set.hpp>
#include <lanewise/device_array.hpp>
#include <lanewise/device_span.hpp>
#include <lanewise/errors.hpp>
#include <lanewise/exact_accumulator.hpp>
#include <lanewise/field_span.hpp>
#include <lanewise/fixed_point_array.hpp>
#include <lanewise/fixed_point_span.hpp>
#include <lanewise/for_each_index.hpp>
#include <lanewise/grid_stride.hpp>
#include <lanewise/list_writer.hpp>
#include <lanewise/memory_resource.hpp>
#include <lanewise/operators.hpp>
#include <lanewise/population.hpp>
#include <lanewise/ragged.hpp>
#include <lanewise/resource_adaptor.hpp>
#include <lanewise/reversed_view.hpp>
#include <lanewise/row_editor.hpp>
#include <lanewise/soa.hpp>
#include <lanewise/soa_span.hpp>
#include <lanewise/stream.hpp>
#include <lanewise/stream_ref.hpp>
#include <lanewise/tags.hpp>
#include <lanewise/version.hpp>
