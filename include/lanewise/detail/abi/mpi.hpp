// The compiled operations across processes. They reach the others through a `communicator`, so the
// compiled library needs no MPI, and a program may bring any.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/detail/abi/range.hpp>
#include <lanewise/detail/types/column_type.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <lanewise/detail/types/grid_shape.hpp>
#include <memory>
#include <optional>

LANEWISE_BEGIN_NAMESPACE

class exact_accumulator;

namespace detail {

struct population_ref;

/// One message, to or from `rank`.
struct parcel {
  std::byte* data;
  int bytes;
  int rank;
};

/// The most that one `trade` sends, and the most that it receives.
inline constexpr std::size_t max_parcels = 32;

class communicator {
 public:
  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Whether the MPI says that parcels may lie in device memory.
  [[nodiscard]] virtual bool is_cuda_aware() const = 0;

  // These are collective.

  /// Collects `bytes` from each rank, in the order of the ranks.
  virtual void all_gather(const void* own, void* all, int bytes) const = 0;
  virtual void all_add(std::int64_t* numbers, int count) const = 0;
  virtual void all_least(std::int64_t* numbers, int count) const = 0;
  virtual void broadcast(void* data, int bytes, int root) const = 0;

  /// Sends each rank one number, and receives one from each.
  virtual void all_to_all(const std::uint64_t* sent, std::uint64_t* received) const = 0;

  /// Must have been called once before any `trade` or `all_to_all`.
  virtual void allow_trade() const = 0;

  /// Starts all of these, out of reach of the program's own messages, and waits for them, even if
  /// it then throws. It involves only the ranks that it names.
  virtual void trade(list<const parcel> sent, list<const parcel> received) const = 0;

 protected:
  ~communicator() = default;
};

/// What the ranks of one call must agree on.
struct collective_call {
  const char* operation;
  std::uint64_t signature;
  const communicator& ranks;
  const char* signed_for = "types and operator";  ///< What the signature tells apart.
};

/// Runs each rank's own `work`. If it throws on any, or the ranks are not making the same call,
/// this throws on all. It costs a rank the same however many there are.
void work_together(const collective_call& together, callback<> work);

/// Calls `add_own`, and then replaces each of `totals` by its sum over all ranks.
void add_across(const collective_call& together, list<exact_accumulator> totals,
                callback<> add_own);

void reverse_across(const collective_call& together, list<target> columns);

/// A table whose rows are to move between ranks.
struct migrants {
  list<target> columns;  ///< An owner's.
  bool keeps_order;
  const population_ref*
      population;  ///< Null unless the columns are a population's, and cannot grow.
};

/// `ranks` lie at any pitch. Returns the number of rows that stay.
std::size_t migrate(const collective_call& together, const migrants& table, const positions& ranks);

/// The rank that stands for none. No slip gives it: it is not small, as -1 and `MPI_PROC_NULL` are,
/// nor what a NaN or a float out of range converts to.
inline constexpr std::int32_t dropped_rank = -1'234'567'891;

/// Its layout stays inside the library, since a program's flags may change that of a `std::vector`.
struct halo_plan;

struct halo_plan_deleter {
  void operator()(const halo_plan* plan) const noexcept;
};

struct planned_halo {
  std::unique_ptr<const halo_plan, halo_plan_deleter> plan;
  std::uint64_t number = 0;  ///< The same on all ranks.
  std::size_t ghost_count = 0;
};

/// `places` may be null.
planned_halo plan_halo(const collective_call& together, const positions& indices,
                       const positions& ranks, const positions* places);

/// A grid that is cut into a block for each rank. Ranks are numbered as cells are.
template <class T>
struct split_grid {
  grid_shape<T> grid;
  std::array<int, 3> parts;  ///< Along each axis.

  /// Throws `std::invalid_argument` if there is no such cut, or the ranks' grids differ.
  static split_grid of(const char* operation, const communicator& ranks, const grid_shape<T>& grid);

  // Points are a column for each axis, at any pitch.

  [[nodiscard]] std::size_t migrate(const collective_call& together, const migrants& table,
                                    list<const range> points) const;
  [[nodiscard]] planned_halo plan_halo(const collective_call& together,
                                       list<const range> points) const;
};

/// One use of a plan.
struct halo_call {
  const halo_plan* plan;  ///< Null if the halo was moved from.
  collective_call together;
  bool is_checked;
};

void gather_ghosts(const halo_call& use, list<const range> sources, list<target> ghosts);

enum class addition : unsigned char { none, integer, floating, fixed_point };

constexpr addition addition_for(scalar_kind kind) {
  if (kind == scalar_kind::signed_integer || kind == scalar_kind::unsigned_integer) {
    return addition::integer;
  }
  return kind == scalar_kind::floating ? addition::floating : addition::none;
}

/// One side of an `add_back`.
struct summand_types {
  list<const column_type> columns;
  std::optional<double> quantum;  ///< If it is a fixed-point grid.
  grid_copies copies = {};
};

void add_ghosts(const halo_call& use, list<const range> ghosts, list<target> targets,
                const summand_types& of_ghosts, const summand_types& of_targets);

}  // namespace detail
LANEWISE_END_NAMESPACE
