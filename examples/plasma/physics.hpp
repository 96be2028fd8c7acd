// Electrons and singly charged ions in one dimension, and the field of their charges.
//
// Time is in units of the inverse plasma frequency, length in Debye lengths, and speed in the
// electrons' thermal speed at the start.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <lanewise/lanewise.hpp>
#include <utility>

namespace plasma {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double time_step = 0.05;
inline constexpr double ion_mass = 1836;
inline constexpr double ionisation_energy = 2;

struct setup {
  std::size_t pair_count;  ///< Of an electron and an ion, at the start.
  std::size_t cell_count;
  double length;
  bool is_periodic;          ///< Otherwise the walls are grounded, and absorb what reaches them.
  double ripple;             ///< Of the electrons' density at the start, with the box's wavelength.
  double ionisation_chance;  ///< In a step, for an electron that has the energy.

  /// A weak wave with k = 0.5.
  static setup landau(std::size_t pair_count) { return {pair_count, 256, 4 * pi, true, 0.01, 0}; }

  /// A slab whose width grows with the particles, so that about as many die and are born in a step
  /// at any size.
  static setup discharge(std::size_t pair_count) {
    const std::size_t cells = pair_count / 256 + 1;
    return {pair_count, cells, 0.5 * static_cast<double>(cells),
            false,      0,     std::fmin(200.0 / static_cast<double>(pair_count), 0.01)};
  }

  /// An ionisation takes energy that nothing puts back, so the particles cannot grow by a quarter.
  [[nodiscard]] std::size_t capacity() const { return pair_count + pair_count / 4 + 8; }

  [[nodiscard]] LANEWISE_HOST_DEVICE double cells_per_length() const {
    return static_cast<double>(cell_count) / length;
  }
};

/// A row of a species: a position and a velocity.
struct particle {
  double x;
  double v;
};

/// The speed that this fraction of a unit Maxwellian lies below, by Newton's method.
LANEWISE_HOST_DEVICE inline double maxwellian_quantile(double fraction) {
  double v = 0;
  for (int turn = 0; turn < 30; ++turn) {
    v -= (std::erfc(-v / std::sqrt(2.0)) / 2 - fraction) * std::sqrt(2 * pi) * std::exp(v * v / 2);
  }
  return v;
}

/// A quiet start: the particles lie on a lattice in phase space, which has far less noise than
/// random places.
struct start {
  setup box;
  double mass;
  double ripple;

  LANEWISE_HOST_DEVICE particle operator()(std::size_t i) const {
    const double turn =
        static_cast<double>((i + 1) * 0x9e3779b97f4a7c15 >> 11) * 0x1p-53;  // Golden.
    return {
        (turn - ripple * std::sin(2 * pi * turn) / (2 * pi)) * box.length,
        maxwellian_quantile((static_cast<double>(i) + 0.5) / static_cast<double>(box.pair_count)) /
            std::sqrt(mass)};
  }
};

struct cell_of {
  double cells_per_length;
  std::size_t cell_count;

  explicit cell_of(const setup& box)
      : cells_per_length(box.cells_per_length()), cell_count(box.cell_count) {}

  LANEWISE_HOST_DEVICE unsigned operator()(double x, double /*v*/ = 0) const {
    const auto cell = static_cast<unsigned>(x * cells_per_length);
    return cell < cell_count ? cell : cell - 1;  // The far wall itself.
  }
};

/// Shares a particle's charge between the nodes at its cell's ends.
template <class Grid>
struct deposit {
  cell_of cell;
  Grid nodes;
  double charge;

  LANEWISE_HOST_DEVICE void operator()(double x, double /*v*/) const {
    const unsigned left = cell(x);
    const double share = x * cell.cells_per_length - left;
    nodes.add(left, charge * (1 - share));
    nodes.add(left + 1, charge * share);
  }
};

/// By Gauss's law, the field in a cell is the charge to its left, plus a constant. Both kinds of
/// box have no voltage across them, so the constant takes the mean away.
struct field {
  lanewise::device_span<const double> charge_to_left;  ///< In particles, for each cell.
  lanewise::device_span<const double> total;           ///< Of those.
  double per_cell;
  double per_particle;

  field(const setup& box, lanewise::device_span<const double> sums,
        lanewise::device_span<const double> sum_of_sums)
      : charge_to_left(std::move(sums)),
        total(std::move(sum_of_sums)),
        per_cell(1 / static_cast<double>(box.cell_count)),
        per_particle(box.length / static_cast<double>(box.pair_count)) {}

  LANEWISE_HOST_DEVICE double operator[](std::size_t cell) const {
    return (charge_to_left[cell] - total[0] * per_cell) * per_particle;
  }
};

/// A leapfrog step. Returns whether the particle is still in the box.
struct push {
  setup box;
  cell_of cell;
  field electric;
  double charge_over_mass;

  LANEWISE_HOST_DEVICE bool operator()(double& x, double& v) const {
    v += charge_over_mass * time_step * electric[cell(x)];
    x += time_step * v;
    if (box.is_periodic) {
      x -= box.length * std::floor(x / box.length);
    }
    return box.is_periodic || (x >= 0 && x < box.length);
  }
};

/// Whether an electron ionises an atom in this step, which then costs it the energy. Its luck comes
/// from its own bits, so it does not depend on the particles' order.
LANEWISE_HOST_DEVICE inline bool ionises(const setup& box, double x, double& v) {
  if (v * v / 2 < ionisation_energy) {
    return false;
  }
  std::uint64_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  bits *= 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xbf58476d1ce4e5b9;
  if (static_cast<double>(bits >> 11) * 0x1p-53 >= box.ionisation_chance) {
    return false;
  }
  v = std::copysign(std::sqrt(v * v - 2 * ionisation_energy), v);
  return true;
}

/// Counts an electron in its bin of kinetic energy. The last bin takes all that are faster.
template <class Grid>
struct count_energy {
  static constexpr int bin_count = 64;
  static constexpr double bin_width = 0.125;

  Grid bins;

  LANEWISE_HOST_DEVICE void operator()(double /*x*/, double v) const {
    bins.add(static_cast<int>(std::fmin(v * v / 2 / bin_width, bin_count - 1.0)), 1);
  }
};

}  // namespace plasma
