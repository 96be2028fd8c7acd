// Measures a standing wave that dies away.
#pragma once

#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <vector>

#include "physics.hpp"

namespace plasma {

/// The size of the sine with the box's wavelength, among values at the cells' centres.
inline double first_sine(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    sum += values[i] * std::sin(2 * pi * (static_cast<double>(i) + 0.5) / count);
  }
  return std::abs(2 * sum / count);
}

struct damping {
  double rate;
  double frequency;

  /// From the first and the last peak of a size that is given for each step. Peaks before `settled`
  /// are left out, since faster modes still die away there.
  static damping of(const std::vector<double>& sizes, double settled) {
    std::vector<double> times;
    std::vector<double> heights;
    for (auto i = static_cast<std::size_t>(settled / time_step); i + 1 < sizes.size(); ++i) {
      const double before = sizes[i] - sizes[i - 1];
      const double after = sizes[i + 1] - sizes[i];
      if (before > 0 && after <= 0) {  // The top of the parabola through three steps.
        const double shift = (before + after) / (2 * (before - after));
        times.push_back((static_cast<double>(i) + shift) * time_step);
        heights.push_back(sizes[i] + shift * (before + after) / 4);
      }
    }
    if (times.size() < 2) {
      throw std::runtime_error("the wave has too few peaks to measure");
    }
    const double span = times.back() - times.front();
    return {std::log(heights.front() / heights.back()) / span,
            pi * static_cast<double>(times.size() - 1) / span};
  }
};

}  // namespace plasma
