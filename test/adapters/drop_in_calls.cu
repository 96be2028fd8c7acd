// The drop-ins that simulations call, against Thrust itself.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>

#include "adapters/against_thrust.hpp"

BOOST_AUTO_TEST_SUITE(drop_in_calls)

using lanewise::device_array;
using support::check_against_thrust;
using support::holds;
using columns = support::sample_columns;
using count_from = thrust::counting_iterator<int>;

namespace {

struct is_positive {
  LANEWISE_HOST_DEVICE bool operator()(double number) const { return number > 0; }
};

struct twice {
  LANEWISE_HOST_DEVICE std::int64_t operator()(int number) const {
    return 2 * std::int64_t{number};
  }
};

/// It takes a row as Thrust's zip gives it.
struct weighed {
  template <class Row>
  LANEWISE_HOST_DEVICE double operator()(Row row) const {
    return thrust::get<0>(row) * thrust::get<1>(row);
  }
};

struct is_heavy {
  LANEWISE_HOST_DEVICE bool operator()(const thrust::tuple<int, double>& row) const {
    return thrust::get<0>(row) * thrust::get<1>(row) > 9;
  }
};

struct span_of_numbers {
  int least;
  int greatest;
  double sum;

  bool operator==(const span_of_numbers& other) const {
    return least == other.least && greatest == other.greatest && sum == other.sum;
  }
};

struct as_span {
  LANEWISE_HOST_DEVICE span_of_numbers operator()(int number) const {
    return {number, number, 0.5 * number};
  }
};

struct join_spans {
  LANEWISE_HOST_DEVICE span_of_numbers operator()(const span_of_numbers& a,
                                                  const span_of_numbers& b) const {
    return {a.least < b.least ? a.least : b.least,
            a.greatest < b.greatest ? b.greatest : a.greatest, a.sum + b.sum};
  }
};

struct by_tens {
  LANEWISE_HOST_DEVICE bool operator()(int a, int b) const { return a / 10 < b / 10; }
};

/// Assigning a number leaves its other member alone.
struct labelled {
  int label;
  int number;

  LANEWISE_HOST_DEVICE labelled& operator=(int value) {
    number = value;
    return *this;
  }
};

// These forms must reach the library's kernels, which no result would show.
namespace detail = lanewise::detail;
using numbers = device_array<int>::iterator;
using zipped = decltype(std::declval<columns>().rows());
static_assert(
    detail::can_take<detail::transform_reduce_algorithm, zipped, zipped, weighed, double,
                     cuda::std::plus<>> &&
    detail::can_take<detail::reduce_algorithm, span_of_numbers*, span_of_numbers*, span_of_numbers,
                     join_spans> &&
    detail::can_take<detail::extreme_algorithm<true>, count_from, count_from, by_tens> &&
    detail::can_take<detail::copy_if_algorithm, count_from, count_from, numbers, numbers,
                     is_positive> &&
    detail::can_take<detail::remove_if_algorithm, zipped, zipped, is_heavy> &&
    detail::can_take<detail::fill_algorithm, zipped, zipped, thrust::tuple<char, float>> &&
    !detail::can_take<detail::fill_algorithm, labelled*, labelled*, int>);

template <class Ours, class Thrusts>
void check_extreme(Ours ours, Thrusts thrusts) {
  const auto check = [&](const char* form, auto call) {
    check_against_thrust(form, ours, thrusts, call);
  };
  check("plain", [](auto find, columns& c) {
    return find(c.numbers.begin(), c.numbers.end()) - c.numbers.begin();
  });
  check("reversed and falling", [](auto find, columns& c) {
    return find(thrust::device, c.numbers.rbegin(), c.numbers.rend(), cuda::std::greater<int>()) -
           c.numbers.rbegin();
  });
  check("own order", [](auto find, columns& c) {
    return find(c.numbers.begin(), c.numbers.end(), by_tens{}) - c.numbers.begin();
  });
  check("zip", [](auto find, columns& c) { return find(c.rows(), c.rows() + c.size) - c.rows(); });
  check("counting", [](auto find, columns& c) {
    return *find(count_from(-5), count_from(-5) + c.size, by_tens{});
  });
}

}  // namespace

BOOST_AUTO_TEST_CASE(fills) {
  const auto check = [](const char* form, auto call) {
    check_against_thrust(form, lanewise::fill_n, THRUSTS(fill_n), call);
  };
  check("a fraction",
        [](auto fill, columns& c) { return fill(c.out.begin(), c.size, -2.75) - c.out.begin(); });
  check("reversed", [](auto fill, columns& c) {
    return fill(thrust::device, c.more_out.rbegin(), c.size, 3) - c.more_out.rbegin();
  });
  check_against_thrust(
      "a zip with a column twice", lanewise::fill, THRUSTS(fill), [](auto fill, columns& c) {
        const auto rows =
            thrust::make_zip_iterator(c.out.begin(), c.more_out.rbegin(), c.out.begin());
        return fill(rows, rows + c.size, thrust::make_tuple(99, 2.5F, 'c')), 0;
      });

  device_array<labelled> records{{1, 2}, {3, 4}};
  lanewise::fill_n(thrust::device, records.data(), 2, 9);
  BOOST_TEST((holds(records.field(&labelled::label), {1, 3}) &&
              holds(records.field(&labelled::number), {9, 9})));
}

