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

/// What a rank sends to one rank while it receives from one. For `routes`, those lie as many places
/// before it as after it, counting round.
struct link {
  int to;
  int from;
  row_run sent;
  row_run received;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
