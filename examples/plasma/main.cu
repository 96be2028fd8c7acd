// Usage: lanewise_plasma [discharge|landau [PARTICLES [STEPS [graph|plain]]]]
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "../arguments.hpp"
#include "../print.hpp"
#include "damping.hpp"
#include "simulation.hpp"

namespace {

using namespace plasma;

void run_discharge(simulation& slab, std::size_t steps) {
  constexpr std::size_t steps_per_report = 100;
  for (std::size_t done = 0; done < steps;) {
    const std::size_t more = std::min(steps_per_report, steps - done);
    slab.advance(static_cast<int>(more));
    done += more;
    std::printf("step %5zu  electrons %zu  ions %zu  charge by the left wall %a\n", done,
                slab.electron_count(), slab.ion_count(), slab.charge_to_left().front());
  }
  std::printf("electrons by energy:");
  for (const double count : slab.energy_histogram()) {
    std::printf(" %.0f", count);
  }
  std::printf("\n");
}

void run_landau(simulation& wave, std::size_t steps) {
  std::vector<double> sizes;
  for (std::size_t i = 0; i < steps; ++i) {
    wave.advance(1);
    sizes.push_back(first_sine(wave.charge_to_left()));
  }
  const damping found = damping::of(sizes, 4);
  std::printf("damping rate %.4f (theory 0.1533)  frequency %.4f (theory 1.4156)  last size %a\n",
              found.rate, found.frequency, sizes.back());
}

/// Whether `text` is `second`. Throws unless it is that or `first`.
bool is_second(const std::string& text, const std::string& first, const std::string& second) {
  if (text != first && text != second) {
    throw std::invalid_argument("expected '" + first + "' or '" + second + "', not '" + text + "'");
  }
  return text == second;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 5) {
    throw std::invalid_argument(
        "the arguments are [discharge|landau [PARTICLES [STEPS [graph|plain]]]]");
  }
  const bool is_landau = argc > 1 && is_second(argv[1], "discharge", "landau");
  const std::size_t pairs =
      ((argc > 2 ? parse_count("the number of particles", argv[2]) : 1'000'000) + 1) / 2;
  const std::size_t steps = argc > 3 ? parse_count("the number of steps", argv[3]) : 300;
  const bool is_plain = argc > 4 && is_second(argv[4], "graph", "plain");

  simulation run(is_landau ? setup::landau(pairs) : setup::discharge(pairs), !is_plain);
  is_landau ? run_landau(run, steps) : run_discharge(run, steps);
} catch (const std::exception& error) {
  return complain(error);
}
