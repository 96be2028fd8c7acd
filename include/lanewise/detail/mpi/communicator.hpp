// The few MPI calls that lanewise makes. Rows and their counts go on a duplicate that is kept with
// the program's communicator, so they cannot match its own messages.
#pragma once

#include <mpi.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <array>
#include <cstdint>
#include <lanewise/detail/backend/keep_loaded.hpp>
#include <lanewise/detail/mpi/reduce.hpp>
#include <memory>
#include <stdexcept>
#include <string>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

class mpi_communicator final : public communicator {
 public:
  /// Each shared library may have a duplicate of its own. `key` chooses another's.
  mpi_communicator(const char* operation, MPI_Comm comm, int key = MPI_KEYVAL_INVALID)
      : operation_(operation), comm_(comm), key_(key) {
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

  [[nodiscard]] const char* operation() const noexcept { return operation_; }
  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  [[nodiscard]] bool is_cuda_aware() const override {
// Before release 5, Open MPI answers for its build, even where the support is turned off.
#if defined(MPIX_CUDA_AWARE_SUPPORT) && OMPI_MAJOR_VERSION >= 5
    return MPIX_Query_cuda_support() != 0;
#elif defined(MPIX_GPU_SUPPORT_CUDA)  // MPICH's. In 3.4 its form of the call above aborts.
    int is_supported = 0;
    check(MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &is_supported));
    return is_supported != 0;
#else
    return false;
#endif
  }

  void all_gather(const void* own, void* all, int bytes) const override {
    check(MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, comm_));
  }

  void all_add(std::int64_t* numbers, int count) const override {
    check(MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_INT64_T, MPI_SUM, comm_));
  }

  void all_least(std::int64_t* numbers, int count) const override {
    check(MPI_Allreduce(MPI_IN_PLACE, numbers, count, MPI_INT64_T, MPI_MIN, comm_));
  }

  // On the program's communicator, MPICH 4.0 hangs if a lone rank is waiting for any message.
  void all_to_all(const std::uint64_t* sent, std::uint64_t* received) const override {
    check_as_program(MPI_Alltoall(sent, 1, MPI_UINT64_T, received, 1, MPI_UINT64_T, for_trade()));
  }

  void broadcast(void* data, int bytes, int root) const override {
    check(MPI_Bcast(data, bytes, MPI_BYTE, root, comm_));
  }

  void allow_trade() const override {
    if (duplicate() == nullptr) {
      auto own = std::make_unique<MPI_Comm>();
      check(MPI_Comm_dup(comm_, own.get()));
      check(MPI_Comm_set_errhandler(*own, MPI_ERRORS_RETURN));
      check(MPI_Comm_set_attr(comm_, key_of_duplicate(), own.release()));
    }
  }

  void trade(list<const parcel> sent, list<const parcel> received) const override {
    MPI_Comm own = for_trade();
    std::array<MPI_Request, 2 * max_parcels> requests{};
    requests.fill(MPI_REQUEST_NULL);
    MPI_Request* next = requests.data();
    int first_error = MPI_SUCCESS;
    const auto note = [&](int status) {
      first_error = first_error == MPI_SUCCESS ? status : first_error;
    };
    for (const parcel& each : received) {
      note(MPI_Irecv(each.data, each.bytes, MPI_BYTE, each.rank, 0, own, next++));
    }
    for (const parcel& each : sent) {
      note(MPI_Isend(each.data, each.bytes, MPI_BYTE, each.rank, 0, own, next++));
    }
    // After an error `MPI_Waitall` would leave requests pending, and not say what the error was.
    for (MPI_Request* request = requests.data(); request != next; ++request) {
      note(MPI_Wait(request, MPI_STATUS_IGNORE));
    }
    check_as_program(first_error);
  }

  /// The attribute that holds the duplicate.
  [[nodiscard]] int key_of_duplicate() const {
    return key_ != MPI_KEYVAL_INVALID ? key_ : own_key();
  }

 private:
  static int free_duplicate(MPI_Comm /*of*/, int /*key*/, void* value, void* /*state*/) {
    return MPI_Comm_free(std::unique_ptr<MPI_Comm>(static_cast<MPI_Comm*>(value)).get());
  }

  [[nodiscard]] int own_key() const {
    static const int key = [this] {
      keep_loaded(reinterpret_cast<const void*>(&free_duplicate));  // `MPI_Finalize` calls it.
      int made = MPI_KEYVAL_INVALID;
      check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_duplicate, &made, nullptr));
      return made;
    }();
    return key;
  }

  /// Null until `allow_trade`.
  [[nodiscard]] const MPI_Comm* duplicate() const {
    MPI_Comm* own = nullptr;
    int is_there = 0;
    check(MPI_Comm_get_attr(comm_, key_of_duplicate(), static_cast<void*>(&own), &is_there));
    return is_there != 0 ? own : nullptr;
  }

  [[nodiscard]] MPI_Comm for_trade() const {
    const MPI_Comm* const own = duplicate();
    require(own != nullptr, "the communicator is no longer the one that the halo was made on");
    return *own;
  }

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

  /// An error on the duplicate goes to the handler that the program's communicator has now.
  void check_as_program(int status) const {
    if (status != MPI_SUCCESS) {
      MPI_Comm_call_errhandler(comm_, status);
    }
    check(status);
  }

  const char* operation_;
  MPI_Comm comm_;
  int key_;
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
