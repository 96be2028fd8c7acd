#pragma once

#include "cells/value_pairs.hpp"
#include "core/call_frame.hpp"

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Tells the tallies that are launched while it lives whether any cell gets over about 1% of the
/// values. If none does, their blocks need keep no cells, which saves sorted indices a quarter.
class hot_cell_survey {
 public:
  /// There must be a pair at least.
  hot_cell_survey(const call_frame& frame, value_pairs& pairs);

 private:
  loan answer_;
};

}  // namespace detail
LANEWISE_END_NAMESPACE
