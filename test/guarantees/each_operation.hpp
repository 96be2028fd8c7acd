// Runs a check for every operation of the catalogue, with its name in any failure.
#pragma once

#include "guarantees/catalogue.hpp"
#include "support/checks.hpp"

namespace guarantees {

/// Enough rows for several blocks in every kernel.
inline constexpr std::size_t several_tiles = 50;

/// Calls `check(operation, reference)`. The reference has run, so the kernels are loaded.
template <class Check>
void for_each_operation(Check check) {
  for (const operation& each : catalogue()) {
    BOOST_TEST_CONTEXT(each.name) { check(each, reference(each)); }
  }
}

inline bool runs_out(operands& on, const operation& each) {
  try {
    each.on_containers(on);
    return false;
  } catch (const lanewise::out_of_memory&) {
    return true;
  }
}

/// A call that ran out of memory has changed nothing, and works the next time.
inline void check_recovery(operands& on, const operation& each, const reference& plain,
                           bool ran_out, const outcome& before) {
  if (ran_out) {
    BOOST_TEST((on.read() == before));
    each.on_containers(on);
  }
  BOOST_TEST(plain.matches(on));
}

}  // namespace guarantees
