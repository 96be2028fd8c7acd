// Which structs count as records of some columns: each converts rightly, or is refused.
#include <thrust/complex.h>

#include <complex>
#include <cstdint>
#include <cuda/std/utility>
#include <stdexcept>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(record_types)

using lanewise::device_array;
using support::holds;

namespace {

struct swaps_its_arguments {
  float energy;
  int id;
  swaps_its_arguments(int number, float amount) : energy(amount), id(number) {}
};

struct one_double {
  double value;
  one_double(int whole, int part) : value(whole + 0.001 * part) {}
};

struct swaps_two_flags {
  bool a;
  bool b;
  swaps_two_flags(bool first, bool second) : a(second), b(first) {}
};

struct refuses_everything {
  int a;
  int b;
  refuses_everything(int /*first*/, int /*second*/) { throw std::domain_error("no"); }
};

enum class kind : std::uint8_t { none, some };

// Their enums keep the compiler from refusing these two by itself.
struct has_bit_fields {
  std::uint8_t low : 4;
  std::uint8_t high : 4;
  std::uint16_t count;
  kind tag;
};

struct aligns_within_its_padding {
  kind tag;
  alignas(2) char letter;
  int count;
};

class checks_its_arguments {
 public:
  checks_its_arguments(int low, int high) : low_(low), high_(high) {
    if (low < 0 || high < low) {
      throw std::domain_error("not an interval");
    }
  }
  [[nodiscard]] int length() const { return high_ - low_; }

 private:
  int low_;
  int high_;
};

struct padded {
  char letter;
  double amount;
};

enum plain_enum { red, green };  // NOLINT(performance-enum-size): it must have no fixed type.

struct of_every_kind {
  bool flag;
  kind tag;
  plain_enum colour;
  const int* pointer;
  padded nested;
  long double wide;
};

struct body {
  double at[3];
  int id;
};

struct cell {
  float stress[2][2];
  std::array<short, 3> steps;
};

/// Every call between records and columns throws, and changes neither.
template <class Record, class... Ts>
void check_refusal() {
  lanewise::soa<Ts...> columns(2);
  device_array<Record> records(3, lanewise::no_init);
  const device_array<int> rows{0, 1, 0};
  const auto is_refused = [](auto call, const char* operation) {
    return support::throws<std::invalid_argument>(call, {operation, "does not keep"});
  };
  BOOST_TEST(is_refused([&] { records.interleave_from(columns); }, "interleave_from"));
  BOOST_TEST(is_refused([&] { records.deinterleave_into(columns); }, "deinterleave_into"));
  BOOST_TEST(is_refused([&] { columns.deinterleave_from(records); }, "deinterleave_from"));
  BOOST_TEST(is_refused([&] { records.pack_from(columns, rows); }, "pack_from"));
  BOOST_TEST(is_refused([&] { columns.unpack_from(records, rows); }, "unpack_from"));
  BOOST_TEST((columns.size() == 2U && records.size() == 3U));
}

template <class Record, class... Ts>
Record record_of(const Ts&... values) {
  device_array<Record> records;
  records.interleave_from(device_array<Ts>(1, values)...);
  return records.get(0);
}

}  // namespace

BOOST_AUTO_TEST_CASE(those_that_only_look_right_are_refused) {
  check_refusal<swaps_its_arguments, int, float>();
  check_refusal<one_double, int, int>();
  check_refusal<swaps_two_flags, bool, bool>();
  check_refusal<refuses_everything, int, int>();
  check_refusal<has_bit_fields, std::uint8_t, std::uint8_t, std::uint16_t, kind>();
  check_refusal<aligns_within_its_padding, kind, char, int>();
}

BOOST_AUTO_TEST_CASE(constructors_that_keep_their_arguments) {
  BOOST_TEST(record_of<std::complex<double>>(1.5, 2.5) == std::complex(1.5, 2.5));
  BOOST_TEST(record_of<thrust::complex<float>>(1.5F, 2.5F).imag() == 2.5F);
  BOOST_TEST((record_of<cuda::std::pair<int, float>>(7, 2.5F) == cuda::std::pair(7, 2.5F)));
  BOOST_TEST(record_of<checks_its_arguments>(3, 10).length() == 7);
}

BOOST_AUTO_TEST_CASE(members_of_every_kind) {
  const int target = 0;
  const auto all = record_of<of_every_kind>(true, kind::some, green, &target, padded{'a', 2}, 0.1L);
  BOOST_TEST((all.flag && all.tag == kind::some && all.colour == green && all.pointer == &target));
  BOOST_TEST((all.nested.amount == 2 && all.wide == 0.1L));
}

BOOST_AUTO_TEST_CASE(a_c_array_is_a_std_array) {
  using vector = std::array<double, 3>;
  device_array<body> bodies{{{1, 2, 3}, 7}, {{4, 5, 6}, 8}};
  lanewise::soa<vector, int> table;
  table.deinterleave_from(bodies);
  BOOST_TEST((holds(table.first(), {{1, 2, 3}, {4, 5, 6}}) && holds(table.second(), {7, 8})));
  table.reverse_in_place();
  bodies.interleave_from(table);
  BOOST_TEST((bodies.get(0).at[2] == 6 && bodies.get(0).id == 8));

  bodies.subspan(1, 1).field(&body::at).fill({9, 10, 11});
  std::as_const(bodies).field(&body::at).copy_to(table.first());
  BOOST_TEST((holds(table.first(), {{4, 5, 6}, {9, 10, 11}}) && bodies.get(1).id == 7));

  using matrix = std::array<std::array<float, 2>, 2>;
  const cell mixed = record_of<cell>(matrix{{{1, 2}, {3, 4}}}, std::array<short, 3>{5, 6, 7});
  BOOST_TEST((mixed.stress[1][0] == 3 && mixed.steps[2] == 7));
  static_assert(std::is_same_v<decltype(lanewise::device_span<cell>().field(&cell::stress)),
                               lanewise::field_span<matrix>>);
}

BOOST_AUTO_TEST_SUITE_END()
