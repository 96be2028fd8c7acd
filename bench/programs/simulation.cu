// The particle simulation of examples/, beside the same one in plain Thrust.
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/gather.h>
#include <thrust/mr/disjoint_pool.h>
#include <thrust/mr/new.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/zip_function.h>

#include <memory>

#include "particles/simulation.hpp"
#include "support/gpu.hpp"

namespace bench {
namespace {

using namespace particles;
using our_simulation = simulation<one_process>;

struct default_policy {
  auto operator()() const { return thrust::device; }
};

/// `par_nosync`, with temporaries that are kept for the next call.
class tuned_policy {
 public:
  auto operator()() { return thrust::cuda::par_nosync(&pool_); }

 private:
  thrust::mr::disjoint_unsynchronized_pool_resource<thrust::device_memory_resource,
                                                    thrust::mr::new_delete_resource>
      pool_;
};

struct columns {
  thrust::device_vector<vector3> positions;
  thrust::device_vector<vector3> velocities;
  thrust::device_vector<float> masses;
  thrust::device_vector<std::uint32_t> ids;

  explicit columns(std::size_t count)
      : positions(count), velocities(count), masses(count), ids(count) {}

  template <class... Vectors>
  static auto zip(Vectors&... vectors) {
    return thrust::make_zip_iterator(vectors.data().get()...);
  }

  auto motion() { return zip(positions, velocities); }
  auto rows() { return zip(positions, velocities, masses, ids); }
};

struct to_row {
  __device__ auto operator()(const star& whole) const {
    return thrust::make_tuple(whole.position, whole.velocity, whole.mass, whole.id);
  }
};

struct to_star {
  __device__ star operator()(vector3 position, vector3 velocity, float mass,
                             std::uint32_t id) const {
    return {position, velocity, mass, id};
  }
};

/// Its energy is an ordinary sum, since Thrust has no exact one.
template <class Policy>
class thrust_simulation {
 public:
  thrust_simulation(std::uint32_t first_id, std::size_t count)
      : count_(count),
        stars_(count),
        sorted_(count),
        snapshot_(count),
        cells_(count),
        order_(count) {
    thrust::tabulate(policy_(), snapshot_.begin(), snapshot_.end(), born_after{first_id});
    thrust::transform(policy_(), snapshot_.begin(), snapshot_.end(), stars_.rows(), to_row{});
  }

  void run_cycle() {
    for (int i = 0; i < steps_per_cycle; ++i) {
      const double time_step = fold(stars_.motion(), pace_of{}, pace{}, fastest{}).time_step();
      thrust::for_each_n(policy_(), stars_.motion(), count_,
                         thrust::make_zip_function(leapfrog{time_step}));
      energy_ = fold(columns::zip(stars_.positions, stars_.velocities, stars_.masses), energy_of{},
                     0.0, cuda::std::plus<>{});
    }
    thrust::transform(policy_(), stars_.positions.begin(), stars_.positions.end(), cells_.begin(),
                      cell_of{});
    thrust::sequence(policy_(), order_.begin(), order_.end());
    thrust::stable_sort_by_key(policy_(), cells_.begin(), cells_.end(), order_.begin());
    thrust::gather(policy_(), order_.begin(), order_.end(), stars_.rows(), sorted_.rows());
    std::swap(stars_, sorted_);
    thrust::transform(policy_(), stars_.rows(), stars_.rows() + count_, snapshot_.begin(),
                      thrust::make_zip_function(to_star{}));
  }

  [[nodiscard]] double energy() const { return energy_; }
  [[nodiscard]] auto snapshot() const { return lanewise::device_span<const star>(snapshot_); }

 private:
  template <class Rows, class Function, class Total, class Op>
  Total fold(Rows rows, Function function, Total init, Op op) {
    return thrust::transform_reduce(policy_(), rows, rows + count_,
                                    thrust::make_zip_function(function), init, op);
  }

  Policy policy_;
  std::size_t count_;
  columns stars_;
  columns sorted_;
  thrust::device_vector<star> snapshot_;
  thrust::device_vector<std::uint16_t> cells_;
  thrust::device_vector<std::uint32_t> order_;
  double energy_ = 0;
};

struct same_star {
  __device__ bool operator()(const star& a, const star& b) const {
    return a.id == b.id && a.mass == b.mass &&
           square(add_scaled(a.position, -1, b.position)) == 0 &&
           square(add_scaled(a.velocity, -1, b.velocity)) == 0;
  }
};

/// After one cycle it must have the very stars that Thrust's default form has, and their energy.
template <class Simulation>
contender entrant(const char* name, std::size_t count, double goal) {
  const auto own = std::make_shared<Simulation>(0, count);
  const checker check = [=](const std::function<void()>& run) {
    thrust_simulation<default_policy> reference(0, count);
    reference.run_cycle();
    run();
    return std::abs(own->energy() / reference.energy() - 1) < 1e-12 &&
           thrust::equal(own->snapshot().begin(), own->snapshot().end(),
                         reference.snapshot().begin(), same_star{});
  };
  return {name, [=] { own->run_cycle(); }, check, goal};
}

/// A step's share of a whole cycle, with its sort and snapshot.
double time_per_step(const std::function<void()>& run) {
  require(cudaDeviceSynchronize());
  return wall_time([&] {
           run();
           require(cudaDeviceSynchronize());
         }) /
         steps_per_cycle;
}

}  // namespace

void add_simulation_rows() {
  for (std::size_t count = 10'000; count <= 10'000'000; count *= 10) {
    add_row("simulation/" + std::to_string(count), time_per_step, [=] {
      const double goal = count == 100'000 ? 1.3 : 1;
      // A step reads a star's motion three times and its mass once, and writes its motion.
      return trial{count * (4 * 2 * sizeof(vector3) + sizeof(float)),
                   entrant<our_simulation>("lanewise", count, 0),
                   {entrant<thrust_simulation<default_policy>>("thrust", count, goal),
                    entrant<thrust_simulation<tuned_policy>>("thrust-tuned", count, goal)}};
    });
  }
}

}  // namespace bench
