// Sees through Thrust's iterators to the contiguous columns beneath them.
#pragma once

#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

#if __has_include(<thrust/type_traits/unwrap_contiguous_iterator.h>)  // Split off in CCCL 3.
#include <thrust/type_traits/unwrap_contiguous_iterator.h>
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cuda/std/iterator>
#include <cuda/std/tuple>
#include <cuda/version>
#include <lanewise/detail/backend/thrust_names.hpp>
#include <lanewise/detail/backend/thrust_reverse_pointer.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/types/element.hpp>
#include <type_traits>
#include <utility>

#if CCCL_VERSION >= 3005000
#include <cuda/iterator>
#endif

LANEWISE_BEGIN_NAMESPACE
namespace detail {

/// A column of `T`s, which an iterator walks forwards or backwards.
template <class T, bool Backwards>
struct walk {};

/// Stands for anything else.
struct opaque {};

template <class Iterator>
inline constexpr bool is_reverse_iterator = false;
template <template <class> class Adaptor, class Base>
inline constexpr bool is_reverse_iterator<Adaptor<Base>> =
    is_any_of<Adaptor<Base>, thrust::reverse_iterator<Base>, cuda::std::reverse_iterator<Base>>;

/// `walks` lists an iterator's columns. If none is `opaque`, `ranges` gives the `size` elements of
/// each from `first` on, in the order of their addresses.
template <class Iterator, bool Backwards = false, class = void>
struct iterator_columns {
  using walks = type_list<opaque>;
};

template <class Iterator, bool Backwards>
struct iterator_columns<Iterator, Backwards,
                        std::enable_if_t<thrust::is_contiguous_iterator<Iterator>::value>> {
  static auto address(const Iterator& first) {
    return thrust::try_unwrap_contiguous_iterator(first);
  }

  using pointee = std::remove_pointer_t<decltype(address(std::declval<Iterator>()))>;
  using element = std::remove_cv_t<pointee>;
  using walks = type_list<std::conditional_t<is_element<element> && !std::is_volatile_v<pointee>,
                                             walk<element, Backwards>, opaque>>;

  static std::array<range, 1> ranges(const Iterator& first, std::size_t size, stream_ref stream) {
    auto* const data = reinterpret_cast<std::byte*>(const_cast<element*>(address(first)));
    return {range{data, size, sizeof(element), {stream}}};
  }
};

template <class Iterator, bool Backwards>
struct iterator_columns<Iterator, Backwards, std::enable_if_t<is_reverse_iterator<Iterator>>> {
  using base =
      iterator_columns<std::decay_t<decltype(std::declval<Iterator>().base())>, !Backwards>;
  using walks = typename base::walks;

  static auto ranges(const Iterator& first, std::size_t size, stream_ref stream) {
    return base::ranges(first.base() - static_cast<std::ptrdiff_t>(size), size, stream);
  }
};

template <bool Backwards, class... Iterators>
struct zipped_columns {
  using walks = decltype((typename iterator_columns<Iterators, Backwards>::walks{} + ...));

  template <class Tuple, std::size_t... Is>
  static auto join(const Tuple& each, std::size_t size, stream_ref stream,
                   std::index_sequence<Is...> /*all*/) {
    return concatenate(
        iterator_columns<Iterators, Backwards>::ranges(cuda::std::get<Is>(each), size, stream)...);
  }
};

template <template <class...> class Tuple, class... Iterators, bool Backwards>
struct iterator_columns<thrust::zip_iterator<Tuple<Iterators...>>, Backwards>
    : zipped_columns<Backwards, Iterators...> {
  static auto ranges(const thrust::zip_iterator<Tuple<Iterators...>>& first, std::size_t size,
                     stream_ref stream) {
    return iterator_columns::join(first.get_iterator_tuple(), size, stream,
                                  std::index_sequence_for<Iterators...>{});
  }
};

#if CCCL_VERSION >= 3005000
template <class... Iterators, bool Backwards>
struct iterator_columns<cuda::zip_iterator<Iterators...>, Backwards>
    : zipped_columns<Backwards, Iterators...> {
  static auto ranges(const cuda::zip_iterator<Iterators...>& first, std::size_t size,
                     stream_ref stream) {  // It has no documented way to its iterators.
    return iterator_columns::join(first.__iterators(), size, stream,
                                  std::index_sequence_for<Iterators...>{});
  }
};
#endif

template <class Iterator, bool Backwards = false>
using walks_of = typename iterator_columns<Iterator, Backwards>::walks;

template <class Walks>
inline constexpr bool are_plain = false;
template <class... Ts, bool... Backwards>
inline constexpr bool are_plain<type_list<walk<Ts, Backwards>...>> = true;

/// Whether the library's kernels can reach an iterator's elements.
template <class Iterator>
constexpr bool is_plain = are_plain<walks_of<Iterator>>;

template <class Walks>
inline constexpr bool go_forwards = false;
template <class... Ts>
inline constexpr bool go_forwards<type_list<walk<Ts, false>...>> = true;

/// Whether an iterator walks one plain column of its own values, and so is no zip.
template <class Iterator, class Value>
constexpr bool walks_column_of =
    is_any_of<walks_of<Iterator>, type_list<walk<Value, false>>, type_list<walk<Value, true>>>;

template <class... Ts, bool... Backwards>
constexpr std::array<bool, sizeof...(Ts)> go_backwards(
    type_list<walk<Ts, Backwards>...> /*walks*/) {
  return {Backwards...};
}

/// Moves one of each column to the front, and returns their number. A zip may name a column twice.
inline std::size_t drop_repeats(list<range> columns) {
  std::size_t count = 0;
  for (const range& column : columns) {
    const auto is_same = [&](const range& other) { return other.data == column.data; };
    if (std::none_of(columns.begin(), columns.begin() + count, is_same)) {
      columns[count++] = column;
    }
  }
  return count;
}

}  // namespace detail
LANEWISE_END_NAMESPACE
