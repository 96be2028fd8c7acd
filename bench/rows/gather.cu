// Gathers and scatters of a table beside Thrust's forms, and packing beside Thrust or a bare
// kernel.
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include "support/particles.hpp"

namespace bench {
namespace {

/// Sorting by this shuffles the rows within blocks of `reach`, or moves each by up to that much.
struct sort_key {
  std::size_t reach;
  bool in_blocks;

  __device__ std::uint64_t operator()(std::size_t i) const {
    return (in_blocks ? i / reach * reach : i) + random_bits(i) % reach;
  }
};

std::shared_ptr<index_array> shuffled(std::size_t size, sort_key key) {
  const auto rows = make_room<index_array>(size);
  lanewise::device_array<std::uint64_t> keys(size, lanewise::no_init);
  thrust::sequence(thrust::device, rows->begin(), rows->end());
  thrust::tabulate(thrust::device, keys.begin(), keys.end(), key);
  thrust::sort_by_key(thrust::device, keys.begin(), keys.end(), rows->begin());
  return rows;
}

template <class Rows>
struct gather_row {
  typename Rows::view target;
  typename Rows::view source;
  const std::uint32_t* rows;

  __device__ void operator()(std::size_t i) const {
    Rows::split(target, i, Rows::join(source, rows[i]));
  }
};

template <class Rows>
trial gather_trial(std::size_t size, sort_key key, bool may_borrow, double goal) {
  const auto source = make_room<typename Rows::table>(size);
  const auto target = make_room<typename Rows::table>(size);
  const auto rows = shuffled(size, key);
  const operands inputs = columns_of(source->view());
  const checker check = turns(inputs, chosen(columns_of(target->view()), *rows));
  const auto ours = [=] {
    may_borrow ? target->gather_from(*source, *rows, lanewise::unchecked, lanewise::random_order)
               : target->gather_from(*source, *rows, lanewise::unchecked);
  };
  const auto thrust_gather = [=](auto to, auto from) {
    thrust::gather(thrust::cuda::par_nosync, rows->begin(), rows->end(), from, to);
  };
  const auto by_column = [=] { for_each_column(target->view(), source->view(), thrust_gather); };
  contender loop =
      thrust_loop(size, gather_row<Rows>{*target, *source, rows->data()}, check, "thrust-loop");
  loop.goal = goal;
  const std::size_t bytes = 2 * bytes_of(inputs) + size * sizeof(std::uint32_t);
  return {bytes,
          {"lanewise", ours, check},
          {plain_copy(bytes / 2, 0),
           {"thrust", by_column, check, goal},
           {"thrust-zip", [=] { thrust_gather(target->begin(), source->begin()); }, check, goal},
           loop}};
}

template <class Rows>
void add_gathers(const std::string& name, std::size_t row_bytes, double borrowing_goal) {
  constexpr std::size_t everywhere = SIZE_MAX;
  const auto add = [&](const char* order, sort_key key, sizes reach, bool may_borrow = false) {
    add_sizes({"gather/" + name + "/" + order, row_bytes, reach}, [=](std::size_t size) {
      return gather_trial<Rows>(size, {std::min(key.reach, size), key.in_blocks}, may_borrow,
                                may_borrow ? borrowing_goal : peer_goal);
    });
  };
  add("sorted", {1, true}, sizes::one);
  add("within_1024", {1024, true}, sizes::all);
  add("moved_by_32", {32, false}, sizes::one);
  add("moved_by_1024", {1024, false}, sizes::one);
  add("random", {everywhere, true}, sizes::all);
  add("random_order", {everywhere, true}, sizes::all, true);
}

trial scatter_trial(sort_key key, bool may_borrow, double goal) {
  const auto source = make_room<particle_table>(many_particles);
  const auto target = make_room<particle_table>(many_particles);
  const auto rows = shuffled(many_particles, key);
  const checker check =
      turns(chosen(columns_of(source->view()), *rows), columns_of(target->view()));
  const auto ours = [=] {
    may_borrow ? target->scatter_from(*source, *rows, lanewise::random_order)
               : target->scatter_from(*source, *rows);
  };
  const auto thrust_scatter = [=](auto to, auto from) {
    thrust::scatter(thrust::cuda::par_nosync, from, from + many_particles, rows->begin(), to);
  };
  return {many_particles * (2 * particle_bytes + sizeof(std::uint32_t)),
          {"lanewise", ours, check},
          {plain_copy(many_particles * particle_bytes, goal),
           {"thrust", [=] { for_each_column(target->view(), source->view(), thrust_scatter); },
            check, peer_goal},
           {"thrust-zip", [=] { thrust_scatter(target->begin(), source->begin()); }, check,
            peer_goal}}};
}

template <class Rows, bool Packs>
struct pack_row {
  typename Rows::view columns;
  typename Rows::record* records;
  const std::uint32_t* rows;

