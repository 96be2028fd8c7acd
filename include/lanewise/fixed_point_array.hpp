#pragma once

#include <cstddef>
#include <lanewise/device_array.hpp>
#include <lanewise/fixed_point_span.hpp>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

/// A grid of `float` or `double` that kernels add into, with the same bits in any order.
///
/// Each value is rounded to a multiple of `quantum()`. From then on all is exact, for at least 10^9
/// values a cell. One that runs out of room becomes NaN. A cell takes twice a `T`'s bytes, and on a
/// GPU a small grid keeps copies of its cells, in up to 1 MiB. The grid moves as a `device_array`
/// does.
template <class T>
class fixed_point_array {
 public:
  ///@{
  /// The usual names of a container.
  using value_type = T;
  using size_type = std::size_t;
  ///@}

  /// All zeros. No single value that is added may exceed `bound` in magnitude, though a sum may.
  /// Throws `std::invalid_argument` unless it is positive and finite.
  fixed_point_array(std::size_t size, T bound, stream_ref stream = {},
                    memory_resource* resource = nullptr)
      : bound_(detail::checked_bound(bound)),
        copies_(detail::copies_for(size, sizeof(cell))),
        cells_(copies_.count > 1 ? std::size_t{copies_.count} * copies_.pitch : size, stream,
               resource) {
    detail::access::targets(cells_)[0].owner->set_size(size);
  }

  /// What a function or a kernel adds into.
  [[nodiscard]] fixed_point_span<T> view() & noexcept { return span(); }

  ///@{
  /// As on a `fixed_point_span`.
  [[nodiscard]] std::size_t size() const noexcept { return cells_.size(); }
  [[nodiscard]] T bound() const noexcept { return bound_; }
  [[nodiscard]] stream_ref stream() const noexcept { return cells_.stream(); }
  [[nodiscard]] T quantum() const noexcept { return span().quantum(); }

  [[nodiscard]] fixed_point_span<T> subspan(std::size_t offset, std::size_t count) & {
    return span().subspan(offset, count);
  }

  template <class Values, class Indices, class... Tags>
  void add_from(const Values& values, const Indices& indices, Tags... tags) {
    span().add_from(values, indices, tags...);
  }

  template <class Target>
  void copy_to(Target&& destination) const {
    span().copy_to(std::forward<Target>(destination));
  }

  void zero() { span().zero(); }
  void synchronize() const { cells_.synchronize(); }
  ///@}

  /// Where its memory comes from; never null.
  [[nodiscard]] memory_resource* resource() const noexcept { return cells_.resource(); }

 private:
  friend detail::access;
  using cell = detail::grid_cell<T>;

  [[nodiscard]] auto ranges() const noexcept { return detail::access::ranges(cells_); }

  [[nodiscard]] detail::grid_copies copies() const noexcept { return copies_; }

  [[nodiscard]] fixed_point_span<T> span() const noexcept {
    const auto cells = detail::access::make<device_span<cell>>(detail::access::ranges(cells_));
    return detail::access::make<fixed_point_span<T>>(cells, copies_, bound_);
  }

  T bound_;
  detail::grid_copies copies_;
  device_array<cell> cells_;  // The first copy. The others lie in the rest of its capacity.
};

LANEWISE_END_NAMESPACE