BOOST_AUTO_TEST_CASE(transform_reduce) {
  const auto check = [](const char* form, auto call) {
    check_against_thrust(form, lanewise::transform_reduce, THRUSTS(transform_reduce), call);
  };
  check("a struct", [](auto fold, columns& c) {
    return fold(c.numbers.rbegin(), c.numbers.rend(), as_span{}, span_of_numbers{7, 7, 1},
                join_spans{});
  });
  check("a zip", [](auto fold, columns& c) {
    return fold(thrust::device, c.rows(), c.rows() + c.size, weighed{}, 0.5,
                cuda::std::plus<double>());
  });
  check("counting, into a narrower init", [](auto fold, columns& c) {
    const auto size = std::min<std::ptrdiff_t>(c.size, 20011);  // So the sum fits an `int`.
    return fold(count_from(-9), count_from(-9) + size, twice{}, 3, cuda::std::plus<>());
  });
}

BOOST_AUTO_TEST_CASE(reduce_of_structs) {
  check_against_thrust("structs", lanewise::reduce, THRUSTS(reduce), [](auto fold, columns& c) {
    device_array<span_of_numbers> spans;
    spans.transform_from(as_span{}, c.numbers);
    return fold(spans.begin(), spans.end(), span_of_numbers{7, 7, 1}, join_spans{});
  });
  check_against_thrust("transformed", lanewise::reduce, THRUSTS(reduce), [](auto fold, columns& c) {
    const auto doubled = thrust::make_transform_iterator(c.numbers.begin(), twice{});
    return fold(doubled, doubled + c.size);
  });
}

BOOST_AUTO_TEST_CASE(the_first_of_equal_extremes) {
  check_extreme(lanewise::min_element, THRUSTS(min_element));
  check_extreme(lanewise::max_element, THRUSTS(max_element));
}

BOOST_AUTO_TEST_CASE(copy_if) {
  const auto check = [](const char* form, auto call) {
    check_against_thrust(form, lanewise::copy_if, THRUSTS(copy_if), call);
  };
  check("plain", [](auto copy, columns& c) {
    return copy(c.numbers.begin(), c.numbers.end(), c.out.begin(), is_positive{}) - c.out.begin();
  });
  check("a zip", [](auto copy, columns& c) {
    return copy(thrust::device, c.rows(), c.rows() + c.size, c.out_rows(), is_heavy{}) -
           c.out_rows();
  });
  check("counting, with a reversed stencil", [](auto copy, columns& c) {
    return copy(count_from(-3), count_from(-3) + c.size, c.weights.rbegin(), c.out.begin(),
                is_positive{}) -
           c.out.begin();
  });
  check("a counting stencil", [](auto copy, columns& c) {
    return copy(c.numbers.begin(), c.numbers.end(), count_from(-500), c.out.begin(),
                is_positive{}) -
           c.out.begin();
  });
  check("reversed, into another type", [](auto copy, columns& c) {
    return copy(c.numbers.rbegin(), c.numbers.rend(), c.more_out.begin(), is_positive{}) -
           c.more_out.begin();
  });
}

BOOST_AUTO_TEST_CASE(remove_if) {
  // What lies past the new end is unspecified.
  const auto check = [](const char* form, auto call) {
    check_against_thrust(form, lanewise::remove_if, THRUSTS(remove_if),
                         [&](auto remove, columns& c) {
                           c.numbers.resize(static_cast<std::size_t>(call(remove, c)));
                           c.weights.resize(c.numbers.size());
                           return c.numbers.size();
                         });
  };
  check("a zip", [](auto remove, columns& c) {
    return remove(c.rows(), c.rows() + c.size, is_heavy{}) - c.rows();
  });
  check("a stencil", [](auto remove, columns& c) {
    return remove(thrust::device, c.numbers.begin(), c.numbers.end(), c.weights.rbegin(),
                  is_positive{}) -
           c.numbers.begin();
  });

  device_array<int> few{1, -2, 3, -4};
  BOOST_TEST((lanewise::remove_if(few.rbegin(), few.rend(), is_positive{}) - few.rbegin() == 2));
  BOOST_TEST(holds(few.subspan(2, 2), {-2, -4}));
}

BOOST_AUTO_TEST_CASE(sorts_by_an_own_order_or_by_whichever_is_faster) {
  const auto check = [](const char* form, auto call) {
    check_against_thrust(form, lanewise::stable_sort_by_key, THRUSTS(stable_sort_by_key), call);
  };
  check("own order", [](auto sort, columns& c) {
    return sort(c.numbers.begin(), c.numbers.end(), c.weights.begin(), by_tens{}), 0;
  });
  check("plain", [](auto sort, columns& c) {
    return sort(c.weights.begin(), c.weights.end(), c.numbers.begin()), 0;
  });
  check("pooled", [](auto sort, columns& c) {
    return sort(lanewise::exec_policy(), c.weights.begin(), c.weights.end(), c.numbers.begin()), 0;
  });
}

BOOST_AUTO_TEST_SUITE_END()
