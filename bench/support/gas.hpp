// Random points in a periodic cube, for the cases on neighbours.
#pragma once

#include <cmath>
#include <cstddef>
#include <cuda/std/array>

#include "support/gpu.hpp"

namespace bench {

using position3 = cuda::std::array<double, 3>;
using periodic_cube = lanewise::cell_grid<double, 3>;
using neighbour_table = lanewise::ragged<std::uint32_t>;

/// Its reach is 1.
inline periodic_cube cube_of(double length) {
  return {{0, 0, 0}, {length, length, length}, 1, {true, true, true}};
}

/// Of a cube in which so many even points have so many neighbours each.
inline double length_for(std::size_t size, double neighbours) {
  return std::cbrt(static_cast<double>(size) * 4 / 3 * M_PI / neighbours);
}

struct even_point {
  double length;

  __device__ position3 operator()(std::size_t i) const {
    const auto along = [&](int axis) {
      return static_cast<double>(random_bits(3 * i + axis) >> 11) * 0x1p-53 * length;
    };
    return {along(0), along(1), along(2)};
  }
};

struct cell_in {
  periodic_cube box;

  __device__ std::uint64_t operator()(const position3& point) const { return box.cell_of(point); }
};

struct gas {
  periodic_cube box;
  lanewise::device_array<position3> points;

  template <class Place>
  gas(double length, std::size_t size, Place place, bool is_sorted = true)
      : box(cube_of(length)), points(size) {
    points.generate(place);
    if (is_sorted) {
      lanewise::device_array<std::uint64_t> cells;
      cells.transform_from(cell_in{box}, points);
      points.sort_by(cells);
    }
  }
};

}  // namespace bench
