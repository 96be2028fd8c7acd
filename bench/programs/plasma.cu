// A step of the plasma of examples/, with its share of the sorts and histograms. The same physics
// runs on tables, by calls that wait, and on Thrust.
#include <thrust/copy.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include <cub/device/device_histogram.cuh>
#include <memory>
#include <utility>

#include "plasma/simulation.hpp"
#include "support/pooled.hpp"
#include "support/sums.hpp"

namespace bench {
namespace {

using namespace plasma;

constexpr int plasma_steps = 100;

using particle_table = lanewise::soa_pair<double>;

particle_table started(const setup& box, double mass) {
  particle_table rows;
  rows.reserve(box.capacity());
  rows.generate(box.pair_count, start{box, mass, 0});
  return rows;
}

struct flag_ion {
  push forward;

  __device__ void operator()(double& x, double& v, bool& is_lost) const {
    is_lost = !forward(x, v);
  }
};

struct flag_electron {
  push forward;

  __device__ void operator()(double& x, double& v, bool& is_lost, bool& is_parent) const {
    is_lost = !forward(x, v);
    is_parent = !is_lost && ionises(forward.box, x, v);
  }
};

/// The fastest way on tables: flags from the push, `any_order`, and sorts into a second table.
class waiting_plasma {
 public:
  explicit waiting_plasma(const setup& box) : box_(box) { restart(); }

  void restart() {
    electrons_ = started(box_, 1);
    ions_ = started(box_, ion_mass);
    sorted_.reserve(box_.capacity());
    energies_.zero();
  }

  void advance(int steps) {
    for (int i = 0; i < steps; ++i) {
      if (i % steps_per_sort == 0) {
        sort(electrons_);
        sort(ions_);
        std::as_const(electrons_).for_each(count_energy<grid>{energies_.view()});
      }
      step();
    }
  }

  [[nodiscard]] std::size_t electron_count() const { return electrons_.size(); }
  [[nodiscard]] std::size_t ion_count() const { return ions_.size(); }
  [[nodiscard]] std::vector<double> charge_to_left() const { return solver_.charge_to_left(); }

 private:
  void step() {
    const field electric = solver_.solve(electrons_, ions_);
    auto flags = flags_.subspan(0, electrons_.size());
    lanewise::soa_span(electrons_.first(), electrons_.second(), flags.first(), flags.second())
        .for_each(flag_electron{{box_, cell_of(box_), electric, -1}});
    const std::size_t born = places_.select_from(electrons_.first(), flags.second());
    electrons_.remove_if(flags.first(), lanewise::any_order);
    const lanewise::soa_span at_rest(places_.view(), zeros_.subspan(0, born));
    electrons_.append(at_rest);
    ions_.append(at_rest);

    flags = flags_.subspan(0, ions_.size());
    lanewise::soa_span(ions_.first(), ions_.second(), flags.first())
        .for_each(flag_ion{{box_, cell_of(box_), electric, 1 / ion_mass}});
    ions_.remove_if(flags.first(), lanewise::any_order);
  }

  void sort(particle_table& rows) {
    cells_.transform_from(cell_of(box_), rows.first());
    sorted_.sort_from(rows, cells_, box_.cell_count, starts_, lanewise::unchecked);
    rows.swap(sorted_);
  }

  setup box_;
  particle_table electrons_;
  particle_table ions_;
  particle_table sorted_;
  lanewise::soa_pair<bool> flags_{box_.capacity()};
  lanewise::device_array<double> places_;
  lanewise::device_array<double> zeros_ = lanewise::device_array<double>(box_.capacity());
  lanewise::device_array<unsigned> cells_;
  lanewise::device_array<std::int64_t> starts_;
  field_solver solver_{box_, {}};
  lanewise::fixed_point_array<double> energies_{count_energy<grid>::bin_count, 1};
};

struct atomic_nodes {
  double* nodes;

  __device__ void add(std::size_t node, double charge) const { atomicAdd(nodes + node, charge); }
};

struct kinetic_energy {
  __device__ double operator()(double v) const { return v * v / 2; }
};

/// `par_nosync` with pooled temporaries, `atomicAdd`, and CUB for what stays on the device. Its
/// bits change from run to run. lanewise's containers only hold its memory.
class thrust_plasma {
 public:
  explicit thrust_plasma(const setup& box) : box_(box) { restart(); }

  void restart() {
    electrons_ = {started(box_, 1), box_.pair_count};
    ions_ = {started(box_, ion_mass), box_.pair_count};
  }

  void advance(int steps) {
    for (int i = 0; i < steps; ++i) {
      if (i % steps_per_sort == 0) {
        sort(electrons_);
        sort(ions_);
        count_energies_();
      }
      step();
    }
  }

  [[nodiscard]] std::size_t electron_count() const { return electrons_.size; }
  [[nodiscard]] std::size_t ion_count() const { return ions_.size; }

 private:
  struct kind {
    particle_table room;
    std::size_t size = 0;

    [[nodiscard]] double* x() { return room.first().data(); }
    [[nodiscard]] double* v() { return room.second().data(); }

    template <class... Flags>
    [[nodiscard]] auto rows(Flags... flags) {
      return thrust::make_zip_iterator(x(), v(), flags...);
    }
  };

