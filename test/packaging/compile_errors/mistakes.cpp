// Mistakes that must not compile. CTest turns on one at a time, and looks for its sentence.
// With none turned on, the file compiles.
#include <complex>
#include <cstdint>
#include <lanewise/lanewise.hpp>
#include <string>

#if defined(long_double_drop_in) || defined(thrust_on_the_gpu)
#include <lanewise/thrust.hpp>
#elif defined(ranks_of_64_bits) || defined(migrating_a_view) || defined(adding_back_records)
#include <lanewise/mpi.hpp>
#endif

namespace {

struct mixed {
  float a;
  int b;
};

struct triple {
  float a;
  float b;
  float c;
};

struct hides_a_member {
  double a;
  float b;
  char in_the_padding;
};

struct alignas(8) vector2 {
  float x;
  float y;
};

struct nests_a_struct {  // As large as three floats and a double, but laid out otherwise.
  float a;
  vector2 b;
  double c;
};

struct aligns_a_member {
  float a;
  alignas(8) float b;
};

struct first_of {
  float operator()(float a, float /*b*/) const { return a; }
};

struct has_bit_fields {
  std::uint8_t low : 4;
  std::uint8_t high : 4;
  std::uint16_t count;
};

struct swaps_its_arguments {
  float energy;
  int id;
  constexpr swaps_its_arguments(int number, float amount) : energy(amount), id(number) {}
};

enum class wide_enum : std::int64_t {};  // NOLINT(performance-enum-size): that is the point.

struct widens {
  template <class T>
  long double operator()(const T& number) const {
    return number;
  }
};

struct weighed {
  long double weight;
  int id;
};

struct nests_an_array {
  int id;
  weighed parts[2];
};

struct holds_a_set {
  lanewise::device_array<float> masses;
  lanewise::column_set all{masses};
};

[[maybe_unused]] void make_a_mistake(lanewise::device_array<float>& floats) {
#if defined(int_init_over_floats)
  floats.set(0, floats.reduce(0));
#elif defined(int_init_over_int64)
  floats.set(0, lanewise::device_array<std::int64_t>().reduce(0));
#elif defined(float_init_over_doubles)
  floats.set(0, lanewise::device_array<double>().reduce(0.0F));
#elif defined(record_of_other_types)
  lanewise::device_array<mixed>().interleave_from(floats, floats);
#elif defined(record_of_more_members)
  lanewise::device_array<triple>().interleave_from(floats, floats);
#elif defined(record_of_one_wider_member)
  lanewise::device_array<double>().interleave_from(floats, floats);
#elif defined(record_with_a_member_in_its_padding)
  lanewise::device_array<hides_a_member>().interleave_from(lanewise::soa<double, float>());
#elif defined(record_with_a_nested_struct)
  lanewise::soa<float, float, float, double>().deinterleave_from(
      lanewise::device_array<nests_a_struct>());
#elif defined(record_with_an_aligned_member)
  lanewise::soa_pair<float>().unpack_from(lanewise::device_array<aligns_a_member>(),
                                          lanewise::device_array<int>());
#elif defined(record_in_another_order)
  lanewise::device_array<mixed> records;
  records.pack_from(lanewise::soa<int, float>(), lanewise::device_array<int>());
#elif defined(record_with_bit_fields)
  lanewise::device_array<has_bit_fields>().interleave_from(
      lanewise::soa<std::uint8_t, std::uint8_t, std::uint16_t>());
#elif defined(record_with_a_constructor_that_swaps)
  lanewise::device_array<swaps_its_arguments>().interleave_from(lanewise::soa<int, float>());
#elif defined(narrow_complex_init)
  static_cast<void>(lanewise::device_array<std::complex<double> >().reduce(std::complex<float>()));
#elif defined(int_init_over_a_wide_enum)
  floats.set(0, lanewise::device_array<wide_enum>().reduce(0));
#elif defined(int_init_over_int128)
  floats.set(0, lanewise::device_array<__int128>().reduce(0));
#elif defined(long_double_init)
  floats.set(0, lanewise::device_array<std::int64_t>().reduce(0.0L));
#elif defined(long_double_in_a_complex)
  static_cast<void>(lanewise::device_array<std::complex<long double> >().reduce());
#elif defined(long_double_in_a_struct)
  lanewise::device_array<weighed>().for_each([](weighed& each) { ++each.id; });
#elif defined(long_double_in_a_nested_array)
  lanewise::device_array<nests_an_array>().for_each([](nests_an_array& each) { ++each.id; });
#elif defined(long_double_from_a_function)
  floats.transform_from(widens{}, floats);
#elif defined(long_double_column)
  lanewise::soa<long double>().for_each([](long double& number) { number *= 2; });
#elif defined(long_double_drop_in)
  floats.set(0, lanewise::reduce(floats.begin(), floats.end(), 0.0L));
#elif defined(thrust_on_the_gpu)
  floats.set(0, lanewise::reduce(floats.begin(), floats.end(), 0.0F, first_of{}));
#elif defined(arity_in_for_each)
  lanewise::soa<float>().for_each(first_of{});
#elif defined(arity_in_transform_from)
  floats.transform_from(first_of{}, floats);
#elif defined(arity_in_transform_reduce)
  floats.set(0, floats.transform_reduce(0.0F, lanewise::plus{}, first_of{}));
#elif defined(arity_in_exact_sum)
  floats.set(0, floats.exact_sum(first_of{}));
#elif defined(arity_of_an_operator)
  floats.set(0, floats.reduce(0.0F, widens{}));
#elif defined(assigning_to_a_column)
  lanewise::soa<float> table;
  table.column<0>() = floats;
#elif defined(assigning_to_a_part_of_a_table)
  lanewise::soa<float> table;
  table.subspan(0, 0) = table;
#elif defined(assigning_to_a_field)
  lanewise::device_array<triple> records;
  records.field(&triple::a) = records.field(&triple::b);
#elif defined(moving_a_struct_with_a_set)
  holds_a_set old;
  const holds_a_set moved = std::move(old);
#elif defined(predicate_that_could_write)
  floats.remove_if([](float& number) { return number < 0; });
#elif defined(operator_in_place_of_init)
  floats.reduce_segments_from(floats, lanewise::device_array<int>(), lanewise::maximum{});
#elif defined(float_init_for_rows_of_integers)
  lanewise::device_array<int> numbers;
  numbers.reduce_rows_from(numbers, 2, 1e30, lanewise::minimum{});
#elif defined(minimum_of_wider_integers)
  floats.set(0, lanewise::device_array<std::int64_t>().transform_reduce(
                    0, lanewise::minimum{}, [](std::int64_t number) { return number; }));
#elif defined(generating_a_record_of_other_types)
  lanewise::soa_pair<float>().generate([](std::size_t) { return mixed{}; });
#elif defined(gather_from_a_field)
  lanewise::device_array<triple> records;
  floats.gather_from(records.field(&triple::a), lanewise::device_array<int>());
#elif defined(indices_that_are_floats)
  floats.gather_from(floats, floats);
#elif defined(append_to_a_view)
  floats.view().append(floats);
#elif defined(flags_that_are_floats)
  floats.remove_if(floats);
#elif defined(keys_that_are_records)
  floats.sort_by(lanewise::device_array<mixed>());
#elif defined(bins_of_floats)
  lanewise::device_array<int> offsets;
  floats.sort_by(floats, 2, offsets);
#elif defined(segments_into_a_narrower_type)
  floats.reduce_rows_from(lanewise::device_array<double>(), 2);
#elif defined(segments_of_an_array_into_a_table)
  lanewise::soa_span<float, float>().reduce_rows_from(floats, 2);
#elif defined(segments_by_own_operator_without_nvcc)
  floats.reduce_rows_from(floats, 2, 0, first_of{});
#elif defined(counts_that_are_floats)
  lanewise::device_span<int>().offsets_from(floats);
#elif defined(adding_values_of_another_type)
  floats.scatter_add_from(lanewise::device_array<double>(), lanewise::device_array<int>());
#elif defined(ranks_of_64_bits)
  lanewise::mpi::migrate(floats, lanewise::device_array<std::int64_t>(), MPI_COMM_WORLD);
#elif defined(migrating_a_view)
  lanewise::device_span<float> view = floats;
  lanewise::mpi::migrate(view, lanewise::device_array<int>(), MPI_COMM_WORLD);
#elif defined(adding_back_records)
  const lanewise::device_array<int> none;
  lanewise::device_array<mixed> records;
  lanewise::mpi::halo(none, none, MPI_COMM_WORLD).add_back(records, records);
#elif defined(set_of_a_temporary)
  lanewise::column_set().add(floats.clone());
#elif defined(set_of_a_reversed_view)
  lanewise::column_set().add(floats.reversed());
#elif defined(set_chosen_by_a_function)
  lanewise::column_set(floats).remove_if(first_of{});
#elif defined(selection_without_nvcc)
  lanewise::soa_pair<float>().remove_if(first_of{});
#elif defined(reverse_from_a_reversed_view)
  floats.reverse_from(floats.reversed());
#elif defined(own_function_without_nvcc)
  floats.transform_from(first_of{}, floats, floats);
#elif defined(points_of_other_dimensions)
  lanewise::ragged<int>().neighbours_from(lanewise::cell_grid<float, 3>({0, 0, 0}, {1, 1, 1}, 1),
                                          lanewise::soa_pair<float>());
#elif defined(neighbours_that_are_floats)
  lanewise::ragged<float>().neighbours_from(lanewise::cell_grid<float, 1>({0}, {1}, 1), floats);
#elif defined(list_writer_by_value)
  lanewise::ragged<int>().generate(
      1, [](std::size_t, lanewise::list_writer<int> list) { list.add(1); });
#elif defined(entry_without_its_list)
  lanewise::ragged<int>().for_each([](int&) {});
#elif defined(changing_const_lists)
  const lanewise::ragged<int> lists;
  floats.reduce_lists_from(lists, 0, lanewise::plus{}, [](std::size_t, int&) { return 1.0F; });
#elif defined(update_without_its_adder)
  lanewise::population<int> others;
  lanewise::population<int>().update([](lanewise::row_editor<int>&, int&) {}, others);
#elif defined(update_of_a_const_population)
  const lanewise::population<int> others;
  lanewise::population<int>().update([](auto&, auto&, int&) {}, others);
#elif defined(population_sorted_by_floats)
  lanewise::device_array<int> offsets;
  lanewise::population<float>().sort_by([](float x) { return x; }, 1, offsets);
#elif defined(scan_into_a_narrower_type)
  floats.scan_from(lanewise::device_array<double>());
#elif defined(fraction_added_to_integers)
  lanewise::device_array<int>().scatter_add_from(0.5, lanewise::device_array<int>());
#elif defined(exact_sum_of_integers)
  floats.set(0, lanewise::device_array<int>().exact_sum());
#elif defined(min_of_records)
  floats.set(0, lanewise::device_array<mixed>().min().a);
#elif defined(int_init_over_a_float_function)
  floats.set(0, lanewise::soa_pair<float>().transform_reduce(0, lanewise::plus{}, first_of{}));
#elif defined(soa_from_arrays)
  lanewise::soa_pair<float>().interleave_from(floats, floats);
#elif defined(source_of_another_type)
  floats.copy_from(lanewise::device_array<int>());
#elif defined(write_through_const_view)
  lanewise::device_span<const float>(floats).fill(1);
#elif defined(element_that_owns_memory)
  const lanewise::device_array<std::string> strings;
#elif defined(own_operator_without_nvcc)
  floats.set(0, floats.reduce(0.0F, first_of{}));
#else
  floats.reverse_in_place();
#endif
}

}  // namespace
