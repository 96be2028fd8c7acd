// The few MPI calls that lanewise makes. All are collectives on host memory, so they need no
// CUDA-aware MPI and cannot match a program's own messages.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <lanewise/detail/mpi/reduce.hpp>
#include <stdexcept>
#include <string>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class mpi_communicator final : public communicator {
 public:
  mpi_communicator(const char* operation, MPI_Comm comm) : operation_(operation), comm_(comm) {
    int has_started = 0;
    int has_ended = 0;
    check(MPI_Initialized(&has_started));
    check(MPI_Finalized(&has_ended));
    require(has_started != 0 && has_ended == 0, "MPI is not running");
    require(comm != MPI_COMM_NULL, "the communicator is MPI_COMM_NULL");
    int joins_two_groups = 0;
    check(MPI_Comm_test_inter(comm, &joins_two_groups));
    require(joins_two_groups == 0, "an intercommunicator has no one order of ranks");
    check(MPI_Comm_rank(comm, &rank_));
    check(MPI_Comm_size(comm, &size_));
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void all_gather(const void* own, void* all, int bytes) const override {
    check(MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, comm_));
  }

  void all_add(std::int64_t* numbers, int count) const override {
    check(MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_INT64_T, MPI_SUM, comm_));
  }

  void broadcast(void* data, int bytes, int root) const override {
    check(MPI_Bcast(data, bytes, MPI_BYTE, root, comm_));
  }

  void exchange(const void* sent, void* received, const int* bytes,
                const int* offsets) const override {
    check(MPI_Alltoallv(sent, bytes, offsets, MPI_BYTE, received, bytes, offsets, MPI_BYTE, comm_));
  }

 private:
  [[nodiscard]] std::string message(const char* fault) const {
    return std::string("lanewise::") + operation_ + ": " + fault;
  }

  void require(bool holds, const char* fault) const {
    if (!holds) {
      throw std::invalid_argument(message(fault));
    }
  }

  /// A call returns an error only where the program has chosen `MPI_ERRORS_RETURN`.
  void check(int status) const {
    if (status != MPI_SUCCESS) {
      char text[MPI_MAX_ERROR_STRING + 1] = {};
      int length = 0;
      MPI_Error_string(status, text, &length);
      throw std::runtime_error(message(text));
    }
  }

  const char* operation_;
  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
};

/// As `add_across`. `types` are those that the ranks must agree on.
template <class... Ts>
void add_over_ranks(MPI_Comm comm, type_list<Ts...> types, list<exact_accumulator> totals,
                    callback<> add_own) {
  constexpr const char* operation = "mpi::exact_sum";
  add_across({operation, signature_of(types, totals.size()), mpi_communicator(operation, comm)},
             totals, add_own);
}

}  // namespace detail
LANEWISE_END_NAMESPACE
