// Stars that orbit in the fixed field of a Plummer sphere, whose mass and core radius are 1.
//
// Each multiply-add is written as `fma`. A compiler may otherwise fuse it in one copy of a function
// and not in another, and a star's bits would depend on its place in the table.
#pragma once

#include <cmath>
#include <cstdint>
#include <lanewise/lanewise.hpp>

namespace particles {

struct vector3 {
  double x;
  double y;
  double z;
};

/// One row of the table, as a snapshot holds it.
struct star {
  vector3 position;
  vector3 velocity;
  float mass;
  std::uint32_t id;
};

/// `a + scale * b`
LANEWISE_HOST_DEVICE inline vector3 add_scaled(vector3 a, double scale, vector3 b) {
  return {std::fma(scale, b.x, a.x), std::fma(scale, b.y, a.y), std::fma(scale, b.z, a.z)};
}

LANEWISE_HOST_DEVICE inline double square(vector3 a) {
  return std::fma(a.x, a.x, std::fma(a.y, a.y, a.z * a.z));
}

/// How deep the field is at `position`.
LANEWISE_HOST_DEVICE inline double depth(vector3 position) {
  return 1 / std::sqrt(1 + square(position));
}

/// The star of that number, the same on whichever rank it starts.
LANEWISE_HOST_DEVICE inline star born(std::uint32_t id) {
  std::uint64_t bits = id;
  const auto next = [&] {  // From -1 to 1.
    bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + 1;
    return static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
  };
  next();
  return {{2 * next(), 2 * next(), 2 * next()},
          {next() / 4, next() / 4, next() / 4},
          static_cast<float>(2 + next()),
          id};
}

/// Drift, kick, drift.
struct leapfrog {
  double time_step;

  LANEWISE_HOST_DEVICE void operator()(vector3& position, vector3& velocity) const {
    const vector3 midway = add_scaled(position, time_step / 2, velocity);
    const double field = depth(midway);
    velocity = add_scaled(velocity, -time_step * field * field * field, midway);
    position = add_scaled(midway, time_step / 2, velocity);
  }
};

/// The two extremes that limit the time step. One pass finds both.
struct pace {
  double speed_squared = 0;
  double inverse_radius_squared = 0;  ///< Of the orbit that turns fastest, softened by the core.

  [[nodiscard]] double time_step() const {
    return 0.02 / std::sqrt(std::fmax(speed_squared, inverse_radius_squared));
  }
};

struct pace_of {
  LANEWISE_HOST_DEVICE pace operator()(const vector3& position, const vector3& velocity) const {
    return {square(velocity), 1 / (1 + square(position))};
  }
};

struct fastest {
  LANEWISE_HOST_DEVICE pace operator()(pace a, pace b) const {
    return {std::fmax(a.speed_squared, b.speed_squared),
            std::fmax(a.inverse_radius_squared, b.inverse_radius_squared)};
  }
};

struct energy_of {
  LANEWISE_HOST_DEVICE double operator()(const vector3& position, const vector3& velocity,
                                         float mass) const {
    return mass * std::fma(0.5, square(velocity), -depth(position));
  }
};

/// The cell of a 32 x 32 x 32 grid from -4 to 4. Stars outside count to the nearest one.
struct cell_of {
  LANEWISE_HOST_DEVICE std::uint16_t operator()(const vector3& position) const {
    const auto step = [](double x) {
      return static_cast<int>(std::fmin(std::fmax(std::fma(4.0, x, 16.0), 0.0), 31.0));
    };
    return static_cast<std::uint16_t>(step(position.z) << 10 | step(position.y) << 5 |
                                      step(position.x));
  }
};

}  // namespace particles
