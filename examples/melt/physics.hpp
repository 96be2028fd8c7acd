// Lennard-Jones atoms of unit mass in a periodic cube, in reduced units.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <cuda/std/tuple>
#include <lanewise/lanewise.hpp>

namespace melt {

inline constexpr double density = 0.8442;
inline constexpr double first_temperature = 1.44;
inline constexpr double cutoff = 2.5;
inline constexpr double time_step = 0.005;

/// Lists reach so much further than the cutoff, and last so many steps. As in LAMMPS's benchmark,
/// nothing checks that no pair has come through that skin meanwhile.
inline constexpr double skin = 0.3;
inline constexpr std::size_t steps_between_lists = 20;

using vector3 = cuda::std::array<double, 3>;
using cube = lanewise::cell_grid<double, 3>;

LANEWISE_HOST_DEVICE inline double square(const vector3& v) {
  return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

LANEWISE_HOST_DEVICE inline vector3 scaled(const vector3& v, double factor) {
  return {v[0] * factor, v[1] * factor, v[2] * factor};
}

struct add {
  LANEWISE_HOST_DEVICE vector3 operator()(const vector3& a, const vector3& b) const {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
  }
};

/// A face-centred cubic lattice of `side`^3 cells.
struct lattice {
  int side;
  double spacing = std::cbrt(4 / density);

  [[nodiscard]] std::size_t atom_count() const { return std::size_t{4} * side * side * side; }
  [[nodiscard]] double length() const { return side * spacing; }

  [[nodiscard]] cube box() const {
    return {{0, 0, 0}, {length(), length(), length()}, cutoff + skin, {true, true, true}};
  }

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

/// The atoms from number `first` on, before they have their temperature.
struct new_atom {
  lattice crystal;
  std::size_t first;

  LANEWISE_HOST_DEVICE cuda::std::tuple<std::uint32_t, vector3, vector3> operator()(
      std::size_t i) const {
    const auto id = static_cast<std::uint32_t>(first + i);
    return {id, crystal(id), random_velocity{}(id)};
  }
};

/// Adds `shift` to a velocity, and then multiplies it by `scale`.
struct adjusted {
  vector3 shift{};
  double scale = 1;

  LANEWISE_HOST_DEVICE vector3 operator()(const vector3& velocity) const {
    return scaled(add{}(velocity, shift), scale);
  }
};

/// With no net momentum, three degrees of freedom are gone.
inline double temperature_of(double squared_speeds, double atom_count) {
  return squared_speeds / (3 * atom_count - 3);
}

/// Velocity Verlet, with the two half kicks between steps as one. So an atom's velocity is that of
/// half a step ago. At the start the two are the same, since the lattice has no forces.
struct leap {
  LANEWISE_HOST_DEVICE cuda::std::tuple<vector3, vector3> operator()(const vector3& position,
                                                                     const vector3& velocity,
                                                                     const vector3& force) const {
    const vector3 next = add{}(velocity, scaled(force, time_step));
    return {add{}(position, scaled(next, time_step)), next};
  }
};

struct squared_speed {
  LANEWISE_HOST_DEVICE double operator()(const vector3& velocity, const vector3& force) const {
    return square(add{}(velocity, scaled(force, time_step / 2)));
  }
};

/// Brings an atom that has left the cube back in on the other side.
struct wrapped {
  cube box;

  LANEWISE_HOST_DEVICE vector3 operator()(const vector3& position) const {
    return box.wrap(position);
  }
};

struct cell_of {
  cube box;

  LANEWISE_HOST_DEVICE std::uint32_t operator()(const vector3& position) const {
    return static_cast<std::uint32_t>(box.cell_of(position));
  }
};

/// The potential is cut, and not shifted.
LANEWISE_HOST_DEVICE inline double inverse_square_within_cutoff(const vector3& apart) {
  const double inverse = 1 / square(apart);
  return square(apart) < cutoff * cutoff ? inverse : 0;
}

/// The force on an atom from one of its neighbours.
struct pair_force {
  cube box;
  lanewise::device_span<const vector3> points;

  LANEWISE_HOST_DEVICE vector3 operator()(std::size_t atom, std::uint32_t other) const {
    const vector3 apart = box.separation(points[atom], points[other]);
    const double inverse = inverse_square_within_cutoff(apart);
    const double sixth = inverse * inverse * inverse;
    return scaled(apart, sixth * (48 * sixth - 24) * inverse);
  }
};

/// The atom's half of that pair's energy.
struct pair_energy {
  cube box;
  lanewise::device_span<const vector3> points;

  LANEWISE_HOST_DEVICE double operator()(std::size_t atom, std::uint32_t other) const {
    const double inverse =
        inverse_square_within_cutoff(box.separation(points[atom], points[other]));
    const double sixth = inverse * inverse * inverse;
    return 2 * sixth * (sixth - 1);
  }
};

}  // namespace melt
