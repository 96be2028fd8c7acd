// Errors of MPI's own.
#include <stdexcept>

#include "adapters/mpi/mpi_spy.hpp"
#include "adapters/mpi/world.hpp"

BOOST_FIXTURE_TEST_SUITE(own_errors, support::world)

using lanewise::device_array;

namespace {

int handled_class = MPI_SUCCESS;

// NOLINTNEXTLINE(modernize-avoid-variadic-functions, readability-non-const-parameter): MPI's form.
void note_error(MPI_Comm* /*comm*/, int* code, ...) { MPI_Error_class(*code, &handled_class); }

}  // namespace

// Rank 1 sends rows that are too long for rank 0, which `unchecked` lets through.
BOOST_AUTO_TEST_CASE(the_present_handler_gets_the_real_error_and_no_request_is_left) {
  MPI_Comm own = MPI_COMM_NULL;
  MPI_Comm_dup(comm, &own);
  const lanewise::mpi::halo to_first(device_array<int>(1000), device_array<int>(1000, 0), own);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(note_error, &handler);
  MPI_Comm_set_errhandler(own, handler);

  support::take_traffic();
  const auto gather = [&](auto element) {
    device_array<decltype(element)> ghosts;
    to_first.gather(device_array<decltype(element)>{element}, ghosts, lanewise::unchecked);
    return ghosts;
  };
  if (rank == 0 && ranks > 1) {
    BOOST_TEST(
        support::throws<std::runtime_error>([&] { return gather(0); }, {"halo::gather", "runcat"}));
    BOOST_TEST(handled_class == MPI_ERR_TRUNCATE);
  } else {
    rank == 1 ? void(gather(1.0)) : void(gather(1));
  }
  BOOST_TEST(support::take_traffic().open_requests == 0);
  lanewise::trim_memory();
  BOOST_TEST(gather(2).reduce() == (rank == 0 ? 2000 * ranks : 0));

  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&own);
}

BOOST_AUTO_TEST_SUITE_END()
