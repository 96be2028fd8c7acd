#pragma once

#include <array>
#include <cstddef>
#include <lanewise/detail/containers/orders.hpp>
#include <lanewise/detail/containers/populations.hpp>
#include <lanewise/detail/containers/record_layout.hpp>
#include <lanewise/row_editor.hpp>
#include <lanewise/soa.hpp>
#include <type_traits>
#include <utility>

LANEWISE_BEGIN_NAMESPACE

/// A table whose size lives on the device, so that rows come and go with no wait, also in a graph.
///
/// Streams, resources and devices are as for `device_array`. Only `reserve` moves its elements. The
/// members that take your function need nvcc, and only those that say so wait.
///
/// Rows that do not fit, or a key that names no bin, cannot throw at once. The population then
/// stops changing, and until `clear()` every call that waits throws `std::length_error`, with the
/// capacity that was needed, or `std::out_of_range`. The other calls throw too, as soon as the host
/// can know without waiting. If one has run before that, as in a graph, its results are wrong. So
/// the next transfer or reduction to the host, of any container, throws in its place.
template <class... Ts>
class population {
  static_assert(detail::are_column_types<Ts...>());

 public:
  /// Has no room. It makes no CUDA call, and takes its device when it first allocates.
  population() noexcept : population(detail::stream_on_device{}, nullptr) {}

  /// Empty, with room for `capacity` rows.
  explicit population(std::size_t capacity, stream_ref stream = {},
                      memory_resource* resource = nullptr)
      : population(detail::on_current_device("population", stream), resource) {
    detail::start_population(ref(), capacity);
  }

  /// The most rows that it can hold.
  [[nodiscard]] std::size_t capacity() const noexcept { return ref().capacity(); }

  /// Where its operations run.
  [[nodiscard]] stream_ref stream() const noexcept { return columns_[0].elements().where.stream; }

  /// Where its memory comes from; never null.
  [[nodiscard]] memory_resource* resource() const noexcept { return columns_[0].resource(); }

  /// The number of rows. Waits.
  [[nodiscard]] std::size_t size() const { return detail::population_size("size", ref()); }

  /// Whether the size is 0. Waits.
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Waits for the work on its stream.
  void synchronize() const { detail::population_size("synchronize", ref()); }

  /// Makes room for `capacity` rows. Waits. If that is more than it had, views are invalid, and a
  /// graph must be captured again: replaying the old one stops it with a `std::logic_error`.
  void reserve(std::size_t capacity) { detail::reserve_population(ref(), capacity); }

  /// Removes all rows. It ends a stop only if a call has thrown that stop, and never in a graph, so
  /// that it cannot hide a loss.
  void clear() { detail::clear_population(ref()); }

  ///@{
  /// A view of the rows that it has now, for every operation of a table. Waits.
  [[nodiscard]] soa_span<Ts...> rows() & { return present_rows<Ts...>(); }
  [[nodiscard]] soa_span<const Ts...> rows() const& { return present_rows<const Ts...>(); }
  void rows() const&& = delete;
  ///@}

  /// Adds the rows of a table or a set, or an array of records. It can be captured.
  template <class Source>
  void append(const Source& source) {
    if constexpr (detail::is_array<Source>) {
      detail::append_to_population(ref(), detail::access::ranges(source)[0],
                                   detail::layout_of<Source, soa<Ts...>>("append"));
    } else {
      detail::append_to_population(ref(), detail::alike_ranges(soa_span<Ts...>(), source));
    }
  }

  ///@{
  /// Calls `function(Ts&...)` on each row, in any order. A const population gives const elements.
  template <class Function>
  void for_each(Function function) {
    detail::visit_present<Ts...>(ref(), function);
  }
  template <class Function>
  void for_each(Function function) const {
    detail::visit_present<const Ts...>(ref(), function);
  }
  ///@}

  /// As on a table of these rows, and with the same bits.
  template <class Result, class Init, class Op, class Function>
  void transform_reduce_into(Result&& result, Init init, Op op, Function function) const {
    detail::fold_present<Ts...>(ref(), detail::result_target<Init>(std::forward<Result>(result)),
                                init, op, function);
  }

  /// Calls `function(row_editor<Ts...>& row, row_adder<Us...>&..., Ts&...)` once for each row, in
  /// any order, with an adder for each of the other populations.
  ///
  /// Removals and new rows take effect when all calls are done. The rows that stay beyond the new
  /// end fill the holes, both in their order. New rows follow, in the order of their parents and
  /// then of the calls of `add`. It borrows the capacity of each population, and 9 bytes a row
  /// more. Throws `std::invalid_argument` if one is named twice.
  template <class Function, class... Others>
  void update(Function function, Others&... others) {
    constexpr bool are_populations = ((detail::population_types_of<Others>::size > 0) && ...);
    static_assert(are_populations,
                  "lanewise: update takes a function, and then populations that are not const.");
    if constexpr (are_populations) {
      detail::update_present(std::array{ref(), detail::access::ref(others)...}, function,
                             detail::type_list<Ts...>{}, detail::population_types_of<Others>{}...);
    }
  }

  /// Sorts the rows, stably, by the integer or enum below `bin_count` that `key_of(const Ts&...)`
  /// gives. `offsets` gets `bin_count + 1` entries as in a table's `sort_by`, which are zeros once
  /// the population has stopped. It borrows what a table of its capacity would.
  template <class KeyOf, class Offsets>
  void sort_by(KeyOf key_of, std::size_t bin_count, Offsets&& offsets) {
    detail::sort_present<Ts...>(
        ref(), key_of, {bin_count, detail::position_target_of(std::forward<Offsets>(offsets))});
  }

  /// Exchanges rows, streams and resources in constant time.
  void swap(population& other) noexcept { std::swap(*this, other); }

  /// The same.
  friend void swap(population& a, population& b) noexcept { a.swap(b); }

 private:
  friend detail::access;

  population(detail::stream_on_device where, memory_resource* resource) noexcept
      : columns_{detail::buffer(sizeof(Ts), alignof(Ts), where, resource)...},
        books_(where, resource) {}

  /// The calls that a const member makes change nothing through it.
  [[nodiscard]] detail::population_ref ref() const noexcept {
    auto& self = const_cast<population&>(*this);
    return {self.columns_, &self.books_};
  }

  template <class... Us>
  [[nodiscard]] soa_span<Us...> present_rows() const {
    const std::size_t count = detail::population_size("rows", ref());
    return detail::access::make<soa_span<Us...>>(
               detail::room_of<detail::range, sizeof...(Ts)>(ref()))
        .subspan(0, count);
  }

  std::array<detail::buffer, sizeof...(Ts)> columns_;
  detail::population_books books_;
};

LANEWISE_END_NAMESPACE
