// Migration and halos between two ranks, beside the hand-written forms. It is a program of its own,
// for either back end.
#include <cstdint>
#include <cstdlib>
#include <lanewise/mpi.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "ranks/by_hand.hpp"
#include "support/elements.hpp"
#include "support/harness.hpp"

namespace bench {
namespace {

constexpr std::size_t row_count = 1 << 24;
constexpr std::size_t rounds = 7;

#if defined(LANEWISE_BACKEND_HOST)
constexpr bool is_on_host = true;
std::string platform() { return processor_name(); }
#else
constexpr bool is_on_host = false;
std::string platform() {
  cudaDeviceProp card{};
  lanewise::detail::check(cudaGetDeviceProperties(&card, 0), "bench", "cudaGetDeviceProperties");
  return card.name;
}
#endif

int own_rank = 0;
int other_rank = 1;

/// Of 53 bits, which a `double` holds exactly.
LANEWISE_HOST_DEVICE std::uint64_t scrambled(std::uint64_t number) {
  return random_bits(number) >> 11;
}

/// Every row of either rank has a number, which is its first element and decides the others.
template <class... Ts>
struct numbered_rows {
  std::size_t first;

  LANEWISE_HOST_DEVICE cuda::std::tuple<double, Ts...> operator()(std::size_t i) const {
    return {static_cast<double>(first + i), static_cast<Ts>(scrambled(first + i) * sizeof(Ts))...};
  }
};

/// What a row adds to a checksum, which is nothing unless the row is whole.
struct checksum {
  template <class... Ts>
  LANEWISE_HOST_DEVICE std::uint64_t operator()(double number, Ts... rest) const {
    const auto own = static_cast<std::size_t>(number);
    return numbered_rows<Ts...>{0}(own) == cuda::std::tuple(number, rest...) ? scrambled(own) : 0;
  }
};

/// The same rows of both ranks leave, so that the tables keep their size.
LANEWISE_HOST_DEVICE bool leaves(std::size_t row) { return scrambled(row) % 100 == 0; }

struct rank_of_row {
  int own;
  LANEWISE_HOST_DEVICE int operator()(std::size_t row) const { return leaves(row) ? 1 - own : own; }
};

/// Ascending, at random places.
struct border_row {
  std::size_t gap;
  LANEWISE_HOST_DEVICE int operator()(std::size_t i) const {
    return static_cast<int>(i * gap + scrambled(i) % gap);
  }
};

template <class View>
bool sums_on_both_to(const View& rows, std::uint64_t expected) {
  int is_right = rows.transform_reduce(std::uint64_t{0}, lanewise::plus{}, checksum{}) == expected;
  MPI_Allreduce(MPI_IN_PLACE, &is_right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  return is_right != 0;
}

/// The slower rank's time a call.
template <int Calls>
double time_on_both(const std::function<void()>& run) {
  run();
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = mean_time(run, Calls);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

/// On a GPU kernels may write pinned memory, or else memory that is then copied there.
template <class Peer, class Use>
std::vector<contender> by_hand(std::size_t capacity, Use use, const contender& ours, double goal) {
  std::vector<contender> forms;
  for (const bool has_twins : {false, true}) {
    if (!has_twins || !is_on_host) {
      const auto peer = std::make_shared<Peer>(other_rank, capacity, has_twins);
      forms.push_back({has_twins ? "copied" : "direct", [=] { use(*peer); }, ours.check, goal});
    }
  }
  return forms;
}

template <class... Ts>
trial migration_trial(bool keeps_order) {
  const auto table = std::make_shared<lanewise::soa<double, Ts...>>(row_count, lanewise::no_init);
  const auto ranks = std::make_shared<lanewise::device_array<int>>(row_count, lanewise::no_init);
  ranks->generate(rank_of_row{own_rank});
  std::size_t moved = 0;
  std::uint64_t of_staying = 0;
  std::uint64_t of_arriving = 0;
  for (std::size_t row = 0; row < row_count; ++row) {
    moved += leaves(row) ? 1 : 0;
    (leaves(row) ? of_arriving : of_staying) +=
        scrambled((leaves(row) ? other_rank : own_rank) * row_count + row);
  }

  const contender ours{
      "lanewise",
      [=] {
        keeps_order ? lanewise::mpi::migrate(*table, *ranks, MPI_COMM_WORLD)
                    : lanewise::mpi::migrate(*table, *ranks, MPI_COMM_WORLD, lanewise::any_order);
      },
      [=](const std::function<void()>& run) {
        table->generate(numbered_rows<Ts...>{own_rank * row_count});
        run();
        return sums_on_both_to(table->subspan(0, row_count - moved), of_staying) &&
               sums_on_both_to(table->subspan(row_count - moved, moved), of_arriving);
      }};
  using peer = hand_written<double, Ts...>;
  const auto use = [=](peer& form) { form.migrate(*table, *ranks); };
  return {2 * moved * (sizeof(double) + ... + sizeof(Ts)), ours,
          by_hand<peer>(moved, use, ours, keeps_order ? 1 : 1.3), rounds};
}

/// Of the particles' positions.
trial halo_trial(std::size_t count) {
  using table = lanewise::soa<double, double, double>;
  const auto source = std::make_shared<table>(row_count, lanewise::no_init);
  const auto ghosts = std::make_shared<table>(count);
  const auto indices = std::make_shared<lanewise::device_array<int>>(count);
  const border_row chosen{row_count / count};
  source->generate(numbered_rows<double, double>{own_rank * row_count});
  indices->generate(chosen);
  const auto plan = std::make_shared<lanewise::mpi::halo>(
      *indices, lanewise::device_array<int>(count, other_rank), MPI_COMM_WORLD);
  std::uint64_t expected = 0;
  for (std::size_t i = 0; i < count; ++i) {
    expected += scrambled(other_rank * row_count + chosen(i));
  }

  const contender ours{"lanewise", [=] { plan->gather(*source, *ghosts, lanewise::unchecked); },
                       [=](const std::function<void()>& run) {
                         ghosts->fill(0, 0, 0);
                         run();
                         return sums_on_both_to(*ghosts, expected);
                       }};
  using peer = hand_written<double, double, double>;
  const auto use = [=](peer& form) { form.gather(*source, *indices, *ghosts); };
  return {2 * count * 3 * sizeof(double), ours, by_hand<peer>(count, use, ours, 1), rounds};
}

void start_mpi() {
  lanewise::stream_ref().synchronize();  // A CUDA-aware MPI may need a context first.
  MPI_Init(nullptr, nullptr);
  std::atexit([] { MPI_Finalize(); });
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks != 2) {
    throw std::invalid_argument("this benchmark takes two ranks, as in scripts/bench --ranks");
  }
  other_rank = 1 - own_rank;
}

}  // namespace

void run_named(const std::string& /*name*/, const std::function<void()>& run) { run(); }

std::string add_cases() {
  start_mpi();
  const std::string family = is_on_host ? "host/ranks/" : "ranks/";
  for (const bool keeps_order : {true, false}) {
    add_case(family + (keeps_order ? "migrate/in_order" : "migrate/any_order"), time_on_both<3>,
             [=] {
               return migration_trial<double, double, double, double, double, std::int64_t, float,
                                      int, std::uint8_t>(keeps_order);
             });
  }
  for (std::size_t count = 1000; count <= 1000000; count *= 10) {
    add_case(family + "halo/" + std::to_string(count), time_on_both<10>,
             [=] { return halo_trial(count); });
  }
  return platform();
}

}  // namespace bench
