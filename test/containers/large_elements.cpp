// Elements that are larger than the host's stack.
#include <memory>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(large_elements, *boost::unit_test::label("long"))

using lanewise::device_array;

namespace {

struct slab {
  std::int32_t first = 7;
  std::array<char, 33'000'000> middle;
  std::int32_t last = 9;
};

struct tagged_slab {
  slab data;
  int tag;
};

template <class Array>
bool has_ends(const Array& array, const std::vector<std::pair<int, int>>& expected) {
  const std::vector<slab> slabs = array.to_host();
  return std::equal(slabs.begin(), slabs.end(), expected.begin(), expected.end(),
                    [](const slab& each, std::pair<int, int> ends) {
                      return std::pair(each.first, each.last) == ends;
                    });
}

}  // namespace

BOOST_AUTO_TEST_CASE(in_arrays_tables_and_records) {
  device_array<slab> array(1);
  const auto other = std::make_unique<slab>();
  other->last = 1;
  array.set(0, *other);
  array.resize(2);
  BOOST_TEST(has_ends(array.reverse(), {{7, 9}, {7, 1}}));
  BOOST_TEST(has_ends(device_array<slab>(1, *other), {{7, 1}}));
  // NOLINTNEXTLINE(modernize-make-unique): that would put the result on the stack first.
  BOOST_TEST(std::unique_ptr<slab>(new slab(array.get(0)))->last == 1);

  lanewise::soa<slab, int> table(1);
  device_array<tagged_slab> records;
  records.interleave_from(table);
  records.field(&tagged_slab::data).copy_to(array);
  BOOST_TEST(has_ends(array, {{7, 9}}));
}

BOOST_AUTO_TEST_SUITE_END()
