// Calls across ranks wait, so a graph cannot hold them.
#include "adapters/mpi/world.hpp"

BOOST_FIXTURE_TEST_SUITE(capture, support::world)

namespace mpi = lanewise::mpi;

BOOST_AUTO_TEST_CASE(on_one_rank_is_refused_on_all) {
  const support::stream stream;
  lanewise::device_array<double> rows(2, 1.0, stream.get());
  lanewise::device_array<double> ghosts(2, 5.0, stream.get());
  const lanewise::device_array<int> zeros(2, 0, stream.get());
  const lanewise::device_array<int> owners(2, next_rank(), stream.get());
  const mpi::halo plan(zeros, owners, comm);
  const mpi::domain domain(lanewise::cell_grid<double, 1>({0}, {64}, 1), comm);

  if (is_last()) {
    BOOST_TEST(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal) == cudaSuccess);
  }
  const auto is_refused = [](auto call) {
    return support::throws<lanewise::cuda_error>(call, {"during graph capture"});
  };
  BOOST_TEST(is_refused([&] { return mpi::migrate(rows, owners, comm); }));
  BOOST_TEST(is_refused([&] { return mpi::halo(zeros, owners, comm); }));
  BOOST_TEST(is_refused([&] { return domain.migrate(rows, rows); }));
  BOOST_TEST(is_refused([&] { return domain.halo(rows.subspan(0, 0)); }));
  BOOST_TEST(is_refused([&] { plan.gather(rows, ghosts); }));
  BOOST_TEST(is_refused([&] { plan.add_back(ghosts, rows); }));
  BOOST_TEST(is_refused([&] { return mpi::exact_sum(rows, comm); }));
  BOOST_TEST(is_refused([&] { return mpi::minmax(rows, comm); }));
  BOOST_TEST(is_refused([&] { mpi::reverse_in_place(rows, comm); }));
  if (is_last()) {
    cudaGraph_t captured = nullptr;
    BOOST_TEST(cudaStreamEndCapture(stream.get(), &captured) == cudaSuccess);
    cudaGraphDestroy(captured);
  }
  BOOST_TEST((support::holds(rows, {1, 1}) && support::holds(ghosts, {5, 5})));
}

BOOST_AUTO_TEST_SUITE_END()
