// The simulation's command line and output.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>

#include "../arguments.hpp"
#include "simulation.hpp"

namespace particles {

/// Runs this rank's share of the stars. Rank 0 prints each cycle's energy, to the last bit.
template <class World>
void run(int argc, char** argv, std::size_t rank, std::size_t ranks) {
  const std::size_t count = argc > 1 ? parse_count("the number of stars", argv[1]) : 100'000;
  const std::size_t cycles = argc > 2 ? parse_count("the number of cycles", argv[2]) : 5;
  if (argc > 3 || count > UINT32_MAX) {
    throw std::invalid_argument("the arguments are [STARS [CYCLES]], with under 2^32 stars");
  }
  const std::size_t first = count * rank / ranks;
  simulation<World> world(static_cast<std::uint32_t>(first), count * (rank + 1) / ranks - first);

  const double first_energy = world.energy();
  for (std::size_t cycle = 1; cycle <= cycles; ++cycle) {
    world.run_cycle();
    const double drift = world.energy() / first_energy - 1;
    if (rank == 0) {
      std::printf("step %4zu  time %.4f  energy %a  drift %+.1e\n", cycle * steps_per_cycle,
                  world.time(), world.energy(), drift);
    }
    if (!(std::abs(drift) < 1e-3)) {
      throw std::runtime_error("the energy has drifted by more than 0.1%");
    }
  }
}

}  // namespace particles
