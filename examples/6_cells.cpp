// Three ways to sum by cell. Unlike atomicAdd, each gives the same bits on every run.
#include <lanewise/lanewise.hpp>

#include "print.hpp"

int main() try {
  const lanewise::device_array<double> charges{0.5, 1.5, 4, -1, 0.25};
  const lanewise::device_array<int> cells{0, 0, 2, 2, 2};

  // The fastest, for particles that are sorted by cell: each cell is a segment.
  lanewise::device_array<int> starts;
  starts.offsets_from(lanewise::device_array<int>{2, 0, 3});
  lanewise::device_array<double> sums;
  sums.reduce_segments_from(charges, starts);
  print("by segments", sums.to_host());

  // In any order, if no value exceeds a bound. Your own kernels can add to this grid too.
  lanewise::fixed_point_array<double> grid(3, 8.0);
  grid.add_from(charges, cells);
  grid.copy_to(sums);
  print("by a fixed-point grid", sums.to_host());

  // In any order, with no bound. It adds to what the cells hold.
  sums.scatter_add_from(charges, cells);
  print("added once more", sums.to_host());
} catch (const std::exception& error) {
  return complain(error);
}
