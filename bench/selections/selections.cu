// Removing and selecting rows, beside Thrust on the zip and CUB. Each gets its count to the host.
#include <thrust/copy.h>
#include <thrust/equal.h>
#include <thrust/remove.h>
#include <thrust/tabulate.h>

#include <cub/device/device_select.cuh>

#include "support/particles.hpp"
#include "support/sums.hpp"

namespace bench {
namespace {

using flag_array = lanewise::device_array<bool>;
using row_numbers = thrust::counting_iterator<std::uint32_t>;

struct is_drawn {
  double share;
  bool is_inverse;

  __device__ bool operator()(std::size_t i) const {
    return (static_cast<double>(random_bits(i) >> 11) * 0x1p-53 < share) != is_inverse;
  }
};

/// Some random rows, or all the others: as flags, and as a list.
struct draw {
  std::shared_ptr<flag_array> flags;
  std::shared_ptr<index_array> rows;

  draw(std::size_t size, is_drawn rule)
      : flags(make_room<flag_array>(size)), rows(make_room<index_array>(size)) {
    thrust::tabulate(pooled(), flags->begin(), flags->end(), rule);
    rows->resize(thrust::copy_if(pooled(), row_numbers(0), row_numbers(size), flags->begin(),
                                 rows->begin(), unchanged{}) -
                 rows->begin());
  }
};

/// `select(temporary, bytes, count)` is one of CUB's calls. The result fetches that count.
template <class Select>
std::function<int()> cub_select(Select select) {
  const auto count = make_room<lanewise::device_array<int>>(1);
  const auto run = with_temporary(
      [=](void* memory, std::size_t& bytes) { return select(memory, bytes, count->data()); });
  return [=] {
    run();
    return *static_cast<const int*>(copy_and_wait(count->data(), sizeof(int)));
  };
}

std::function<int()> cub_indices(const draw& chosen, const std::shared_ptr<index_array>& list) {
  return cub_select([=](void* memory, std::size_t& bytes, int* count) {
    return cub::DeviceSelect::Flagged(memory, bytes, row_numbers(0), chosen.flags->data(),
                                      list->data(), count, static_cast<int>(list->size()));
  });
}

/// CUB lists the rows, and Thrust gathers them into a second table.
contender list_and_gather(const std::shared_ptr<particle_table>& source, const draw& wanted) {
  const auto target = make_room<particle_table>(source->size());
  const auto list = make_room<index_array>(source->size());
  const auto count = cub_indices(wanted, list);
  return {"cub-gather", [=] { gather_rows(*target, *source, list->data(), count()); },
          turns(columns_of(source->view()), chosen(columns_of(target->view()), *wanted.rows)),
          peer_goal};
}

/// The rows that `any_order` leaves.
std::shared_ptr<index_array> holes_filled(const draw& dead, const draw& alive) {
  std::vector<std::uint32_t> rows(alive.rows->size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<std::uint32_t> fillers = alive.rows->to_host();
  auto filler = std::lower_bound(fillers.begin(), fillers.end(), rows.size());
  if (static_cast<std::size_t>(fillers.end() - filler) > dead.flags->size() / 8) {
    return alive.rows;  // So many would move that they keep their order.
  }
  for (const std::uint32_t hole : dead.rows->to_host()) {
    if (hole < rows.size()) {
      rows[hole] = *filler++;
    }
  }
  return std::make_shared<index_array>(rows);
}

trial remove_trial(std::size_t size, double share, bool keeps_order, double copy_goal,
                   double thrust_goal) {
  const auto table = make_room<particle_table>(size);
  const draw dead(size, {share, false});
  const draw alive(size, {share, true});
  const operands start = columns_of(table->view());
  const checker check = turns(start, chosen(start, *alive.rows));
  const contender in_order{"lanewise", [=] { table->view().remove_if(*dead.flags); }, check};
  trial job{(size + alive.rows->size()) * particle_bytes + size,
            in_order,
            {plain_copy(size * particle_bytes, copy_goal),
             {"thrust-zip",
              [=] {
                thrust::remove_if(pooled(), table->begin(), table->end(), dead.flags->begin(),
                                  unchanged{});
              },
              check, thrust_goal},
             list_and_gather(table, alive)}};
  if (!keeps_order) {
    const auto rows = holes_filled(dead, alive);
    job.lanewise = {"lanewise",
                    [=, keep = rows] { table->view().remove_if(*dead.flags, lanewise::any_order); },
                    turns(start, chosen(start, *rows))};
    job.others.push_back(yardstick({"in-order", in_order.run, check, peer_goal}));
  }
  return job;
}

trial select_trial(std::size_t size, double share, double goal) {
  const auto source = make_room<particle_table>(size);
  const auto target = make_room<particle_table>(size);
  const draw wanted(size, {share, false});
  const checker check =
      turns(columns_of(source->view()), chosen(columns_of(target->view()), *wanted.rows));
  const auto copy_if = [=] {
    thrust::copy_if(pooled(), source->begin(), source->end(), wanted.flags->begin(),
                    target->begin(), unchanged{});
  };
  return {(size + wanted.rows->size()) * particle_bytes + size,
          {"lanewise", [=] { target->view().select_from(*source, *wanted.flags); }, check},
          {plain_copy(size * particle_bytes, goal),
           {"thrust-zip", copy_if, check, peer_goal},
           list_and_gather(source, wanted)}};
}

/// `share` of the rows stay. CUB's flags name those, and a removal's the others.
template <std::size_t Bytes>
trial column_trial(bool in_place, double share) {
  const std::size_t size = std::min(gibibyte / Bytes, gibibyte / 4);
  const auto source = span_at<element<Bytes>>(arena(2), size);
  const auto target = span_at<element<Bytes>>(arena(in_place ? 2 : 3), size);
  const draw wanted(size, {share, false});
  const auto others = draw(size, {share, true}).flags;
  const checker check = turns({{arena(2), {Bytes, size}}},
                              chosen({{arena(in_place ? 2 : 3), {Bytes, size}}}, *wanted.rows));
  const auto flagged = cub_select([=](void* memory, std::size_t& bytes, int* count) {
    const bool* const flags = wanted.flags->data();
    const auto rows = static_cast<int>(size);
    return in_place ? cub::DeviceSelect::Flagged(memory, bytes, source.data(), flags, count, rows)
                    : cub::DeviceSelect::Flagged(memory, bytes, source.data(), flags, target.data(),
                                                 count, rows);
  });
  return {
      (size + wanted.rows->size()) * Bytes + size,
      {"lanewise",
       [=] { in_place ? source.remove_if(*others) : target.select_from(source, *wanted.flags); },
       check},
      {plain_copy(size * Bytes, 0), {"cub", flagged, check, peer_goal}}};
}

template <std::size_t Bytes>
void add_columns() {
  for (const bool in_place : {true, false}) {
    for (const int percent : {1, 50, 99}) {
      add_case(std::string(in_place ? "remove_if/" : "select/") + std::to_string(Bytes) +
                   "B/keeps_" + std::to_string(percent) + "%",
               time_with_waits, [=] { return column_trial<Bytes>(in_place, percent / 100.0); });
    }
  }
}

struct is_odd {
  __host__ __device__ bool operator()(std::uint32_t number) const { return number % 2 == 1; }
};

/// The result is checked against Thrust's, since it depends on the values.
trial function_trial() {
  const std::size_t size = gibibyte / sizeof(std::uint32_t);
  const auto source = span_at<std::uint32_t>(arena(2), size);
  const auto target = span_at<std::uint32_t>(arena(3), size);
  write(arena(2), {sizeof(std::uint32_t), size});
  const auto rows = make_room<index_array>(size);
  rows->resize(thrust::copy_if(pooled(), row_numbers(0), row_numbers(size), source.begin(),
                               rows->begin(), is_odd{}) -
               rows->begin());
  const pattern numbers{sizeof(std::uint32_t), size};
  const checker check = turns({{arena(2), numbers}}, chosen({{arena(3), numbers}}, *rows));
  const auto select_if = cub_select([=](void* memory, std::size_t& bytes, int* count) {
    return cub::DeviceSelect::If(memory, bytes, source.data(), target.data(), count,
                                 static_cast<int>(size), is_odd{});
  });
  return {(size + rows->size()) * sizeof(std::uint32_t),
          {"lanewise", [=, keep = rows] { target.select_from(source, is_odd{}); }, check},
          {plain_copy(gibibyte, 0), {"cub", select_if, check, peer_goal}}};
}

trial indices_trial(double share) {
  const std::size_t size = gibibyte / 4;
  const draw wanted(size, {share, false});
  const auto list = make_room<index_array>(size);
  const checker check = [=](const std::function<void()>& run) {
    list->fill(UINT32_MAX);
    run();
    return thrust::equal(pooled(), wanted.rows->begin(), wanted.rows->end(), list->begin());
  };
  return {size + wanted.rows->size() * sizeof(std::uint32_t),
          {"lanewise", [=] { list->view().indices_from(*wanted.flags); }, check},
          {{"cub", cub_indices(wanted, list), check, peer_goal}}};
}

}  // namespace

void add_selection_cases() {
  struct removal {
    const char* name;
    double share;
    double goal;
    double any_order_goal;
  };
  for (const removal& each : {removal{"0.1%", 0.001, 0, 10},
                              {"2%", 0.02, 0.9, 2.8},
                              {"10%", 0.1, 0, 0},
                              {"25%", 0.25, 0, 0},
                              {"50%", 0.5, 0, 0},
                              {"90%", 0.9, 0, 0}}) {
    add_particle_case(std::string("remove_if/particles/") + each.name, many_particles, [=] {
      return remove_trial(many_particles, each.share, true, each.goal, peer_goal);
    });
    add_particle_case(std::string("remove_if/any_order/") + each.name, many_particles, [=] {
      return remove_trial(many_particles, each.share, false, each.any_order_goal, peer_goal);
    });
  }
  add_particle_case("remove_if/particles/2%", few_particles,
                    [] { return remove_trial(few_particles, 0.02, true, 0, 1.2); });
  add_particle_case("remove_if/any_order/2%", few_particles,
                    [] { return remove_trial(few_particles, 0.02, false, 0, peer_goal); });
  add_particle_case("select/particles/15%", many_particles,
                    [] { return select_trial(many_particles, 0.15, 0); });
  add_particle_case("select/particles/25%", many_particles,
                    [] { return select_trial(many_particles, 0.25, 0); });
  add_particle_case("select/particles/2%", many_particles,
                    [] { return select_trial(many_particles, 0.02, 0); });
  add_particle_case("select/particles/50%", many_particles,
                    [] { return select_trial(many_particles, 0.5, 1.2); });
  add_columns<1>();
  add_columns<2>();
  add_columns<3>();
  add_columns<4>();
  add_columns<7>();
  add_columns<8>();
  add_columns<12>();
  add_columns<16>();
  add_case("select/function/4B/keeps_50%", time_with_waits, function_trial);
  add_case("indices/keeps_1%", time_with_waits, [] { return indices_trial(0.01); });
  add_case("indices/keeps_50%", time_with_waits, [] { return indices_trial(0.5); });
}

}  // namespace bench
