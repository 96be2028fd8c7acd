// What goes through MPI, and how that grows with the number of ranks.
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "adapters/mpi/mpi_spy.hpp"
#include "adapters/mpi/world.hpp"

BOOST_FIXTURE_TEST_SUITE(traffic, support::world)

namespace mpi = lanewise::mpi;
using lanewise::device_array;
using support::mpi_traffic;

namespace {

constexpr const char* setting = "LANEWISE_CUDA_AWARE_MPI";

template <class Call>
mpi_traffic traffic_of(Call call) {
  support::take_traffic();
  call();
  return support::take_traffic();
}

/// Of 100 doubles, a rank has 10 for the next one and 20 for the one before.
struct ring {
  MPI_Comm comm;
  int rank;
  int size;
  device_array<double> rows{std::vector<double>(100, 1)};
  device_array<int> owners{std::vector<int>(100, rank)};

  ring(MPI_Comm of, int own, int count) : comm(of), rank(own), size(count) {
    owners.subspan(0, 10).fill((rank + 1) % size);
    owners.subspan(10, 20).fill((rank + size - 1) % size);
  }

  void migrate() { mpi::migrate(rows, owners, comm); }

  static void check(const mpi_traffic& seen, int agreements, int extra_calls = 0,
                    std::size_t extra_bytes = 0) {
    BOOST_TEST(seen.collectives == agreements + extra_calls);
    BOOST_TEST(seen.collective_bytes == 48 * agreements + extra_bytes);
  }

  void check_messages(const mpi_traffic& seen) const {
    BOOST_TEST(seen.messages == (size == 2 ? 2 : 4));
    BOOST_TEST(seen.message_bytes == 60 * sizeof(double));
    BOOST_TEST((seen.peers == std::set<int>{(rank + 1) % size, (rank + size - 1) % size}));
  }

  void check_all() {
    const mpi_traffic summed = traffic_of([&] { return mpi::exact_sum(rows, comm); });
    check(summed, 1, 1, 2 * 592);
    BOOST_TEST(summed.messages == 0);

    const mpi_traffic migrated = traffic_of([&] { migrate(); });
    check(migrated, 4, 1, 16 * size);
    check_messages(migrated);

    const mpi_traffic mirrored = traffic_of([&] { mpi::reverse_in_place(rows, comm); });
    check(mirrored, 2, 1, 8 + 8 * size);
    BOOST_TEST(
        (mirrored.peers == (2 * rank + 1 == size ? std::set<int>{} : std::set{size - 1 - rank})));

    const mpi::halo plan(device_array<int>(100), owners, comm);
    device_array<double> ghosts;
    for (const mpi_traffic& seen : {traffic_of([&] { plan.gather(rows, ghosts); }),
                                    traffic_of([&] { plan.add_back(ghosts, rows); })}) {
      check(seen, 2);
      check_messages(seen);
    }
    for (const mpi_traffic& seen :
         {traffic_of([&] { plan.gather(rows, ghosts, lanewise::unchecked); }),
          traffic_of([&] { plan.add_back(ghosts, rows, lanewise::unchecked); })}) {
      check(seen, 0);
      check_messages(seen);
    }
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_rank_pays_for_its_neighbours_alone) {
  for (int size = 2; size < 2 * ranks; size *= 2) {
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(comm, rank < size ? 0 : MPI_UNDEFINED, rank, &some);
    if (some != MPI_COMM_NULL) {
      ring(some, rank, std::min(size, ranks)).check_all();
      MPI_Comm_free(&some);
    }
  }
  BOOST_TEST(traffic_of([&] { ring(MPI_COMM_SELF, 0, 1).migrate(); }).messages == 0);
}

BOOST_AUTO_TEST_CASE(no_message_of_the_program_is_taken) {
  int message = -1;
  MPI_Request pending = MPI_REQUEST_NULL;
  MPI_Irecv(&message, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &pending);
  ring(comm, rank, ranks).migrate();
  MPI_Send(&rank, 1, MPI_INT, next_rank(), 0, comm);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  BOOST_TEST(message == previous_rank());
}

// Run it under a CUDA-aware MPI too, and with each setting.
BOOST_AUTO_TEST_CASE(device_memory_is_sent_only_if_mpi_or_the_user_says_so) {
  const char* const given = std::getenv(setting);
  const std::string before = given != nullptr ? given : "";
  const bool is_direct =
      before.empty() ? lanewise::detail::mpi_communicator("", comm).is_cuda_aware() : before == "1";
  ring rows(comm, rank, ranks);
  const bool has_device = support::is_on_the_device(rows.rows.data());
  const mpi_traffic seen = traffic_of([&] { rows.migrate(); });
  BOOST_TEST_MESSAGE(seen.messages_on_the_device << " of " << seen.messages << " on the device");
  BOOST_TEST(seen.messages_on_the_device == (is_direct && has_device ? seen.messages : 0));

  setenv(setting, "0", 1);
  BOOST_TEST(traffic_of([&] { rows.migrate(); }).messages_on_the_device == 0);
  setenv(setting, is_last() ? "yes" : "0", 1);
  BOOST_TEST(support::throws<std::invalid_argument>([&] { rows.migrate(); }, {setting, "'yes'"}));
  setenv(setting, before.c_str(), 1);
}

BOOST_AUTO_TEST_SUITE_END()
