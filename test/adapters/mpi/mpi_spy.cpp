// It also starts and ends MPI for the tests.
#include "adapters/mpi/mpi_spy.hpp"

#include <mpi.h>

#include <algorithm>
#include <utility>

#include "support/checks.hpp"

namespace {

struct running_mpi {
  running_mpi() {
    lanewise::stream_ref().synchronize();  // A CUDA-aware MPI may need a context first.
    MPI_Init(nullptr, nullptr);
  }
  running_mpi(const running_mpi&) = delete;
  running_mpi& operator=(const running_mpi&) = delete;
  ~running_mpi() { MPI_Finalize(); }
};

support::mpi_traffic seen;

std::size_t bytes_in(int count, MPI_Datatype type) {
  int bytes = 0;
  PMPI_Type_size(type, &bytes);
  return static_cast<std::size_t>(count) * bytes;
}

std::size_t size_of(MPI_Comm comm) {
  int size = 0;
  PMPI_Comm_size(comm, &size);
  return size;
}

void note_collective(std::size_t bytes) {
  ++seen.collectives;
  seen.collective_bytes += bytes;
}

void note_message(const void* data, std::size_t bytes, int peer) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  ++seen.messages;
  ++seen.open_requests;
  seen.message_bytes += bytes;
  seen.peers.insert(peer);
  seen.messages_on_the_device += support::is_on_the_device(data) ? 1 : 0;
  seen.lowest = std::min(seen.lowest, address);
  seen.highest = std::max(seen.highest, address + bytes);
}

}  // namespace

BOOST_TEST_GLOBAL_FIXTURE(running_mpi);

support::mpi_traffic support::take_traffic() { return std::exchange(seen, {}); }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names.

int MPI_Allreduce(const void* own, void* all, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  note_collective(2 * bytes_in(count, type));
  return PMPI_Allreduce(own, all, count, type, op, comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  note_collective(bytes_in(count, type));
  return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Allgather(const void* own, int count, MPI_Datatype type, void* all, int each,
                  MPI_Datatype all_type, MPI_Comm comm) {
  note_collective(bytes_in(count, type) * (1 + size_of(comm)));
  return PMPI_Allgather(own, count, type, all, each, all_type, comm);
}

int MPI_Alltoall(const void* sent, int count, MPI_Datatype type, void* received, int each,
                 MPI_Datatype received_type, MPI_Comm comm) {
  note_collective(2 * bytes_in(count, type) * size_of(comm));
  return PMPI_Alltoall(sent, count, type, received, each, received_type, comm);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request* request) {
  note_message(data, bytes_in(count, type), peer);
  return PMPI_Isend(data, count, type, peer, tag, comm, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request* request) {
  note_message(data, bytes_in(count, type), peer);
  return PMPI_Irecv(data, count, type, peer, tag, comm, request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  --seen.open_requests;
  return PMPI_Wait(request, status);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
