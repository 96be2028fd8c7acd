// Cases of one job at many sizes. Each is named for the job, and then for the size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "support/harness.hpp"

namespace bench {

/// 1 GiB alone, or from 2^10 elements to 4 GiB.
enum class sizes : unsigned char { one, all };

constexpr sizes all_sizes_if(bool is_swept) { return is_swept ? sizes::all : sizes::one; }

struct family {
  std::string name;
  std::size_t row_bytes;  ///< What a size in bytes counts for each element or row.
  sizes reach;
  bool waits = false;  ///< The job returns a result to the host.
  std::size_t most_rows = SIZE_MAX;
};

/// `make` gets the number of rows. Away from 1 GiB, the only goal is to match each peer.
void add_sizes(const family& jobs, const std::function<trial(std::size_t size)>& make);

}  // namespace bench
