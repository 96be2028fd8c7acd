// `lanewise::fill` and `lanewise::fill_n`.
#pragma once

#include <thrust/fill.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/abi/movement.hpp>
#include <lanewise/detail/containers/arguments.hpp>
#include <lanewise/detail/thrust/drop_in.hpp>
#include <lanewise/detail/thrust/tuning.hpp>
#include <lanewise/detail/types/scalar.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// Whether assigning a `Value` does to an element what copying its conversion on the host would. A
/// class's own assignment might leave some members alone.
template <class Element, class Value>
constexpr bool converts_on_host =
    std::is_assignable_v<Element&, const Value&> &&
    (std::is_same_v<Element, Value> || (std::is_scalar_v<Element> && std::is_scalar_v<Value>) ||
     ((is_complex<Element> || is_half_precision<Element>) && std::is_arithmetic_v<Value>));

template <class... Values>
type_list<Values...> members_of(const cuda::std::tuple<Values...>*);
type_list<> members_of(const void*);

template <class... Elements, class... Values>
constexpr bool converts_each(type_list<Elements...> /*row*/, type_list<Values...> /*given*/) {
  if constexpr (sizeof...(Elements) == sizeof...(Values)) {
    return (converts_on_host<Elements, Values> && ...);
  } else {
    return false;
  }
}

template <class... Elements, bool... Backwards>
type_list<Elements...> elements_of(type_list<walk<Elements, Backwards>...>);

/// A column takes one value, and a zip a tuple with one for each column.
template <class Iterator, class Value>
constexpr bool can_fill() {
  if constexpr (!is_plain<Iterator>) {
    return false;
  } else if constexpr (walks_column_of<Iterator, value_of<Iterator>>) {
    return converts_on_host<value_of<Iterator>, Value>;
  } else {
    return converts_each(decltype(elements_of(walks_of<Iterator>{})){},
                         decltype(members_of(std::declval<Value*>())){});
  }
}

/// Where a zip names a column twice, the later value stays.
inline void fill_distinct(const char* operation, list<target> columns, list<const void*> values) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto is_same = [&](const range& other) { return other.data == columns[i].data; };
    if (std::none_of(&columns[i] + 1, columns.end(), is_same)) {
      columns[count] = columns[i];
      values[count++] = values[i];
    }
  }
  fill(operation, {columns.data(), count}, {values.data(), count});
}

template <class Element, class Value>
Element converted(const Value& value) {
  if constexpr (is_complex<Element> && !std::is_same_v<Element, Value>) {
    return Element(convert<typename Element::value_type>(value));
  } else {
    return convert<Element>(value);
  }
}

template <class... Elements, class Tuple, std::size_t... Is>
void fill_rows(const char* operation, list<target> columns, type_list<Elements...> /*row*/,
               const Tuple& given, std::index_sequence<Is...> /*all*/) {
  const auto fill_with = [&](const Elements&... elements) {
    auto values = addresses_of(elements...);
    fill_distinct(operation, columns, values);
  };
  fill_with(converted<Elements>(cuda::std::get<Is>(given))...);
}

template <class Policy, class Iterator, class Value>
void fill_range(const char* operation, Policy& policy, Iterator first, std::size_t size,
                const Value& value) {
  if (size == 0) {
    return;  // Thrust does not wait either.
  }
  using row = decltype(elements_of(walks_of<Iterator>{}));
  auto columns = as_targets(columns_of(policy, first, size));
  if constexpr (walks_column_of<Iterator, value_of<Iterator>>) {
    fill_rows(operation, columns, row{}, cuda::std::tuple<const Value&>(value),
              std::index_sequence<0>{});
  } else {
    fill_rows(operation, columns, row{}, value, std::make_index_sequence<row::size>{});
  }
  wait_unless_nosync(policy);
}

template <class... Elements, bool... Backwards>
auto fill_gains(type_list<walk<Elements, Backwards>...> /*columns*/,
                [[maybe_unused]] std::ptrdiff_t size) {
  if constexpr ((is_complex<Elements> || ...)) {  // Thrust's kernels cannot convert to `std`'s.
    return always{};
  } else {
    return size < 0 || static_cast<std::size_t>(size) > tuning::most_short_fill_elements;
  }
}

struct fill_algorithm : algorithm {
  LANEWISE_CALLS_EITHER_SIDE
  template <class... Arguments>
  static LANEWISE_HOST_DEVICE void by_thrust(const Arguments&... arguments) {
    thrust::fill(arguments...);
  }

  template <class Iterator, class Last, class Value>
  static constexpr bool takes() {
    return can_fill<Iterator, Value>();
  }

  template <class Policy, class Iterator, class Value>
  static auto gains(const Policy& /*policy*/, Iterator first, Iterator last,
                    const Value& /*value*/) {
    return fill_gains(walks_of<Iterator>{}, last - first);
  }

  template <class Policy, class Iterator, class Value>
  static void run(Policy& policy, Iterator first, Iterator last, const Value& value) {
    fill_range("fill", policy, first, range_size("fill", last - first), value);
  }
};

struct fill_n_algorithm : algorithm {
  LANEWISE_CALLS_EITHER_SIDE
  template <class... Arguments>
  static LANEWISE_HOST_DEVICE auto by_thrust(const Arguments&... arguments) {
    return thrust::fill_n(arguments...);
  }

  template <class Iterator, class Size, class Value>
  static constexpr bool takes() {
    return std::is_integral_v<Size> && can_fill<Iterator, Value>();
  }

  template <class Policy, class Iterator, class Size, class Value>
  static auto gains(const Policy& /*policy*/, Iterator /*first*/, Size count,
                    const Value& /*value*/) {
    return fill_gains(walks_of<Iterator>{}, static_cast<std::ptrdiff_t>(count));
  }

  template <class Policy, class Iterator, class Size, class Value>
  static Iterator run(Policy& policy, Iterator first, Size count, const Value& value) {
    const std::size_t size = count > 0 ? static_cast<std::size_t>(count) : 0;
    fill_range("fill_n", policy, first, size, value);
    return first + static_cast<std::ptrdiff_t>(size);
  }
};

}  // namespace detail
LANEWISE_END_NAMESPACE
