#pragma once

#include <cstddef>
#include <cuda/std/utility>
#include <lanewise/detail/containers/access.hpp>
#include <lanewise/detail/containers/view_assignment.hpp>
#include <lanewise/stream_ref.hpp>

LANEWISE_BEGIN_NAMESPACE

/// A `device_span` or `soa_span` read backwards, as `reversed()` gives it. It moves nothing.
///
/// It is a Thrust range, and an input of `copy_from` and `transform_from`.
/// Pass it to a kernel by value: `size`, `empty`, an array's `[]` and a table's `column` work
/// there.
template <class View>
class reversed_view {
 public:
  /// As in a container.
  using size_type = std::size_t;

  LANEWISE_VIEW_ASSIGNMENT(reversed_view)

  ///@{
  /// Those of the view that this was made from.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const noexcept { return forwards_.size(); }
  [[nodiscard]] LANEWISE_HOST_DEVICE bool empty() const noexcept { return size() == 0; }
  [[nodiscard]] stream_ref stream() const noexcept { return forwards_.stream(); }
  ///@}

  ///@{
  /// Thrust iterators. They carry no stream.
  [[nodiscard]] auto begin() const { return forwards_.rbegin(); }
  [[nodiscard]] auto end() const { return forwards_.rend(); }
  ///@}

  /// The view that this was made from.
  [[nodiscard]] LANEWISE_HOST_DEVICE View reversed() const noexcept { return forwards_; }

  /// An array's elements on the host, from the last to the first. Waits.
  [[nodiscard]] auto to_host() const {
    auto elements = forwards_.to_host();
    return decltype(elements)(elements.rbegin(), elements.rend());
  }

  /// For kernels.
  LANEWISE_HOST_DEVICE decltype(auto) operator[](std::size_t index) const {
    return forwards_[size() - 1 - index];
  }

  /// One of a table's columns, read backwards.
  template <std::size_t Index>
  [[nodiscard]] LANEWISE_HOST_DEVICE auto column() const noexcept {
    const auto chosen = forwards_.template column<Index>();
    return reversed_view<std::remove_const_t<decltype(chosen)>>(detail::access{}, chosen);
  }

  /// The same for a name of an `enum class`.
  template <auto Name, detail::if_scoped<Name> = 0>
  [[nodiscard]] LANEWISE_HOST_DEVICE auto column() const noexcept {
    return column<static_cast<std::size_t>(Name)>();
  }

 private:
  template <class>
  friend class reversed_view;
  friend detail::access;

  LANEWISE_HOST_DEVICE reversed_view(detail::access /*key*/, View forwards) noexcept
      : forwards_(cuda::std::move(forwards)) {}

  [[nodiscard]] auto ranges() const noexcept {
    auto columns = detail::access::ranges(forwards_);
    for (detail::range& each : columns) {
      each = each.reversed();
    }
    return columns;
  }

  View forwards_;
};

LANEWISE_END_NAMESPACE