  __device__ void operator()(std::size_t i) const {
    if constexpr (Packs) {
      records[i] = Rows::join(columns, rows[i]);
    } else {
      Rows::split(columns, rows[i], records[i]);
    }
  }
};

template <class Body>
__global__ void by_hand(Body body, std::size_t size) {
  if (const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size) {
    body(i);
  }
}

/// A random quarter of a table's rows, in rising order or in none.
template <class Rows, bool Packs>
trial pack_trial(std::size_t size, bool is_sorted) {
  const auto table = make_room<typename Rows::table>(4 * size);
  const auto rows = shuffled(table->size(), {table->size(), true});
  rows->resize(size);
  if (is_sorted) {
    thrust::sort(thrust::device, rows->begin(), rows->end());
  }
  const auto view = table->view();
  const auto records = span_at<typename Rows::record>(arena(2), size);
  const operands columns = chosen(columns_of(view), *rows, true);
  const operands members = chosen(members_of<Rows>(records, columns), *rows);
  const checker check = Packs ? turns(columns, members) : turns(members, columns);
  const auto ours = [=, keep = table] {
    Packs ? records.pack_from(view, *rows, lanewise::unchecked)
          : view.unpack_from(records, *rows, lanewise::unchecked);
  };
  const pack_row<Rows, Packs> body{view, records.data(), rows->data()};
  const auto bare = [=] { by_hand<<<(size + 255) / 256, 256>>>(body, size); };
  return {bytes_of(columns) + size * (sizeof(typename Rows::record) + sizeof(std::uint32_t)),
          {"lanewise", ours, check},
          {thrust_loop(size, body, check), yardstick({"by-hand", bare, check, peer_goal})}};
}

template <class Rows, bool Packs>
void add_packing(const std::string& name) {
  for (const bool is_sorted : {true, false}) {
    const std::string row =
        (Packs ? "pack/" : "unpack/") + name + (is_sorted ? "/sorted" : "/random");
    const auto make = [=](std::size_t size) { return pack_trial<Rows, Packs>(size, is_sorted); };
    add_sizes({row, 4 * sizeof(typename Rows::record), sizes::all}, make);

    // A halo's worth of rows: the GPU's time alone, and for the smaller ones the host's too.
    for (std::size_t size = 1000; size <= 10'000'000; size *= 10) {
      const std::string halo = "halo/" + row + "/" + std::to_string(size);
      add_case(halo, size < 1'000'000 ? queued_time : event_time, [=] { return make(size); });
      if (is_sorted && size < 1'000'000) {
        add_case(halo + "/host_time", time_per_call, [=] { return make(size); });
      }
    }
  }
}

}  // namespace

void add_gather_cases() {
  add_gathers<rows_of<float, 8>>("8_floats", 32, 3);
  add_gathers<particle_rows<float4>>("mixed", 45, peer_goal);
  add_particle_case("scatter/sorted", many_particles,
                    [] { return scatter_trial({1, true}, false, 0); });
  add_particle_case("scatter/within_1024", many_particles,
                    [] { return scatter_trial({1024, true}, false, 0); });
  add_particle_case("scatter/random", many_particles,
                    [] { return scatter_trial({many_particles, true}, false, 0); });
  add_particle_case("scatter/random_order", many_particles,
                    [] { return scatter_trial({many_particles, true}, true, 0.3); });
  add_packing<rows_of<float, 8>, true>("8_floats");
  add_packing<rows_of<float, 8>, false>("8_floats");
  add_packing<particle_rows<float4>, true>("mixed");
  add_packing<particle_rows<float4>, false>("mixed");
}

}  // namespace bench
