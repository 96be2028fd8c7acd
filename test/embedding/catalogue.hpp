// Every operation of the library, as data, so that each guarantee is checked for all of them.
#pragma once

#include <vector>

#include "embedding/operands.hpp"

namespace embedding {

enum trait : unsigned char {
  returns_at_once = 0,
  waits = 1,
  allocates = 2,     ///< Always changes a capacity.
  sizes_target = 4,  ///< A container that it writes takes the result's size.
  adds_up = 8,       ///< Its result grows with the length.
  transfers = 16,    ///< Moves whole columns to or from the host.
  borrows = 32,      ///< Allocates if it can.
  needs_a_row = 64
};

struct operation {
  const char* name;
  unsigned traits;
  void (*on_containers)(operands& on);
  void (*on_views)(operands& on);  ///< Made from plain pointers, as a program would make its own.

  [[nodiscard]] bool has(unsigned any_of) const { return (traits & any_of) != 0; }
};

const std::vector<operation>& catalogue();

/// An operation's plain run: one period, on one stream.
struct reference {
  part_set parts;
  outcome expected;

  explicit reference(const operation& each);

  /// The operands that it needs.
  [[nodiscard]] setting setting_for(std::size_t periods,
                                    lanewise::stream_ref target_stream = {}) const {
    return {periods, target_stream, target_stream, nullptr, parts};
  }
};

}  // namespace embedding
