// Each call that takes a user's function or type, for a compiler that warns of every conversion.
#include <cstddef>
#include <cstdint>
#include <cuda/std/array>
#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>

#if defined(OMPI_SKIP_MPICXX)
#include <lanewise/mpi.hpp>
#endif

namespace {

using lanewise::device_array;

struct ion {
  double mass;
  float charge;
  std::int16_t kind;
};

using ions = lanewise::soa<double, float, std::int16_t>;

struct born {
  LANEWISE_HOST_DEVICE ion operator()(std::size_t i) const {
    return {static_cast<double>(i), 1, 2};
  }
};

struct heavier {
  LANEWISE_HOST_DEVICE ion operator()(const ion& a, const ion& b) const {
    return a.mass < b.mass ? b : a;
  }
};

struct same {
  template <class T>
  LANEWISE_HOST_DEVICE T operator()(const T& value) const {
    return value;
  }
};

struct is_light {
  LANEWISE_HOST_DEVICE bool operator()(double mass) const { return mass < 1; }
  LANEWISE_HOST_DEVICE bool operator()(double mass, float /*charge*/, std::int16_t /*kind*/) const {
    return mass < 1;
  }
};

struct moments {
  LANEWISE_HOST_DEVICE cuda::std::array<double, 2> operator()(double mass) const {
    return {mass, mass * mass};
  }
};

template <class Float>
struct deposit {
  lanewise::fixed_point_span<Float> grid;
  lanewise::device_span<const std::size_t> cells;

  LANEWISE_HOST_DEVICE void operator()(Float& amount) const { grid.add(cells[0], amount); }
};

struct on_lists {
  lanewise::cell_grid<float, 2> grid;

  LANEWISE_HOST_DEVICE void operator()(std::size_t i,
                                       lanewise::list_writer<std::size_t>& list) const {
    list.add(i + grid.cell_of(grid.wrap({1, 2})) % grid.cell_count());
  }
  LANEWISE_HOST_DEVICE float operator()(std::size_t /*list*/, std::size_t /*row*/) const {
    return grid.separation({1, 2}, {3, 4})[0];
  }
};

template <class Float>
void use_floats(const device_array<std::size_t>& cells) {
  device_array<Float> amounts;
  lanewise::fixed_point_array<Float> grid(1, 1);
  amounts.for_each(deposit<Float>{grid.view(), cells});
  amounts.set(0, amounts.exact_sum(same{}));
}

template <class T>
void use_numbers(const device_array<int>& offsets) {
  device_array<T> numbers;
  numbers.transform_from(same{}, numbers.reversed());
  numbers.set(0, numbers.transform_reduce(T{}, lanewise::plus{}, same{}));
  numbers.set(0, lanewise::reduce(numbers.begin(), numbers.end(), T{}));
  numbers.reduce_segments_from(numbers.clone(), offsets, 0, lanewise::maximum{});
  lanewise::reverse(numbers.begin(), numbers.end());
  lanewise::fill_n(lanewise::min_element(numbers.begin(), numbers.end()), 1, T{});
}

struct on_population {
  LANEWISE_HOST_DEVICE std::uint8_t operator()(std::size_t i) const { return i > 0 ? 1 : 0; }

  LANEWISE_HOST_DEVICE void operator()(lanewise::row_editor<std::size_t>& row,
                                       lanewise::row_adder<float, float>& points,
                                       std::size_t& id) const {
    row.remove();
    row.add(row.index() + id);
    points.add(0, 1);
  }
};

}  // namespace

void use_everything() {  // NOLINT(misc-use-internal-linkage): nothing calls it.
  const device_array<int> offsets;
  use_floats<float>({});
  use_floats<double>({});
  use_numbers<std::int8_t>(offsets);
  use_numbers<std::uint64_t>(offsets);

  device_array<ion> records;
  records.generate(born{});
  records.set(0, records.reduce(ion{}, heavier{}));
  records.reduce_rows_from(records.clone(), 2, ion{}, heavier{});
  device_array<double> masses;
  masses.transform_from(same{}, records.field(&ion::mass));

  ions table;
  table.generate(born{});
  table.deinterleave_from(records);
  table.remove_if(is_light{});
  table.remove_if(is_light{}, lanewise::any_order);
  table.sort_from(table.clone(), table.column<2>());
  lanewise::column_set(table, records).reverse_in_place();

  masses.select_from(table.column<0>(), is_light{});
  masses.set(0, masses.exact_sum(moments{})[1]);

  const lanewise::cell_grid<float, 2> grid({0, 0}, {1, 1}, 1);
  lanewise::soa_pair<float> points;
  lanewise::ragged<std::size_t> near;
  near.neighbours_from(grid, points);
  near.generate(1, on_lists{grid});
  near.for_each(on_lists{grid});
  masses.reduce_lists_from(near, 0, lanewise::plus{}, on_lists{grid});

  lanewise::sort_by_key(masses.begin(), masses.end(), table.begin());
  lanewise::remove_if(records.begin(), records.end(), masses.begin(), is_light{});
  lanewise::copy_if(masses.begin(), masses.end(), table.column<0>().begin(), is_light{});
  records.set(0, lanewise::reduce(records.begin(), records.end(), ion{}, heavier{}));

  lanewise::population<std::size_t> crowd(1);
  lanewise::population<float, float> places(1);
  device_array<int> bins;
  crowd.append(near.entries());
  crowd.update(on_population{}, places);
  crowd.for_each(on_population{});
  crowd.sort_by(on_population{}, 2, bins);
  crowd.transform_reduce_into(masses, 0.0, lanewise::plus{}, on_population{});
  lanewise::for_each_index(1, on_population{});
  masses.scatter_add_from(1, offsets);

#if defined(OMPI_SKIP_MPICXX)
  lanewise::mpi::migrate(crowd, offsets, MPI_COMM_WORLD);
  lanewise::mpi::domain(grid, MPI_COMM_WORLD).migrate(points, points);
  masses.set(0, lanewise::mpi::exact_sum(masses, same{}, MPI_COMM_WORLD));
  records.set(0, lanewise::mpi::reduce(records, ion{}, heavier{}, MPI_COMM_WORLD));
  lanewise::mpi::migrate(table, offsets, MPI_COMM_WORLD);
  lanewise::mpi::halo(offsets, offsets, MPI_COMM_WORLD).add_back(table.clone(), table);
#endif
}
