// CUDA's own element types, from a plain C++ file. Their headers come with the toolkit.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <boost/mpl/list.hpp>
#include <cmath>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(cuda_types)

using lanewise::device_array;
using half_types = boost::mpl::list<__half, __nv_bfloat16>;

BOOST_AUTO_TEST_CASE_TEMPLATE(halves_add_up_in_float, T, half_types) {
  const device_array<T> ones(100000, T(1.0F));
  static_assert(std::is_same_v<decltype(ones.reduce()), float>);
  BOOST_TEST(ones.reduce() == 100000.0F);
  BOOST_TEST(ones.subspan(1, 99999).reduce(0.5) == 99999.5);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_kind_of_half_converts, T, half_types) {
  for (const float number : {-0.0F, 0x1p-24F, -0x1.8p-15F, 0x1p-14F, -3.25F, 65504.0F, INFINITY}) {
    const float got = device_array<T>{T(number)}.reduce(INFINITY, lanewise::minimum{});
    BOOST_TEST(support::same_bits(got, static_cast<float>(T(number))));
  }
  BOOST_TEST(std::isnan(device_array<T>{T(NAN)}.reduce()));
}

BOOST_AUTO_TEST_CASE(packed_and_vector_types) {
  device_array<__half2> packed;
  packed.interleave_from(device_array<__half>{1.0F, 2.0F}, device_array<__half>{3.0F, 4.0F});
  packed.reverse_in_place();
  BOOST_TEST(static_cast<float>(packed.to_host()[0].y) == 4);
  BOOST_TEST(static_cast<float>(device_array<__nv_bfloat162>(2).get(1).x) == 0);

  device_array<float2> points;
  points.interleave_from(device_array<float>{1, 2}, device_array<float>{3, 4});
  BOOST_TEST((points.get(1).x == 2 && points.get(1).y == 4));
  BOOST_TEST((device_array<uchar3>{{1, 2, 3}, {4, 5, 6}}.reverse().get(0).z == 6));
}

BOOST_AUTO_TEST_CASE(vector_types_are_points) {
  lanewise::ragged<int> near;
  near.neighbours_from(lanewise::cell_grid<float, 3>({0, 0, 0}, {4, 4, 4}, 1),
                       device_array<float3>{{1, 1, 1}, {1, 1, 3}, {1, 1.5, 1}});
  BOOST_TEST(support::holds(near.entries().column<0>(), {2, 0}));
  near.neighbours_from(lanewise::cell_grid<double, 2>({0, 0}, {4, 4}, 1),
                       device_array<double2>{{1, 3}, {1, 1}, {1.5, 1}});
  BOOST_TEST(support::holds(near.entries().column<0>(), {2, 1}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(extremes_of_halves, T, half_types) {
  device_array<T> numbers{2.0F, -0.0F, -3.0F, 0.5F, 2.0F};
  BOOST_TEST((static_cast<float>(numbers.min()) == -3 && static_cast<float>(numbers.max()) == 2));
  BOOST_TEST((numbers.argmin() == 2U && numbers.argmax() == 0U));
  numbers.set(3, NAN);
  BOOST_TEST((std::isnan(static_cast<float>(numbers.min())) && numbers.argmax() == 3U));
  numbers.clear();
  BOOST_TEST((static_cast<float>(numbers.min()) == HUGE_VALF &&
              static_cast<float>(numbers.max()) == -HUGE_VALF));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(halves_are_keys, T, half_types) {
  device_array<int> order;
  order.argsort_from(device_array<T>{NAN, 0.0F, INFINITY, -0.0F, -NAN, -3.0F, 0.5F, -INFINITY});
  BOOST_TEST(support::holds(order, {7, 5, 3, 1, 6, 2, 0, 4}));
}

BOOST_AUTO_TEST_CASE(rows_of_half_precision_add_up_in_wider_types) {
  lanewise::device_array<float> floats;
  floats.reduce_rows_from(lanewise::device_array<__half>(6000, __float2half(-1.5F)), 3000);
  BOOST_TEST(support::holds(floats, {-4500, -4500}));
  lanewise::device_array<double> doubles;
  doubles.reduce_rows_from(lanewise::device_array<__nv_bfloat16>(20, __float2bfloat16(0.25F)), 10);
  BOOST_TEST(support::holds(doubles, {2.5, 2.5}));
}

BOOST_AUTO_TEST_SUITE_END()
