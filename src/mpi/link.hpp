// Which rows a rank trades with another.
#pragma once

#include <cstddef>
#include <lanewise/detail/backend/config.hpp>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Neighbouring entries of a list.
struct row_run {
  std::size_t first;
  std::size_t count;
};

/// What a rank sends to the one so many places before it, counting round, and receives from the one
/// as many places after it.
struct link {
  int to;
  int from;
  row_run sent;
  row_run received;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
