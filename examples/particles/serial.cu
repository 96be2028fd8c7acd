// The simulation in one process. Usage: particles_serial [STARS [CYCLES]]
#include "../print.hpp"
#include "run.hpp"

int main(int argc, char** argv) try {
  particles::run<particles::one_process>(argc, argv, 0, 1);
} catch (const std::exception& error) {
  return complain(error);
}