  void step() {
    double* const nodes = nodes_.data();
    require(cudaMemsetAsync(nodes, 0, nodes_.size() * sizeof *nodes));
    visit(electrons_, deposit<atomic_nodes>{cell_of(box_), {nodes}, -1});
    visit(ions_, deposit<atomic_nodes>{cell_of(box_), {nodes}, 1});
    thrust::inclusive_scan(pooled(), nodes, nodes + box_.cell_count, nodes);
    add_up_();
    const field electric(box_, nodes_, total_);

    const auto [lost, parents] = flags_.data();
    visit(electrons_, flag_electron{{box_, cell_of(box_), electric, -1}}, lost, parents);
    double* const places = ions_.x() + ions_.size;
    const auto born = thrust::copy_if(pooled(), electrons_.x(), electrons_.x() + electrons_.size,
                                      parents, places, cuda::std::identity{}) -
                      places;
    remove(electrons_, lost);
    const auto at_rest = thrust::make_zip_iterator(places, zeros_.data());
    for (kind* const each : {&electrons_, &ions_}) {
      thrust::copy_n(pooled(), at_rest, born, each->rows() + each->size);
      each->size += born;
    }
    visit(ions_, flag_ion{{box_, cell_of(box_), electric, 1 / ion_mass}}, lost);
    remove(ions_, lost);
  }

  template <class Function, class... Flags>
  static void visit(kind& particles, Function function, Flags... flags) {
    thrust::for_each_n(pooled(), particles.rows(flags...), particles.size,
                       thrust::make_zip_function(function));
  }

  static void remove(kind& particles, const bool* lost) {
    const auto first = particles.rows();
    particles.size =
        thrust::remove_if(pooled(), first, first + particles.size, lost, cuda::std::identity{}) -
        first;
  }

  void sort(kind& particles) {
    const auto [cells, order] = keys_.data();
    thrust::transform(pooled(), particles.x(), particles.x() + particles.size, cells,
                      cell_of(box_));
    thrust::sequence(pooled(), order, order + particles.size);
    thrust::stable_sort_by_key(pooled(), cells, cells + particles.size, order);
    thrust::gather(pooled(), order, order + particles.size, particles.rows(), sorted_.rows());
    particles.room.swap(sorted_.room);
  }

  setup box_;
  kind electrons_{particle_table(box_.capacity()), box_.capacity()};
  kind ions_;
  kind sorted_{particle_table(box_.capacity())};
  lanewise::soa_pair<bool> flags_{box_.capacity()};
  lanewise::soa_pair<unsigned> keys_{box_.capacity()};
  lanewise::device_array<double> zeros_ = lanewise::device_array<double>(box_.capacity());
  lanewise::device_array<double> nodes_ = lanewise::device_array<double>(box_.cell_count + 1);
  lanewise::device_array<double> total_ = lanewise::device_array<double>(1);
  lanewise::device_array<int> energies_ = lanewise::device_array<int>(64);

  std::function<void()> add_up_ = with_scratch([this](void* scratch, std::size_t& bytes) {
    require(cub::DeviceReduce::Sum(scratch, bytes, nodes_.data(), total_.data(),
                                   static_cast<int>(box_.cell_count)));
  });
  std::function<void()> count_energies_ = with_scratch([this](void* scratch, std::size_t& bytes) {
    require(cub::DeviceHistogram::HistogramEven(
        scratch, bytes, thrust::make_transform_iterator(electrons_.v(), kinetic_energy{}),
        energies_.data(), 65, 0.0, 8.0, static_cast<int>(electrons_.size)));
  });
};

/// Each timing starts from the first step. Those on lanewise must end with the very same field, and
/// Thrust's with about as many particles.
template <class Plasma, class... Options>
contender plasma_entrant(const char* name, const setup& box, double goal, Options... options) {
  const auto own = std::make_shared<Plasma>(box, options...);
  const checker check = [=](const std::function<void()>& run) {
    simulation reference(box, false);
    reference.advance(plasma_steps);
    own->restart();
    run();
    const auto is_near = [&](std::size_t found, std::size_t expected) {
      const double change =
          std::abs(static_cast<double>(expected) - static_cast<double>(box.pair_count));
      return std::abs(static_cast<double>(found) - static_cast<double>(expected)) <=
             30 + change / 4;
    };
    if constexpr (std::is_same_v<Plasma, thrust_plasma>) {
      return is_near(own->electron_count(), reference.electron_count()) &&
             is_near(own->ion_count(), reference.ion_count());
    } else {
      return own->electron_count() == reference.electron_count() &&
             own->ion_count() == reference.ion_count() &&
             own->charge_to_left() == reference.charge_to_left();
    }
  };
  return {name, [=] { own->advance(plasma_steps); }, check, goal, 0, [=] { own->restart(); }};
}

double time_per_step(const std::function<void()>& run) {
  require(cudaDeviceSynchronize());
  return wall_time([&] {
           run();
           require(cudaDeviceSynchronize());
         }) /
         plasma_steps;
}

}  // namespace

void add_plasma_cases() {
  for (const auto& [particles, aim] :
       {std::pair{10'000, 2.0}, {100'000, 2.0}, {1'000'000, 1.5}, {10'000'000, 1.05}}) {
    add_case("plasma/" + std::to_string(particles), time_per_step,
             [count = static_cast<std::size_t>(particles), goal = aim] {
               const setup box = setup::discharge(count / 2);
               // A step reads a position twice and a velocity once, and writes both.
               return trial{count * 5 * sizeof(double),
                            plasma_entrant<simulation>("lanewise", box, 0, true),
                            {yardstick(plasma_entrant<waiting_plasma>("waiting", box, goal)),
                             yardstick(plasma_entrant<simulation>("no-graph", box, 0, false)),
                             plasma_entrant<thrust_plasma>("thrust-tuned", box, 1)}};
             });
  }
}

}  // namespace bench
