#pragma once

#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <array>
#include <cstddef>
#include <cuda/std/tuple>
#include <lanewise/detail/backend/thrust_row_swap.hpp>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/view_assignment.hpp>
#include <lanewise/device_span.hpp>
#include <lanewise/operations/families.hpp>
#include <lanewise/operations/views.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

/// A view of several columns of one length. Operations run on the first column's stream.
///
/// Pass it to a kernel by value: `size`, `empty` and the single columns work there.
/// Its operations are in operations/, a header for each family.
template <class... Ts>
class soa_span : public detail::view_members<soa_span, soa, Ts...>,
                 public detail::of_views::table_operations<soa_span<Ts...>, Ts...> {
  static_assert(sizeof...(Ts) > 0, "lanewise: a soa_span needs at least one column.");

  using every_column = std::index_sequence_for<Ts...>;
  using owner = soa<std::remove_const_t<Ts>...>;

 public:
  ///@{
  /// The usual names of a container.
  using size_type = std::size_t;
  using iterator = thrust::zip_iterator<thrust::tuple<thrust::device_ptr<Ts>...>>;
  using const_iterator = thrust::zip_iterator<thrust::tuple<thrust::device_ptr<const Ts>...>>;
  ///@}

  /// Empty.
  soa_span() = default;
  LANEWISE_VIEW_ASSIGNMENT(soa_span)

  /// Throws `std::invalid_argument` if the lengths differ.
  soa_span(device_span<Ts>... columns) : columns_(columns...) {
    detail::require_equal_sizes("soa_span", ranges());
  }

  /// Makes columns const.
  template <class... Us, std::enable_if_t<(detail::is_viewable_as<Us, Ts> && ...), int> = 0>
  soa_span(const soa_span<Us...>& other) noexcept
      : soa_span(detail::access{}, detail::access::ranges(other)) {}

  ///@{
  /// Views a `soa`. A const one gives const elements, and a temporary gives nothing.
  soa_span(std::conditional_t<(std::is_const_v<Ts> && ...), const owner, owner>& table)
      : soa_span(table.view()) {}
  soa_span(const owner&&) = delete;
  ///@}

  /// The number of rows.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const noexcept {
    return column<0>().size();
  }

  /// A view of one column.
  template <std::size_t Index>
  [[nodiscard]] LANEWISE_HOST_DEVICE auto column() const noexcept {
    return cuda::std::get<Index>(columns_);
  }

  /// A view of the chosen columns, in that order.
  template <std::size_t... Is>
  [[nodiscard]] auto columns() const {
    return soa_span<typename decltype(column<Is>())::element_type...>(column<Is>()...);
  }

  /// The same for a name of an `enum class`.
  template <auto Name, detail::if_scoped<Name> = 0>
  [[nodiscard]] LANEWISE_HOST_DEVICE auto column() const noexcept {
    return column<static_cast<std::size_t>(Name)>();
  }

  /// The same for names of an `enum class`.
  template <auto... Names, detail::if_scoped<Names...> = 0>
  [[nodiscard]] auto columns() const {
    return columns<static_cast<std::size_t>(Names)...>();
  }

  ///@{
  /// The columns of a pair.
  [[nodiscard]] LANEWISE_HOST_DEVICE auto first() const noexcept { return pair_column<0>(); }
  [[nodiscard]] LANEWISE_HOST_DEVICE auto second() const noexcept { return pair_column<1>(); }
  ///@}

  /// Each column's address in device memory, as a `std::tuple`.
  [[nodiscard]] std::tuple<Ts*...> data() const {
    return build<std::tuple<Ts*...>>([](auto column) { return column.data(); }, every_column{});
  }

  /// `count` rows from `offset`. Throws `std::out_of_range`.
  [[nodiscard]] soa_span subspan(std::size_t offset, std::size_t count) const {
    return build<soa_span>([&](auto column) { return column.subspan(offset, count); },
                           every_column{});
  }

  ///@{
  /// Zips of the columns' Thrust iterators. They carry no stream.
  [[nodiscard]] iterator begin() const {
    return iterator(build<thrust::tuple<thrust::device_ptr<Ts>...>>(
        [](auto column) { return column.begin(); }, every_column{}));
  }
  [[nodiscard]] iterator end() const { return begin() + static_cast<std::ptrdiff_t>(size()); }
  ///@}

 private:
  friend detail::access;
  using range_array = std::array<detail::range, sizeof...(Ts)>;

  soa_span(detail::access /*key*/, const range_array& columns) noexcept
      : soa_span(columns, every_column{}) {}

  template <std::size_t... Is>
  soa_span(const range_array& columns, std::index_sequence<Is...> /*all*/) noexcept
      : columns_(detail::access::make<device_span<Ts>>(std::array{columns[Is]})...) {}

  /// A `Result` made from what `part` gives for each column.
  template <class Result, class Part, std::size_t... Is>
  [[nodiscard]] Result build(Part part, std::index_sequence<Is...> /*all*/) const {
    return Result{part(column<Is>())...};
  }

  template <std::size_t Index>
  [[nodiscard]] LANEWISE_HOST_DEVICE auto pair_column() const noexcept {
    static_assert(sizeof...(Ts) == 2,
                  "lanewise: first() and second() are for two columns; use column<Index>().");
    return column<Index>();
  }

  [[nodiscard]] range_array ranges() const noexcept {
    return build<range_array>([](auto column) { return detail::access::ranges(column)[0]; },
                              every_column{});
  }

  [[nodiscard]] auto targets() const noexcept { return detail::as_targets(ranges()); }

  cuda::std::tuple<device_span<Ts>...> columns_;
};

///@{
/// A `soa_span` takes its types from what it views.
template <class... Ts>
soa_span(soa<Ts...>&) -> soa_span<Ts...>;
template <class... Ts>
soa_span(const soa<Ts...>&) -> soa_span<const Ts...>;
///@}

LANEWISE_END_NAMESPACE
