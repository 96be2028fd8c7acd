// Space that is shared out among the ranks. `<lanewise/mpi.hpp>` includes this.
#pragma once

#include <cstddef>
#include <lanewise/cell_grid.hpp>
#include <lanewise/detail/containers/points.hpp>
#include <lanewise/detail/mpi/communicator.hpp>
#include <lanewise/detail/mpi/rows.hpp>
#include <lanewise/mpi/halo.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace mpi {

/// Gives each rank a block of a grid's cells. Making it and using it are collective, and wait. The
/// communicator must last as long as it is used.
///
/// Points are as for `ragged::neighbours_from`, and one that is not finite is a
/// `std::invalid_argument`.
template <class T, std::size_t Dimensions>
class domain {
 public:
  /// The blocks are as near to cubes as the number of ranks allows. Throws `std::invalid_argument`
  /// if the grid has too few cells to be cut into that many, or if the ranks' grids differ.
  domain(const cell_grid<T, Dimensions>& grid, MPI_Comm comm)
      : comm_(comm),
        blocks_(detail::split_grid<T>::of(name, detail::mpi_communicator(name, comm),
                                          detail::access::shape(grid))) {}

  /// `mpi::migrate` of each row to the owner of its point's cell, which returns the number of rows
  /// that stay. The points may be columns of the table, and `any_order` may follow.
  template <class Table, class Points, class... Tags>
  std::size_t migrate(Table&& table, const Points& points, Tags... /*tags*/) const {
    return detail::migrate_by<Tags...>(
        detail::mpi_communicator("mpi::domain::migrate", comm_), std::forward<Table>(table),
        [&](const detail::collective_call& together, const detail::migrants& rows) {
          return blocks_.migrate(together, rows, detail::coordinates_of<T, Dimensions>(points));
        });
  }

  /// The halo of the rows whose cells touch another rank's block, each once for each such rank and
  /// in their order. Throws `std::invalid_argument` for a point that is not this rank's.
  template <class Points>
  [[nodiscard]] mpi::halo halo(const Points& points) const {
    const detail::mpi_communicator ranks("mpi::domain::halo", comm_);
    return detail::access::make<mpi::halo>(
        comm_, ranks.key_of_duplicate(),
        blocks_.plan_halo({ranks.operation(), 0, ranks, "arguments"},
                          detail::coordinates_of<T, Dimensions>(points)));
  }

 private:
  static constexpr const char* name = "mpi::domain";

  MPI_Comm comm_;
  detail::split_grid<T> blocks_;
};

}  // namespace mpi
LANEWISE_END_NAMESPACE
