// Random lengths for segments and lists.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/gpu.hpp"

namespace bench {

enum class spread : unsigned char { equal, uniform, heavy_tailed, mostly_empty, one_huge };

struct length_of {
  spread kind;
  double mean;
  std::size_t size;

  __device__ std::uint64_t operator()(std::size_t segment) const {
    const double chance = static_cast<double>((random_bits(segment) >> 11) + 1) * 0x1p-53;
    switch (kind) {
      case spread::equal:
        return llrint(mean);
      case spread::heavy_tailed:  // Pareto's, with an index of 1.5.
        return llrint(mean / 3 * pow(chance, -2.0 / 3));
      case spread::mostly_empty:
        return chance < 0.1 ? llrint(200 * mean * chance) : 0;
      case spread::one_huge:
        return segment == 7 ? size / 2 : llrint(mean * chance);
      default:
        return llrint(2 * mean * chance);
    }
  }
};

}  // namespace bench
