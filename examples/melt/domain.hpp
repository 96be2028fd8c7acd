// The cube, cut into cells that are wider than the cutoff, and one rank's block of them.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <stdexcept>
#include <string>

#include "physics.hpp"

namespace melt {

/// A cell's place in the whole cube. It may be one beyond either end, which wraps round.
using cell = cuda::std::array<int, 3>;

struct domain {
  double length;
  int side;    ///< In cells.
  cell parts;  ///< The ranks along each axis.
  cell first{};
  cell extent{};

  domain(double cube_length, cell ranks_along, int rank)
      : length(cube_length), side(static_cast<int>(length / (cutoff + 0.3))), parts(ranks_along) {
    for (int axis = 0; axis < 3; rank /= parts[axis++]) {
      if (side < 3 || side < 2 * parts[axis]) {
        throw std::invalid_argument("the box is too small: it has " + std::to_string(side) +
                                    " cells a side, and needs 3, and 2 for each rank along it");
      }
      first[axis] = rank % parts[axis] * side / parts[axis];
      extent[axis] = (rank % parts[axis] + 1) * side / parts[axis] - first[axis];
    }
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE double cell_width() const { return length / side; }

  /// How far atoms may move before a pair from cells that do not touch can come within the cutoff.
  [[nodiscard]] double slack() const { return (cell_width() - cutoff) / 2; }

  [[nodiscard]] LANEWISE_HOST_DEVICE cell cell_of(const vector3& position) const {
    cell place{};
    for (int axis = 0; axis < 3; ++axis) {
      place[axis] = static_cast<int>(position[axis] / cell_width()) % side;
    }
    return place;
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE int owner_of(const cell& place) const {
    int rank = 0;
    for (int axis = 2; axis >= 0; --axis) {
      rank = rank * parts[axis] + (((place[axis] + side) % side + 1) * parts[axis] - 1) / side;
    }
    return rank;
  }

  // This rank keeps a slot for each cell of its block, and of one layer around that.

  [[nodiscard]] std::size_t slot_count() const {
    return static_cast<std::size_t>(extent[0] + 2) * (extent[1] + 2) * (extent[2] + 2);
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE int slot_of(const cell& place) const {
    int slot = 0;
    for (int axis = 2; axis >= 0; --axis) {
      slot = slot * (extent[axis] + 2) + (place[axis] - first[axis] + 1 + side) % side;
    }
    return slot;
  }

  [[nodiscard]] std::size_t own_cell_count() const {
    return static_cast<std::size_t>(extent[0]) * extent[1] * extent[2];
  }

  [[nodiscard]] LANEWISE_HOST_DEVICE cell own_cell(std::size_t number) const {
    cell place = first;
    for (int axis = 0; axis < 3; number /= extent[axis++]) {
      place[axis] += static_cast<int>(number % extent[axis]);
    }
    return place;
  }

  /// The rank that needs one of this block's cells across the faces that the bits of `faces` name,
  /// or -1 if the cell does not lie on those.
  [[nodiscard]] LANEWISE_HOST_DEVICE int rank_across(cell place, int faces) const {
    for (int axis = 0; axis < 3; ++axis) {
      if ((faces >> axis & 1) != 0) {
        const int depth = place[axis] - first[axis];
        if (parts[axis] == 1 || (depth > 0 && depth < extent[axis] - 1)) {
          return -1;
        }
        place[axis] += depth == 0 ? -1 : 1;
      }
    }
    return owner_of(place);
  }
};

/// One of the 27 cells around a place, which is itself number 13.
LANEWISE_HOST_DEVICE inline cell around(const cell& place, int number) {
  return {place[0] + number % 3 - 1, place[1] + number / 3 % 3 - 1, place[2] + number / 9 - 1};
}

// The same, as the functions that lanewise takes.

struct cell_of {
  domain box;
  LANEWISE_HOST_DEVICE cell operator()(const vector3& position) const {
    return box.cell_of(position);
  }
};

struct owner_of {
  domain box;
  LANEWISE_HOST_DEVICE int operator()(const cell& place) const { return box.owner_of(place); }
};

struct slot_of {
  domain box;
  LANEWISE_HOST_DEVICE int operator()(const cell& place) const { return box.slot_of(place); }
};

struct own_cell {
  domain box;
  LANEWISE_HOST_DEVICE cell operator()(std::size_t number) const { return box.own_cell(number); }
};

}  // namespace melt
