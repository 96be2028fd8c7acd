// Mistakes that must not compile. CTest turns on one at a time, and looks for its sentence.
// With none turned on, the file compiles.
#include <cstdint>
#include <lanewise/lanewise.hpp>
#include <string>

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
#elif defined(indices_that_are_floats)
  floats.gather_from(floats, floats);
#elif defined(reverse_from_a_reversed_view)
  floats.reverse_from(floats.reversed());
#elif defined(own_function_without_nvcc)
  floats.transform_from(first_of{}, floats, floats);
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
