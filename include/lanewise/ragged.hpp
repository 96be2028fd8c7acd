#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <lanewise/cell_grid.hpp>
#include <lanewise/detail/containers/lists.hpp>
#include <lanewise/detail/containers/points.hpp>
#include <lanewise/list_writer.hpp>
#include <lanewise/soa.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

/// Owns a list of entries for each of its rows: neighbours, bonds or contacts. An entry has a value
/// of each of `Ts`.
///
/// Streams, resources and devices are as for `device_array`. The calls that make new lists wait,
/// and invalidate views. They throw `out_of_memory` or `std::length_error` if the lists are too
/// large, and one that throws leaves the table as it was. An array's `reduce_lists_from` folds each
/// list.
template <class... Ts>
class ragged {
 public:
  /// Has no lists. It makes no CUDA call, and takes its device when it first allocates.
  ragged() = default;

  /// Has no lists, on the current device.
  explicit ragged(stream_ref stream, memory_resource* resource = nullptr)
      : offsets_(stream, resource), entries_(stream, resource) {}

  /// The number of lists.
  [[nodiscard]] std::size_t size() const noexcept { return detail::list_count_of(ranges()[0]); }

  /// Whether it has no lists.
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// The number of entries in all lists.
  [[nodiscard]] std::size_t entry_count() const noexcept { return entries_.size(); }

  ///@{
  /// There are `size() + 1`, and list `i` is `[offsets[i], offsets[i + 1])` of the entries. A
  /// temporary gives no view, since that would outlive it.
  [[nodiscard]] device_span<const std::int64_t> offsets() const& {
    return offsets_.empty() ? detail::access::make<device_span<const std::int64_t>>(
                                  std::array{detail::lone_offset(ranges()[0].where)})
                            : offsets_.view();
  }
  void offsets() const&& = delete;
  ///@}

  ///@{
  /// The entries of all lists, one list after another.
  [[nodiscard]] soa_span<Ts...> entries() & { return entries_.view(); }
  [[nodiscard]] soa_span<const Ts...> entries() const& { return entries_.view(); }
  void entries() const&& = delete;
  ///@}

  /// Makes `count` lists, where `function(i, list_writer<Ts...>& list)` adds the entries of list
  /// `i`. It is called twice, to count and to write, and may read the old lists. Throws
  /// `std::logic_error` if a list's length differs between the two. Needs nvcc.
  template <class Function>
  void generate(std::size_t count, Function function) {
    auto columns = targets();
    detail::generate_entries<Ts...>({columns, has_long_list_}, count, function);
  }

  ///@{
  /// Calls `function(i, Ts&...)` on each entry, in any order, where `i` is its list. A const table
  /// gives const elements. Does not wait, and needs nvcc.
  template <class Function>
  void for_each(Function function) {
    detail::visit_entries<Ts...>(*this, function);
  }
  template <class Function>
  void for_each(Function function) const {
    detail::visit_entries<const Ts...>(*this, function);
  }
  ///@}

  /// List `i` becomes list `indices[i]` of another table. Throws `std::out_of_range` for a bad
  /// index unless `unchecked` follows, and `std::invalid_argument` for an overlap.
  template <class Indices, class... Tags>
  void gather_from(const ragged& source, const Indices& indices, Tags... tags) {
    auto columns = targets();
    detail::gather_lists({columns, has_long_list_}, source.ranges(),
                         detail::positions_of(indices, tags...));
  }

  /// Gives each of the first `count` points a list of the rows of the other points that lie nearer
  /// than the grid's reach. It is ordered by cell, in a fixed order round the point's own, and
  /// within a cell by row. The first column takes the rows, and any others are value-initialised.
  /// Throws `std::invalid_argument` for a coordinate that is not finite, a `count` above the number
  /// of points, or an overlap.
  template <class T, std::size_t Dimensions, class Points>
  void neighbours_from(const cell_grid<T, Dimensions>& grid, const Points& points,
                       std::size_t count) {
    using row = std::tuple_element_t<0, std::tuple<Ts...>>;
    static_assert(detail::holds_positions<detail::type_list<row>>,
                  "lanewise: the first column of neighbours must be of 32- or 64-bit integers.");
    auto columns = targets();
    detail::find_neighbours({columns, has_long_list_}, std::is_signed_v<row>,
                            detail::addresses_of(detail::host_value<Ts>(std::in_place).get()...),
                            detail::access::shape(grid),
                            detail::coordinates_of<T, Dimensions>(points), count);
  }

  /// The same for all the points.
  template <class T, std::size_t Dimensions, class Points>
  void neighbours_from(const cell_grid<T, Dimensions>& grid, const Points& points) {
    neighbours_from(grid, points, points.size());
  }

  /// Makes room for so many lists and entries. New lists that fit stay at the same addresses, so a
  /// graph goes on working on them.
  void reserve(std::size_t list_count, std::size_t entry_count) {
    entries_.reserve(entry_count);
    offsets_.reserve(list_count + (list_count < SIZE_MAX ? 1 : 0));
  }

  /// Removes all lists, and keeps their memory.
  void clear() noexcept {
    offsets_.clear();
    entries_.clear();
  }

  /// Exchanges lists, streams and resources in constant time.
  void swap(ragged& other) noexcept { std::swap(*this, other); }

  /// The same.
  friend void swap(ragged& a, ragged& b) noexcept { a.swap(b); }

  /// A copy, with the same stream and resource.
  [[nodiscard]] ragged clone() const {
    ragged copy;
    copy.offsets_ = offsets_.clone();
    copy.entries_ = entries_.clone();
    copy.has_long_list_ = has_long_list_;
    return copy;
  }

  /// Where its operations run.
  [[nodiscard]] stream_ref stream() const noexcept { return offsets_.stream(); }

  /// Where its memory comes from; never null.
  [[nodiscard]] memory_resource* resource() const noexcept { return offsets_.resource(); }

  /// Waits for the work on that stream.
  void synchronize() const { offsets_.synchronize(); }

 private:
  friend detail::access;

  [[nodiscard]] auto ranges() const noexcept {
    return detail::concatenate(detail::access::ranges(offsets_), detail::access::ranges(entries_));
  }

  [[nodiscard]] auto targets() noexcept {
    return detail::concatenate(detail::access::targets(offsets_),
                               detail::access::targets(entries_));
  }

  device_array<std::int64_t> offsets_;
  soa<Ts...> entries_;
  bool has_long_list_ = false;  // Without one, a reduction is one launch with no scratch.
};

LANEWISE_END_NAMESPACE
