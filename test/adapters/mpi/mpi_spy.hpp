// Watches the calls that lanewise makes, through MPI's profiling interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>

namespace support {

struct mpi_traffic {
  int collectives = 0;
  std::size_t collective_bytes = 0;  ///< What this rank hands in, and what it gets.
  int messages = 0;                  ///< Sent or received.
  int open_requests = 0;
  std::size_t message_bytes = 0;
  std::set<int> peers;
  int messages_on_the_device = 0;

  // What the messages' buffers span.
  std::uintptr_t lowest = UINTPTR_MAX;
  std::uintptr_t highest = 0;
};

/// All since the last call.
mpi_traffic take_traffic();

}  // namespace support
