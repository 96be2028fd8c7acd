// Every operation of the library, as data, so that each guarantee is checked for all of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "guarantees/operands.hpp"

namespace guarantees {

enum trait : std::uint16_t {
  returns_at_once = 0,
  waits = 1,
  allocates = 2,     ///< Always changes a capacity.
  sizes_target = 4,  ///< A container that it writes takes the result's size.
  adds_up = 8,       ///< Its result grows with the length.
  transfers = 16,    ///< Moves whole columns to or from the host.
  borrows = 32,      ///< Takes scratch from a resource if it can.
  needs_a_row = 64,
  launches_nothing = 128,
  bulky = 256,      ///< Takes over 16 bytes a row, with what it borrows.
  resizes = 512,    ///< Changes a size by some rows, within the capacity.
  replaces = 1024,  ///< Puts another container in its target's place.
  runs_with_inputs =
      2048,               ///< On their stream, and reaches its target through a view that it holds.
  must_borrow = 4096,     ///< Needs scratch from a resource.
  names_no_device = 8192  ///< Its only operand is a stream.
};

struct operation {
  const char* name;
  unsigned traits;
  void (*on_containers)(operands& on);
  void (*on_views)(operands& on);  ///< Made from plain pointers, as a program would make its own.

  /// Checks a result that does not repeat with the period.
  bool (*has_own_result)(const operands& on) = nullptr;

  /// With fewer it would not take the route that it is here for.
  std::size_t least_periods = 0;

  [[nodiscard]] bool has(unsigned any_of) const { return (traits & any_of) != 0; }
  [[nodiscard]] bool can_be_captured() const { return !has(waits | allocates | resizes); }
};

const std::vector<operation>& catalogue();

/// An operation's plain run: one period, on one stream.
struct reference {
  part_set parts;
  outcome expected;

  explicit reference(const operation& each);

  /// Whether `on` holds the operation's result, whatever its length.
  [[nodiscard]] bool matches(const operands& on) const {
    return each_->has_own_result != nullptr ? each_->has_own_result(on)
                                            : on.repeats(expected, each_->has(adds_up));
  }

  /// The operands that it needs.
  [[nodiscard]] setting setting_for(std::size_t periods, lanewise::stream_ref stream = {}) const {
    return setting_for(periods, stream, stream);
  }

  [[nodiscard]] setting setting_for(std::size_t periods, lanewise::stream_ref targets,
                                    lanewise::stream_ref inputs,
                                    lanewise::memory_resource* resource = nullptr) const {
    return {std::max(periods, each_->least_periods), targets, inputs, resource, parts};
  }

 private:
  const operation* each_;
};

}  // namespace guarantees
