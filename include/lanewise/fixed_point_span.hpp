#pragma once

#include <cstddef>
#include <lanewise/detail/abi/cells.hpp>
#include <lanewise/detail/containers/cell_sums.hpp>
#include <lanewise/detail/containers/view_assignment.hpp>
#include <lanewise/detail/types/fixed_point.hpp>
#include <lanewise/detail/types/held_grid_adds.hpp>
#include <lanewise/device_span.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

/// A view of the cells of a `fixed_point_array`, with its stream.
///
/// Pass it to a function or a kernel by value: `add`, `size`, `bound` and `subspan` work there.
template <class T>
class fixed_point_span {
  static_assert(detail::is_any_of<T, float, double>,
                "lanewise: a fixed-point grid is of float or double.");

 public:
  ///@{
  /// The usual names of a container.
  using value_type = T;
  using size_type = std::size_t;
  ///@}

  /// Empty.
  fixed_point_span() = default;
  LANEWISE_VIEW_ASSIGNMENT(fixed_point_span)

  /// The number of cells.
  [[nodiscard]] LANEWISE_HOST_DEVICE std::size_t size() const noexcept { return cells_.size(); }

  /// The greatest magnitude of a value that may be added.
  [[nodiscard]] LANEWISE_HOST_DEVICE T bound() const noexcept { return bound_.value; }

  /// The grid's stream.
  [[nodiscard]] stream_ref stream() const noexcept { return cells_.stream(); }

  /// The power of two that values are rounded to: at most 2^-31 of the bound for `float`, and 2^-63
  /// for `double`, or else the least `T`.
  [[nodiscard]] T quantum() const noexcept { return detail::quantum_for(bound()); }

  /// `count` cells from `offset`. On the host, throws `std::out_of_range`.
  [[nodiscard]] LANEWISE_HOST_DEVICE fixed_point_span subspan(std::size_t offset,
                                                              std::size_t count) const {
    fixed_point_span part = *this;
    part.cells_ = cells_.subspan(offset, count);
    return part;
  }

  /// For kernels and functions, from any thread: adds the nearest multiple of the quantum, ties to
  /// even. A value beyond the bound, or NaN, makes the cell NaN. The index is not checked.
  LANEWISE_HOST_DEVICE void add(std::size_t index, T value) const {
    cell* const own = &cells_[index] + copies_.own_offset();
    detail::add_to_cell(own, bound_.amount_for(own, value));
  }

  /// `add(indices[i], values[i])`, with no need for nvcc. Waits to check the indices, and throws
  /// `std::out_of_range`, unless `unchecked` follows.
  template <class Values, class Indices, class... Tags>
  void add_from(const Values& values, const Indices& indices, Tags... tags) const {
    detail::add_to_grid(detail::access::targets(cells_)[0], bound(), detail::values_for<T>(values),
                        detail::positions_of(indices, tags...));
  }

  /// Rounds each cell once, into an array of `T`, which takes this size, or a view that has it.
  /// Does not wait.
  template <class Target>
  void copy_to(Target&& destination) const {
    detail::require_alike<Target, device_span<T>>();
    detail::round_grid(detail::access::targets(std::forward<Target>(destination))[0],
                       detail::access::ranges(cells_)[0], copies_, bound());
  }

  /// Starts again, with no cell NaN. Does not wait.
  void zero() const { detail::zero_grid<T>(detail::access::targets(cells_)[0], copies_); }

  /// Waits for the work on the grid's stream.
  void synchronize() const { cells_.synchronize(); }

 private:
  friend detail::access;
  using cell = detail::grid_cell<T>;

  fixed_point_span(detail::access /*key*/, device_span<cell> cells, detail::grid_copies copies,
                   T bound) noexcept
      : cells_(std::move(cells)), copies_(copies), bound_{bound} {}

  [[nodiscard]] auto ranges() const noexcept { return detail::access::ranges(cells_); }

  [[nodiscard]] detail::grid_copies copies() const noexcept { return copies_; }

  device_span<cell> cells_;  // The first copy.
  detail::grid_copies copies_;
  detail::fixed_bound<T> bound_{1};
};

LANEWISE_END_NAMESPACE
