// Lennard-Jones atoms of unit mass in a periodic cube, in reduced units.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <lanewise/lanewise.hpp>

namespace melt {

inline constexpr double density = 0.8442;
inline constexpr double first_temperature = 1.44;
inline constexpr double cutoff = 2.5;
inline constexpr double time_step = 0.005;

using vector3 = cuda::std::array<double, 3>;

LANEWISE_HOST_DEVICE inline double square(const vector3& v) {
  return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

LANEWISE_HOST_DEVICE inline void add(vector3& sum, const vector3& v, double factor) {
  for (int axis = 0; axis < 3; ++axis) {
    sum[axis] += factor * v[axis];
  }
}

/// A face-centred cubic lattice of `side`^3 cells.
struct lattice {
  int side;
  double spacing = std::cbrt(4 / density);

  [[nodiscard]] std::size_t atom_count() const { return std::size_t{4} * side * side * side; }
  [[nodiscard]] double length() const { return side * spacing; }

  /// A cell's first atom is on its corner, and the others are on three faces.
  LANEWISE_HOST_DEVICE vector3 operator()(std::uint32_t id) const {
    vector3 position{};
    std::uint32_t cell = id / 4;
    for (std::uint32_t axis = 0; axis < 3; ++axis, cell /= side) {
      position[axis] = (cell % side + (id % 4 == 0 || id % 4 == axis + 1 ? 0 : 0.5)) * spacing;
    }
    return position;
  }
};

/// Uniform, and from the atom's number alone.
struct random_velocity {
  LANEWISE_HOST_DEVICE vector3 operator()(std::uint32_t id) const {
    vector3 velocity{};
    for (int axis = 0; axis < 3; ++axis) {
      std::uint64_t bits = (std::uint64_t{id} * 3 + axis + 1) * 0x9e3779b97f4a7c15;
      bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
      bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
      velocity[axis] = static_cast<double>(bits >> 11) * 0x1p-53 - 0.5;
    }
    return velocity;
  }
};

/// Takes `mean` from each velocity, and then multiplies it by `scale`.
struct adjust {
  vector3 mean;
  double scale;

  LANEWISE_HOST_DEVICE void operator()(vector3& velocity) const {
    for (int axis = 0; axis < 3; ++axis) {
      velocity[axis] = (velocity[axis] - mean[axis]) * scale;
    }
  }
};

struct squared {
  LANEWISE_HOST_DEVICE double operator()(const vector3& v) const { return square(v); }
};

/// With no net momentum, three degrees of freedom are gone.
inline double temperature_of(double squared_speeds, double atom_count) {
  return squared_speeds / (3 * atom_count - 3);
}

/// Moves a position by a velocity, or a velocity by a force.
struct advance {
  double time;

  LANEWISE_HOST_DEVICE void operator()(vector3& value, const vector3& rate) const {
    add(value, rate, time);
  }
};

/// Brings an atom that has left the cube back in on the other side.
struct wrap {
  double length;

  LANEWISE_HOST_DEVICE void operator()(vector3& position) const {
    for (double& x : position) {
      x += x < 0 ? length : x >= length ? -length : 0;
    }
  }
};

/// The force on one atom, and its half of its pairs' energy. The potential is cut, and not shifted.
struct pair_sums {
  vector3 position;
  double length;
  vector3 force{};
  double energy = 0;

  /// The atom itself adds nothing.
  LANEWISE_HOST_DEVICE void take_in(const vector3& other) {
    vector3 apart = position;
    add(apart, other, -1);
    for (double& x : apart) {  // To the nearest image.
      x += x < -length / 2 ? length : x > length / 2 ? -length : 0;
    }
    if (const double r2 = square(apart); r2 > 0 && r2 < cutoff * cutoff) {
      const double inverse = 1 / r2;
      const double sixth = inverse * inverse * inverse;
      add(force, apart, 48 * sixth * (sixth - 0.5) * inverse);
      energy += 2 * sixth * (sixth - 1);
    }
  }
};

}  // namespace melt
