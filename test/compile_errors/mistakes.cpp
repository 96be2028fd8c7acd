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
