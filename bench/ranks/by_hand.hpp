// What a careful program does without lanewise, on two ranks: Thrust, pinned buffers that it keeps,
// and `MPI_Isend`.
#pragma once

#include <mpi.h>
#include <thrust/copy.h>
#include <thrust/gather.h>
#include <thrust/remove.h>

#include <array>
#include <cstddef>
#include <lanewise/thrust.hpp>

#include "backend/scratch.hpp"
#include "support/pooled.hpp"

namespace bench {

/// Records in pinned memory and, if kernels are not to reach those directly, a twin on the device.
template <class Record>
class message_buffer {
 public:
  message_buffer(std::size_t capacity, bool has_twin)
      : pinned_({"bench", {}}, capacity * sizeof(Record)),
        twin_(has_twin ? capacity * sizeof(Record) : 0, lanewise::no_init) {}

  [[nodiscard]] void* for_mpi() const { return pinned_.data(); }

  Record* for_kernels() {
    return reinterpret_cast<Record*>(twin_.empty() ? pinned_.data() : twin_.data());
  }

  void copy_out(std::size_t count) { copy(for_mpi(), for_kernels(), count); }
  void copy_in(std::size_t count) { copy(for_kernels(), for_mpi(), count); }

 private:
  static void copy([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                   [[maybe_unused]] std::size_t count) {
#if !defined(LANEWISE_BACKEND_HOST)
    if (to != from) {
      lanewise::detail::check(cudaMemcpyAsync(to, from, count * sizeof(Record), cudaMemcpyDefault),
                              "bench", "cudaMemcpyAsync");
    }
#endif
  }

  lanewise::detail::block_lease pinned_;
  lanewise::device_array<std::byte> twin_;
};

struct is_rank {
  int rank;
  LANEWISE_HOST_DEVICE bool operator()(int other) const { return other == rank; }
};

template <class... Ts>
class hand_written {
 public:
  hand_written(int peer, std::size_t capacity, bool has_twins)
      : peer_(peer), sent_(capacity, has_twins), received_(capacity, has_twins) {}

  /// The removal runs while the messages are on their way.
  void migrate(lanewise::soa<Ts...>& table, lanewise::device_span<const int> ranks) {
    record* const first = sent_.for_kernels();
    const int leaving = thrust::copy_if(pooled(), table.cbegin(), table.cend(), ranks.begin(),
                                        first, is_rank{peer_}) -
                        first;
    sent_.copy_out(leaving);
    int arriving = 0;
    MPI_Sendrecv(&leaving, 1, MPI_INT, peer_, 0, &arriving, 1, MPI_INT, peer_, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    trade(leaving, arriving, [&] {
      thrust::remove_if(pooled(), table.begin(), table.end(), ranks.begin(), is_rank{peer_});
    });
    table.resize(table.size() - leaving + arriving, lanewise::no_init);
    unpack(arriving, table.end() - arriving);
  }

  /// Both ranks send as many.
  void gather(const lanewise::soa<Ts...>& source, lanewise::device_span<const int> indices,
              lanewise::soa<Ts...>& ghosts) {
    const auto count = static_cast<int>(indices.size());
    thrust::gather(pooled(), indices.begin(), indices.end(), source.begin(), sent_.for_kernels());
    sent_.copy_out(count);
    trade(count, count, [] {});
    unpack(count, ghosts.begin());
  }

 private:
  using record = thrust::tuple<Ts...>;
  static constexpr int record_bytes = sizeof(record);

  template <class Meanwhile>
  void trade(int sent, int received, Meanwhile meanwhile) {
    std::array<MPI_Request, 2> requests{};
    MPI_Irecv(received_.for_mpi(), received * record_bytes, MPI_BYTE, peer_, 0, MPI_COMM_WORLD,
              &requests[0]);
    lanewise::stream_ref().synchronize();
    MPI_Isend(sent_.for_mpi(), sent * record_bytes, MPI_BYTE, peer_, 0, MPI_COMM_WORLD,
              &requests[1]);
    meanwhile();
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  }

  template <class Rows>
  void unpack(int count, Rows rows) {
    received_.copy_in(count);
    thrust::copy_n(pooled(), received_.for_kernels(), count, rows);
    lanewise::stream_ref().synchronize();
  }

  int peer_;
  message_buffer<record> sent_;
  message_buffer<record> received_;
};

}  // namespace bench
