// Views as values: as elements of containers, and as the left side of an assignment.
#include <cuda/std/array>
#include <cuda/std/tuple>
#include <type_traits>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(view_elements)

using lanewise::device_array;
using lanewise::device_span;
using support::holds;

namespace {

struct patch {
  int weight;
  device_span<const int> cells;
  lanewise::soa_span<int, int> pairs;
};

struct weigh {
  LANEWISE_HOST_DEVICE int operator()(const patch& own) const {
    return own.weight * own.cells[1] + own.pairs.second()[0];
  }
};

struct first_of {
  LANEWISE_HOST_DEVICE int operator()(device_span<int> cells) const { return cells[0]; }
};

template <class... Views>
constexpr bool are_values =
    ((lanewise::detail::is_element<Views> &&
      lanewise::detail::is_element<cuda::std::array<Views, 2>> &&
      lanewise::detail::is_element<cuda::std::tuple<Views, int>> ==
          lanewise::detail::is_element<cuda::std::tuple<int, int>> &&
      std::is_assignable_v<Views&, const Views&> && !std::is_assignable_v<Views, const Views&> &&
      !std::is_assignable_v<Views, Views>) &&
     ...);

static_assert(
    are_values<device_span<int>, lanewise::soa_span<int, float>, lanewise::field_span<int>,
               lanewise::reversed_view<device_span<int>>, lanewise::fixed_point_span<float>>);

}  // namespace

BOOST_AUTO_TEST_CASE(an_array_of_views_is_like_any_other) {
  device_array<int> numbers{1, 2, 3};
  device_array<device_span<int>> parts{numbers.subspan(0, 1), numbers.subspan(1, 2)};
  parts.reverse_in_place();
  parts.resize(3);
  parts.set(2, numbers.subspan(2, 1));
  BOOST_TEST((holds(parts.get(0), {2, 3}) && holds(parts.to_host()[1], {1})));
  device_array<int> firsts;
  firsts.transform_from(first_of{}, parts);
  BOOST_TEST(holds(firsts, {2, 1, 3}));
}

BOOST_AUTO_TEST_CASE(so_is_one_of_structs_that_hold_views) {
  const device_array<int> numbers{1, 2};
  lanewise::soa_pair<int> pairs(device_array<int>{3}, device_array<int>{4});
  const device_array<patch> patches(1000, patch{10, numbers, pairs});
  BOOST_TEST(patches.reverse().transform_reduce(0, lanewise::plus{}, weigh{}) == 24000);
}

BOOST_AUTO_TEST_SUITE_END()
