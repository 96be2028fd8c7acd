// The plasma's particles and grids, and what a step does with them. Nothing in a step waits.
#pragma once

#include <functional>
#include <lanewise/lanewise.hpp>
#include <vector>

#include "physics.hpp"
#include "recording.hpp"

namespace plasma {

inline constexpr int steps_per_sort = 20;

using species = lanewise::population<double, double>;
using particle_row = lanewise::row_editor<double, double>;
using grid = lanewise::fixed_point_span<double>;

struct move_ion {
  push forward;

  LANEWISE_HOST_DEVICE void operator()(particle_row& ion, double& x, double& v) const {
    if (!forward(x, v)) {
      ion.remove();
    }
  }
};

struct move_electron {
  push forward;

  LANEWISE_HOST_DEVICE void operator()(particle_row& electron,
                                       lanewise::row_adder<double, double>& ions, double& x,
                                       double& v) const {
    if (!forward(x, v)) {
      electron.remove();
    } else if (ionises(forward.box, x, v)) {
      electron.add(x, 0);
      ions.add(x, 0);
    }
  }
};

/// The field of the particles. Its sums have the same bits in any order of the particles.
class field_solver {
 public:
  field_solver(const setup& box, lanewise::stream_ref stream)
      : box_(box),
        nodes_(box.cell_count + 1, 1, stream),
        sums_(box.cell_count, stream),
        total_(1, stream) {}

  template <class Particles>
  field solve(const Particles& electrons, const Particles& ions) {
    nodes_.zero();
    electrons.for_each(deposit<grid>{cell_of(box_), nodes_.view(), -1});
    ions.for_each(deposit<grid>{cell_of(box_), nodes_.view(), 1});
    nodes_.subspan(0, box_.cell_count).copy_to(sums_);
    sums_.scan_from(sums_);
    sums_.reduce_into(total_, 0.0);
    return {box_, sums_, total_};
  }

  /// As of the last solve. Waits.
  [[nodiscard]] std::vector<double> charge_to_left() const { return sums_.to_host(); }

 private:
  setup box_;
  lanewise::fixed_point_array<double> nodes_;
  lanewise::device_array<double> sums_;
  lanewise::device_array<double> total_;
};

class simulation {
 public:
  simulation(const setup& box, bool uses_graphs) : box_(box) {
    restart();
    if (uses_graphs) {
      step_ = recorded(stream_, step_);
      sort_ = recorded(stream_, sort_);
    }
  }
  simulation(const simulation&) = delete;
  simulation& operator=(const simulation&) = delete;

  void restart() {
    populate(electrons_, start{box_, 1, box_.ripple});
    populate(ions_, start{box_, ion_mass, 0});
    energies_.zero();
    steps_done_ = 0;
  }

  void advance(int steps) {
    for (int i = 0; i < steps; ++i) {
      if (steps_done_++ % steps_per_sort == 0) {
        sort_();
      }
      step_();
    }
  }

  // These wait.

  [[nodiscard]] std::size_t electron_count() const { return electrons_.size(); }
  [[nodiscard]] std::size_t ion_count() const { return ions_.size(); }
  [[nodiscard]] std::vector<double> charge_to_left() const { return solver_.charge_to_left(); }

  /// The electrons in each bin of energy, added up over all sorts.
  [[nodiscard]] std::vector<double> energy_histogram() const {
    lanewise::device_array<double> counts;
    energies_.copy_to(counts);
    return counts.to_host();
  }

 private:
  void step() {
    const field electric = solver_.solve(electrons_, ions_);
    electrons_.update(move_electron{{box_, cell_of(box_), electric, -1}}, ions_);
    ions_.update(move_ion{{box_, cell_of(box_), electric, 1 / ion_mass}});
  }

  /// Neighbouring threads then add to the same nodes, which is fastest.
  void sort_and_count() {
    electrons_.sort_by(cell_of(box_), box_.cell_count, cell_starts_);
    ions_.sort_by(cell_of(box_), box_.cell_count, cell_starts_);
    electrons_.for_each(count_energy<grid>{energies_.view()});
  }

  void populate(species& particles, const start& first) const {
    lanewise::soa_pair<double> rows(stream_);
    rows.generate(box_.pair_count, first);
    particles.clear();
    particles.append(rows);
  }

  setup box_;
  lanewise::stream stream_;
  species electrons_{box_.capacity(), stream_};
  species ions_{box_.capacity(), stream_};
  field_solver solver_{box_, stream_};
  lanewise::fixed_point_array<double> energies_{count_energy<grid>::bin_count, 1, stream_};
  lanewise::device_array<std::int64_t> cell_starts_ =
      lanewise::device_array<std::int64_t>(box_.cell_count + 1, stream_);
  std::function<void()> step_ = [this] { step(); };
  std::function<void()> sort_ = [this] { sort_and_count(); };
  long steps_done_ = 0;
};

}  // namespace plasma
